package intake

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/importer"
	"rollcall/service/internal/jobs"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/message"
	"rollcall/service/table"
)

// Lines are written together once the first has waited for followDelay, or there are this many of them or of their bytes.
const (
	followDelay = 200 * time.Millisecond
	followLines = 5000
	followBytes = 4 << 20
)

// While Redis fails, a write is tried again after a pause that grows between these. After an interrupt it has lastChance.
const (
	quickestRetry = 100 * time.Millisecond
	slowestRetry  = 2 * time.Second
	lastChance    = 10 * time.Second
)

// longestOutage is how long Redis remembers which lines it has taken.
const longestOutage = 24 * time.Hour

// followed is the origin of the lines that Follow sets aside.
var followed = Origin{Kind: FromCommand, Name: "import --follow"}

// FollowSummary is what Follow has done.
type FollowSummary struct {
	// Rows counts what was written, and Skipped what was set aside.
	Rows    int64 `json:"rows"`
	Skipped int64 `json:"skipped"`
	// The rest are the names that the rows had.
	Events     []string `json:"events"`
	Tags       []string `json:"tags"`
	Dimensions []string `json:"dimensions"`
	Amounts    []string `json:"amounts"`
	Properties []string `json:"properties"`
}

// Table is the summary as a list of items.
func (s *FollowSummary) Table() table.Table {
	t := table.Headed("item", "value")
	t.Add(table.Words(message.Sense("import summary", "rows")), table.Count(s.Rows))
	if s.Skipped > 0 {
		t.Add(table.Words(message.Sense("import summary", "bad rows")), table.Count(s.Skipped))
	}
	add := func(item message.Message, names []string) {
		if len(names) > 0 {
			t.Add(table.Words(item), table.Words(message.List(names)))
		}
	}
	add(message.Sense("import summary", "events"), s.Events)
	add(message.Sense("import summary", "tags"), s.Tags)
	add(message.Sense("import summary", "dimensions"), s.Dimensions)
	add(message.Sense("import summary", "amounts"), s.Amounts)
	add(message.Sense("import summary", "properties"), s.Properties)
	return t
}

func (s *FollowSummary) count(a *write.Arrival) {
	add := func(names *[]string, name string) {
		if at, listed := slices.BinarySearch(*names, name); !listed && name != "" {
			*names = slices.Insert(*names, at, name)
		}
	}
	s.Rows++
	add(&s.Events, a.Event)
	add(&s.Tags, a.Tag)
	for _, value := range a.Values {
		add(&s.Dimensions, value.Dimension)
	}
	for name := range a.Amounts {
		add(&s.Amounts, name)
	}
	for name := range a.Properties {
		add(&s.Properties, name)
	}
}

// inputLine is a line, and when it arrived. The last may have only an error.
type inputLine struct {
	number int
	text   string
	at     time.Time
	err    error
}

// lineWriter is one call of Follow.
type lineWriter struct {
	*Intake
	rows    *importer.Rows
	tell    func(message.Message)
	summary *FollowSummary
	// stream's floor is the position of the next arrival.
	stream store.Stream
}

// Follow writes the lines of a stream as they arrive, until it ends. The stream must fail once ctx is done: the lines that have
// arrived by then are still written. tell is given each bad line, which is also set aside, and each failure of Redis, which is waited out.
// The summary is never nil.
func (in *Intake) Follow(ctx context.Context, input io.Reader, options importer.Options, tell func(message.Message)) (*FollowSummary, error) {
	summary := &FollowSummary{Events: []string{}, Tags: []string{}, Dimensions: []string{}, Amounts: []string{}, Properties: []string{}}
	rows, err := importer.NewRows(ctx, in.service, options)
	if err != nil {
		return summary, err
	}
	f := &lineWriter{Intake: in, rows: rows, tell: tell, summary: summary}
	f.stream = store.Stream{Name: "follow-" + document.NewID(), Ordered: true, Lifetime: longestOutage}
	writing, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastChance, stop) })()

	lines := make(chan inputLine, 256)
	go f.read(writing, input, lines)
	var ended error
	for chunk := []inputLine(nil); ended == nil; {
		chunk, ended = gather(lines, chunk[:0])
		if err := f.write(writing, chunk); err != nil {
			if writing.Err() != nil {
				tell(message.New("Line %d and those after it may not have been written.", chunk[0].number))
			}
			return summary, err
		}
	}
	if errors.Is(ended, io.EOF) || ctx.Err() != nil {
		ended = nil
	}
	// However long merges take, a second interrupt ends the process, and the next command or server finishes them.
	return summary, errors.Join(ended, in.service.FinishMerges(context.WithoutCancel(ctx)))
}

// read ends with a line that has the error, or io.EOF.
func (f *lineWriter) read(ctx context.Context, input io.Reader, lines chan<- inputLine) {
	send := func(line inputLine) bool {
		select {
		case lines <- line:
			return line.err == nil
		case <-ctx.Done():
			return false
		}
	}
	defer close(lines)
	number := 0
	for text, err := range f.rows.Lines(input) {
		if number++; !send(inputLine{number, text, f.home.Now(), err}) {
			return
		}
	}
}

// gather waits for a line, and takes those that follow it soon. Its error is why there will be no more.
func gather(lines <-chan inputLine, chunk []inputLine) ([]inputLine, error) {
	var due <-chan time.Time
	for size := 0; len(chunk) < followLines && size < followBytes; {
		select {
		case line, open := <-lines:
			if !open {
				return chunk, io.EOF
			}
			if line.err != nil {
				return chunk, line.err
			}
			if chunk, size = append(chunk, line), size+len(line.text); due == nil {
				due = time.After(followDelay)
			}
		case <-due:
			return chunk, nil
		}
	}
	return chunk, nil
}

// badLine is a line by its index in a chunk, and why it was not taken.
type badLine = write.Refusal

func (f *lineWriter) write(ctx context.Context, chunk []inputLine) error {
	arrivals, from, bad, err := f.arrivals(ctx, chunk)
	if err != nil {
		return err
	}
	var refused []write.Refusal
	if err := f.insist(ctx, func() (err error) {
		refused, err = f.service.Arrivals().Take(ctx, arrivals)
		return err
	}); err != nil {
		return err
	}
	f.stream.Floor += int64(len(arrivals))
	for i := range arrivals {
		if len(refused) > 0 && refused[0].Index == i {
			bad, refused = append(bad, badLine{Index: from[i], Cause: refused[0].Cause}), refused[1:]
		} else if a := &arrivals[i]; i == 0 || from[i] != from[i-1] || a.Event != "" || a.Alias == "" { // not a message's further link
			f.summary.count(a)
		}
	}
	return f.report(ctx, chunk, bad)
}

// arrivals reads lines, and gives the index of the line that each arrival is from.
func (f *lineWriter) arrivals(ctx context.Context, chunk []inputLine) (arrivals []write.Arrival, from []int, bad []badLine, err error) {
	if err := f.insist(ctx, func() error { return f.rows.Expect(ctx, len(chunk), func(i int) string { return chunk[i].text }) }); err != nil {
		return nil, nil, nil, err
	}
	arrivals = make([]write.Arrival, 0, len(chunk))
	for i, line := range chunk {
		f.rows.Sent = line.at
		err := f.insist(ctx, func() (err error) {
			arrivals, err = f.rows.Line(ctx, arrivals[:len(from)], line.text)
			return err
		})
		if _, hopeless := errors.AsType[importer.HeaderError](err); hopeless || fault.Passing(err) {
			return nil, nil, nil, err
		} else if err != nil {
			bad = append(bad, badLine{Index: i, Cause: err})
		}
		for next := len(from); next < len(arrivals); next++ {
			// A message's own ticket also tells it from a copy further on.
			if from = append(from, i); arrivals[next].Ticket.ID == 0 {
				arrivals[next].Ticket = store.Ticket{Stream: &f.stream, Position: f.stream.Floor + int64(next)}
			}
		}
	}
	return arrivals, from, bad, nil
}

// report tells of the bad lines and sets them aside, and notes the fields that were left out.
func (f *lineWriter) report(ctx context.Context, chunk []inputLine, bad []badLine) error {
	slices.SortStableFunc(bad, func(a, b badLine) int { return a.Index - b.Index })
	aside := make([]badRow, len(bad))
	for i, b := range bad {
		line := chunk[b.Index]
		aside[i] = badRow{Source: followed, Where: message.New("line %d", line.number), Text: line.text, Cause: b.Cause}
		f.tell(message.New("Bad row: %s", message.New("line %d: %s", line.number, message.Of(b.Cause))))
	}
	f.summary.Skipped += int64(len(bad))
	fields := fieldsOf(f.rows.Omitted())
	return f.insist(ctx, func() error { return errors.Join(f.setAside(ctx, aside), f.sawFields(ctx, fields)) })
}

// insist does something again for as long as its failure may pass.
func (f *lineWriter) insist(ctx context.Context, do func() error) error {
	err := do()
	if !fault.Passing(err) {
		return err
	}
	f.tell(message.New("Waiting to write: %s", message.Of(err)))
	for pause := quickestRetry; fault.Passing(err); pause = min(2*pause, slowestRetry) {
		if jobs.Pause(ctx, pause) != nil {
			return err
		}
		err = do()
	}
	f.tell(message.New("Writing again."))
	return err
}
