package attach

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"rollcall/service/internal/analysis"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// OffsetsAreIDs is what anyone who attaches keys must know.
const OffsetsAreIDs = "The offset of each bit is taken to be a user id. If your application subtracts a base from ids, or shards them, " +
	"say so when you attach. If it hashes them, counts are still of the bits, but they will not match ids from anywhere else."

// Discovery is the families of bitmaps in the source.
type Discovery struct {
	Proposals []Proposal `json:"proposals"`
	// Scanned counts the source's keys, without Rollcall's own.
	Scanned int64    `json:"scanned"`
	Notes   []string `json:"notes" said:""`

	said message.Said
}

// NoteMessages is Notes as values, for a page or a command to word.
func (d *Discovery) NoteMessages() []message.Message { return d.said.RecallAll(d.Notes) }

// MessageOf implements message.Recaller.
func (d *Discovery) MessageOf(text string) message.Message { return d.said.Recall(text) }

func (d *Discovery) note(notes ...message.Message) {
	for _, note := range notes {
		d.Notes = append(d.Notes, d.said.Add(note))
	}
}

// Proposal is the likeliest attachment for a family of bitmaps, with a preview of its keys.
type Proposal struct {
	AttachedKeys
	// Newest is nil where no one count can be given.
	Newest *Glimpse `json:"newest"`
	// ArchiveBytesPerDay is about what each archived day of an event takes in the store.
	ArchiveBytesPerDay int64 `json:"archive_bytes_per_day,omitempty"`
	// Question is set, with its Choices, when the keys do not say how to read them.
	Question string   `json:"question,omitempty" said:""`
	Choices  []Choice `json:"choices,omitempty"`
	// Attached says that the keys are attached, under Name.
	Attached bool `json:"attached"`
}

// Glimpse is the users of an event's newest day or hour, or of one name or value.
type Glimpse struct {
	// Of says which, and is empty for a single tag.
	Of    string `json:"of"`
	Count int64  `json:"count"`
}

// Choice is one way to read a family of keys.
type Choice struct {
	Attachment
	Label string `json:"label" said:""`
}

// MessageOf is the Question, the Label of one of Choices, a note, or what Newest is of, as a value.
func (p Proposal) MessageOf(text string) message.Message { return p.said.Recall(text) }

// Clear reports whether Accept would attach it.
func (p Proposal) Clear() bool { return !p.Attached && p.Question == "" }

// Discover scans the source and proposes an attachment for each family of bitmaps.
func (s *Service) Discover(ctx context.Context, progress func(keys int64)) (*Discovery, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	kinds, err := s.Store.Names(ctx)
	if err != nil {
		return nil, err
	}
	if progress == nil {
		progress = func(int64) {}
	}
	today := s.Today(settings)
	found, err := s.Source.Discover(ctx, today, progress)
	if err != nil {
		return nil, err
	}
	d := &Discovery{Proposals: []Proposal{}, Scanned: found.Keys, Notes: []string{}}
	names := NewNamer(kinds, settings.Attached)
	slices.SortStableFunc(found.Candidates, func(a, b *source.Candidate) int { return cmp.Compare(precedence(a.Form), precedence(b.Form)) })
	for _, c := range found.Candidates {
		if c.Found > 0 {
			d.Proposals = append(d.Proposals, propose(c, settings.Attached, names, today))
		}
	}
	switch {
	case found.Keys == 0:
		d.note(message.New("The source has no keys but Rollcall's own. Check --source and its database number."))
	case len(d.Proposals) == 0:
		d.note(message.New("No key of the source looks like a bitmap of users. If one is, attach it by its pattern."))
	case found.Omitted > 0:
		d.note(message.New("%d more families are not shown. Attach them by their patterns.", found.Omitted))
	}
	return d, nil
}

// precedence lists daily events first, which also gives them the plainest names.
func precedence(form source.Pattern) int {
	switch {
	case form.Kind() != store.Event:
		return 2
	case form.Hourly() || form.PerUser():
		return 1
	}
	return 0
}

func propose(c *source.Candidate, attached store.Attachments, names *Namer, today period.Day) Proposal {
	p := Proposal{AttachedKeys: AttachedKeys{Keys: c.Found, Bytes: c.Bytes, Expires: c.Expires, Notes: []string{}}}
	event := c.Form.Kind() == store.Event
	if event {
		p.First, p.Last, p.ArchiveBytesPerDay = &c.Days.From, &c.Days.To, c.DailyBytes
	}
	if at := slices.IndexFunc(attached, func(a store.Attachment) bool { return coversCandidate(a, c) }); at >= 0 {
		p.Attachment, p.Attached = attachmentOf(attached[at]), true
	} else {
		question, ways := choicesOf(c, today)
		choices := make([]Choice, len(ways))
		for i, way := range ways {
			choices[i] = Choice{way.Attachment, p.said.Add(way.label)}
		}
		name := names.Free(c.Form, c.Form.Family() || len(choices) > 1 && c.Segmented != "")
		for i := range choices {
			choices[i].Name, choices[i].Archive = name, event && c.Expires || choices[i].PerUser()
		}
		if p.Attachment, p.Question = choices[0].Attachment, p.said.Add(question); !question.IsZero() {
			p.Choices = choices
		} else if c.Form.Segmented() && c.LikeShards() {
			p.note(message.New("The last segment is as full as the others. If the number is the remainder of the id, "+
				"attach these keys with <shard> and %s %d instead.", message.Flag("shards"), len(c.SegmentLengths)))
		}
	}
	form, _ := source.Parse(p.Pattern) // it has been read before
	if p.Kind = analysis.Kind(form.Kind()); (form.Segmented() || form.Sharded()) == c.Form.Segmented() && p.Pattern != c.Swapped && !form.Running() {
		p.Newest = p.glimpse(c)
	}
	if p.Archive && !p.Attached {
		why := message.New("These keys expire, and their days with them.")
		if form.PerUser() {
			why = message.New("Keys with a bit per day can be read only through an archive.")
		}
		p.note(message.Paragraph(why, message.New("Archiving takes about %s of the store's memory a day, or %s a year.",
			humanize.Bytes(uint64(c.DailyBytes)), humanize.Bytes(uint64(365*c.DailyBytes)))))
	}
	return p
}

// coversCandidate reports whether an attachment has a candidate's keys.
func coversCandidate(a store.Attachment, c *source.Candidate) bool {
	form, err := source.Parse(a.Pattern)
	_, ok := form.Match(c.Example)
	return err == nil && ok && (form.Kind() == store.Event && !form.Running()) == (c.Form.Kind() == store.Event) &&
		(a.Pattern != source.Spell(c.Example) || c.Found == 1)
}

func (p *Proposal) glimpse(c *source.Candidate) *Glimpse {
	if c.Newest == nil {
		return nil
	}
	g := &Glimpse{Of: source.Spell(c.Newest.Text), Count: c.Newest.Count}
	if c.Form.Kind() == store.Event {
		when := c.Newest.Day.Words()
		if c.Form.Hourly() {
			when = message.Sense("date and time", "%s %s", when, fmt.Sprintf("%02d:00", c.Newest.Clock))
		}
		if g.Of != "" {
			when = message.Sense("name and day", "%s, %s", g.Of, when)
		}
		g.Of = p.said.Add(when)
	}
	return g
}

// Table has a row for each proposal.
func (d *Discovery) Table() table.Table {
	t := table.Headed("name", "kind", "pattern", "keys", "bytes", "first", "last", "newest", "status")
	for _, p := range d.Proposals {
		first, last := analysis.DayCell(p.First), analysis.DayCell(p.Last)
		var newest *int64
		if p.Newest != nil {
			newest = &p.Newest.Count
		}
		t.Add(table.Text(p.Name), table.Words(p.Kind.Words()), table.Text(p.Pattern), table.Count(p.Keys), table.Bytes(p.Bytes),
			first, last, table.Maybe(table.Count, newest), table.Words(p.status()))
	}
	return t
}

func (p Proposal) status() message.Message {
	switch {
	case p.Attached && p.Archive:
		return message.Sense("proposal", "archived")
	case p.Attached:
		return message.Sense("proposal", "attached")
	case p.Question != "":
		return message.Sense("proposal", "question")
	}
	return message.Sense("proposal", "proposed")
}
