package attach

import (
	"context"
	"maps"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// KeyComparison sets keys of the source against their copy in the store.
type KeyComparison struct {
	Sets  []ComparedSet `json:"sets"`
	Notes []string      `json:"notes" said:""`

	said message.Said
}

// NoteMessages is Notes as values, for a page or a command to word.
func (c *KeyComparison) NoteMessages() []message.Message { return c.said.RecallAll(c.Notes) }

// MessageOf implements message.Recaller.
func (c *KeyComparison) MessageOf(text string) message.Message { return c.said.Recall(text) }

func (c *KeyComparison) note(notes ...message.Message) {
	for _, note := range notes {
		c.Notes = append(c.Notes, c.said.Add(note))
	}
}

// ComparedSet is a tag, or a day of an event.
type ComparedSet struct {
	Name string        `json:"name"`
	Day  *period.Day   `json:"day"`
	Keys []ComparedKey `json:"keys"`
	// Users counts those in the keys. Of them, Copied are in the store, and Erased are kept out of it.
	Users   int64   `json:"users"`
	Copied  int64   `json:"copied"`
	Erased  int64   `json:"erased"`
	Verdict Verdict `json:"verdict"`
}

// ComparedKey is one key. If its set agrees, it has commands for redis-cli, which do nothing once the key has changed.
type ComparedKey struct {
	Key    string `json:"key"`
	Length int64  `json:"length"`
	Unlink string `json:"unlink,omitempty"`
	// Expire is for a key without a TTL.
	Expire string `json:"expire,omitempty"`
}

// Verdict says whether the store has every user of some keys.
type Verdict string

// The verdicts.
const (
	Agrees  Verdict = "agrees"
	Differs Verdict = "differs"
	// NotCopied is a set that the store does not have, or a day that could be archived whole and has not been.
	NotCopied Verdict = "not-copied"
	// NotOver is a day that may still get users.
	NotOver Verdict = "not-over"
)

var verdictWords = message.Said{
	message.Sense("verdict", "agrees"), message.Sense("verdict", "differs"),
	message.Sense("verdict", "not-copied"), message.Sense("verdict", "not-over"),
}

// Table has a row for each set.
func (c *KeyComparison) Table() table.Table {
	var t table.Table
	t.AddColumn(message.Sense("column of their names", "keys"))
	t.AddColumns("name", "day", "users", "in Rollcall", "erased", "verdict")
	for _, set := range c.Sets {
		keys, day := table.Text(set.Keys[0].Key), ""
		if len(set.Keys) > 1 {
			keys = table.Words(message.Sense("keys", "%s and %d more", set.Keys[0].Key, len(set.Keys)-1))
		}
		if set.Day != nil {
			day = set.Day.String()
		}
		t.Add(keys, table.Text(set.Name), table.Text(day), table.Count(set.Users), table.Count(set.Copied), table.Count(set.Erased), table.Words(verdictWords.Recall(string(set.Verdict))))
	}
	return t
}

// CompareKeys checks, user by user, that the store has everyone in the keys of a pattern: in the archive of an attached event,
// whose pattern may be left out, or under a stored name.
func (s *Service) CompareKeys(ctx context.Context, name, pattern string) (*KeyComparison, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	c := comparer{service: s, today: s.Today(settings), lifetimes: map[string]message.Message{}, whole: map[namedDay]bool{}}
	meant, err := s.asMeant(ctx, settings, Attachment{Name: name, Pattern: pattern})
	if err != nil {
		return nil, err
	}
	a, err := comparedKeys(settings, meant.Name, meant.Pattern)
	if err != nil {
		return nil, err
	}
	if _, attached := settings.Attached.Named(a.Name); attached {
		originals, err := s.Source.Originals(ctx, a, nil, s.Now().In(settings.Zone))
		if err != nil {
			return nil, err
		}
		for _, o := range originals.Days {
			c.whole[namedDay{o.Name, o.Day}] = o.Whole
		}
	}
	sets, notes, err := s.listBitmaps(ctx, a, settings)
	if err != nil {
		return nil, err
	}
	if c.erased, err = s.Store.Erased(ctx); err != nil {
		return nil, err
	}
	where, err := s.LocateSource(ctx)
	if err != nil {
		return nil, err
	}
	c.kind, c.ids, c.db = a.Kind, settings.IDs, where.DB
	result := &KeyComparison{Notes: []string{}}
	result.note(notes...)
	for _, set := range sets {
		compared, err := c.compare(ctx, set)
		if err != nil {
			return nil, err
		}
		result.Sets = append(result.Sets, compared)
	}
	for _, text := range slices.Sorted(maps.Keys(c.lifetimes)) {
		result.note(c.lifetimes[text])
	}
	return result, nil
}

// comparedKeys is the attached event of a name, or else the pattern.
func comparedKeys(settings store.Settings, name, pattern string) (store.Attachment, error) {
	a, attached := settings.Attached.Named(name)
	if !attached && pattern == "" {
		return a, fault.Invalid("pattern", "nothing is attached under the name %.200s, so give the pattern of the keys too", query.Quote(name))
	}
	if !attached || a.Kind != store.Event || pattern != "" && pattern != a.Pattern {
		var err error
		if a, err = unattachedPattern(settings, name, pattern); err != nil {
			return a, err
		}
	}
	form, err := source.Parse(a.Pattern)
	if err == nil && (form.PerUser() || a.Kind == store.Dimension) {
		err = fault.Invalid("pattern", "only the keys of tags and of days can be compared, and %s has <user> or <value>", a.Pattern)
	}
	return a, err
}

type namedDay struct {
	name string
	day  period.Day
}

// comparer is one run of CompareKeys.
type comparer struct {
	service *Service
	kind    store.Kind
	ids     store.IDKind
	// whole marks the attached days whose keys have all their users. Without its keys such a day stays complete only if it is sealed.
	whole  map[namedDay]bool
	today  period.Day
	erased store.Erased
	db     int
	// lifetimes has a note for each way in which the copy will expire.
	lifetimes map[string]message.Message
}

func (c *comparer) compare(ctx context.Context, set source.Original) (ComparedSet, error) {
	compared := ComparedSet{Name: set.Name}
	// The digests are taken before the users are read, so a key that changes meanwhile is one that its commands leave alone.
	var contents []*keyscan.Contents
	for _, key := range set.Keys() {
		held, err := keyscan.Read(ctx, c.service.Source.Whole(), key, c.service.Source.Pace)
		if err != nil {
			return compared, err
		}
		if held == nil {
			return compared, fault.New(fault.Conflict, "the key %s went, or could not be counted, while it was being compared; compare again", source.Spell(key))
		}
		contents, compared.Users = append(contents, held), compared.Users+held.Members
		compared.Keys = append(compared.Keys, ComparedKey{Key: source.Spell(key), Length: held.Length})
	}
	if c.kind == store.Event {
		if compared.Day = &set.Day; set.Day >= c.today {
			compared.Verdict = NotOver
			return compared, nil
		}
	}
	stored, err := c.stored(ctx, set)
	if stored == nil {
		compared.Verdict = NotCopied
		return compared, err
	}
	lacking, err := c.count(ctx, set, stored, &compared)
	if err != nil || lacking > 0 || compared.Copied+compared.Erased != compared.Users {
		compared.Verdict = Differs
		return compared, err
	}
	compared.Verdict = Agrees
	for i, held := range contents {
		if compared.Keys[i].Unlink = held.Unlink(c.db).String(); held.Lasting {
			compared.Keys[i].Expire = held.Expire(c.db).String()
		}
	}
	return compared, nil
}

// stored reads the store's copy of a set. It is nil if there is none.
func (c *comparer) stored(ctx context.Context, set source.Original) (map[store.Segment]bitmap.Set, error) {
	records, err := c.service.Store.Lookup(ctx, set.Name)
	if err != nil || records[0] == nil || records[0].Kind != c.kind {
		return nil, err
	}
	record, copied := records[0], records[0].Tag()
	if c.kind == store.Event {
		copied = record.Day(set.Day)
	}
	term := copied.Term
	if !term.Has(store.Written) || term.Expired(c.service.Now().Unix()) || c.whole[namedDay{set.Name, set.Day}] && !term.Has(store.Sealed) {
		return nil, nil
	}
	if term.Deadline != 0 && c.kind == store.Event {
		c.noteLifetime(message.New("Rollcall keeps these days for %s; configure NAME --keep forever keeps them for good.", lifetime.Spell(record.Keep)))
	} else if term.Deadline != 0 {
		c.noteLifetime(message.New("The copy has a lifetime; configure NAME --keep forever keeps it for good."))
	}
	stored := map[store.Segment]bitmap.Set{}
	for _, segment := range record.Segments {
		if stored[segment], err = c.service.Store.Members(ctx, segment, copied); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

// count fills in how many users of the keys are stored or erased, and returns how many are neither.
func (c *comparer) count(ctx context.Context, set source.Original, stored map[store.Segment]bitmap.Set, compared *ComparedSet) (lacking int64, err error) {
	since := set.Day
	if c.kind == store.Tag {
		since = period.Calendar().From
	}
	var large []string
	compared.Erased, err = c.service.readUnerased(ctx, set, since, c.erased, func(segment store.Segment, users bitmap.Set) {
		absent := users.Without(stored[segment]).Len()
		compared.Copied, lacking = compared.Copied+int64(users.Len()-absent), lacking+int64(absent)
	}, func(id string) error {
		large = append(large, id)
		return nil
	})
	if err != nil {
		return 0, err
	}
	offsets, err := c.service.Store.Offsets(ctx, c.ids, large)
	for _, offset := range offsets {
		if segment, position := offset.Split(); offset != store.Unknown && stored[segment].Contains(position) {
			compared.Copied++
		} else {
			lacking++
		}
	}
	return lacking, err
}

// noteLifetime keeps one of each sentence, however many sets call for it.
func (c *comparer) noteLifetime(note message.Message) { c.lifetimes[note.String()] = note }
