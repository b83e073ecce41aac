package importer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/write"
	"rollcall/service/message"
)

// logs takes the log files of Segment and of Sensors Analytics into a batch. One serves all the files of an import.
type logs struct {
	service *service.Service
	batch   write.ImportBatch
	// messages is nil until the first log.
	messages *messages
	// counted has the ticket of each message that has added to totals.
	counted  map[uint64]struct{}
	profiles profiles
	// unsupported counts the messages that are of no use, by their type.
	unsupported map[string]int64
	// rows counts the good messages, events those of them that are one, and repeated the copies that were left out.
	rows, events, repeated int64
	totals                 map[string]*AmountTotal
	// shown has the amounts of the first rows.
	shown []service.Amounts
}

// isLog reports whether most of a file's first records are messages of an SDK.
func isLog(sample []record) bool {
	lead := 0
	for _, r := range sample {
		if _, found := sdk.Find(nil, r.value.Raw); found {
			lead++
		} else if r.flaw == nil && itemType(r.value.Raw) == "" {
			lead--
		}
	}
	return lead > 0
}

// itemType is that of a message about one of Sensors Analytics' items, which has no user. It is empty for any other.
func itemType(text string) string {
	if kind := parseJSON(text).Get("type").Str; strings.HasPrefix(kind, "item_") {
		return kind
	}
	return ""
}

// logLines is how many lines are read together, since their events and ids are looked up in the store.
const logLines = 1000

// logFile reads one log. Its loader only keeps the account.
type logFile struct {
	*logs
	loader *loader
	// calls is those not yet read, and from has the row of each.
	calls []sdk.Call
	from  []row
	// last is the time of the last call that had one.
	last int64
}

func (g *logs) read(ctx context.Context, l *loader, table layout, rows stream) error {
	if err := g.begin(ctx, l, table); err != nil {
		return err
	}
	f, size := &logFile{logs: g, loader: l}, 0
	err := each(ctx, rows, func(r *row) error {
		if f.decode(r); len(f.calls) < logLines && size < maxRowBytes {
			size += len(r.stored.object)
			return nil
		}
		size = 0
		return f.flush(ctx)
	})
	if err != nil {
		return err
	}
	return f.flush(ctx)
}

// begin shows which columns are used, and tells the batch what the options keep.
func (g *logs) begin(ctx context.Context, l *loader, table layout) (err error) {
	// A value that is set once is written only after the commit.
	if err := l.options.checkNames(); err != nil {
		return err
	}
	first := func(headers ...string) int {
		for _, header := range headers {
			if column := slices.Index(table.header.cells, header); column != none {
				return column
			}
		}
		return none
	}
	l.table, l.rivals = table.withKeys(), rivals{standIn: none}
	l.columns = columns{user: first("distinct_id", "userId", "anonymousId"), time: first("timestamp", "time"), event: first("event", "type"), clock: none}
	named := l.options.namedColumns()
	uses := map[string]*[]namedColumn{"dimension": &l.columns.dimensions, "amount": &l.columns.amounts, "property": &l.columns.properties}
	for i := range named {
		typed := &named[i]
		column := first("properties."+typed.column, "traits."+typed.column, typed.column)
		if allDigits(typed.column) {
			if column, err = l.table.find(typed.option, typed.column); err != nil {
				return err
			}
			typed.column = bareField(table.name(column))
		}
		*uses[typed.option] = append(*uses[typed.option], namedColumn{column, typed.keptAs()})
	}
	l.summary.Columns = l.columns.list(table)
	if g.messages == nil {
		g.counted, g.unsupported, g.totals = map[uint64]struct{}{}, map[string]int64{}, map[string]*AmountTotal{}
		if g.messages, err = newMessages(ctx, g.service, l, named); err != nil {
			return err
		}
	}
	return l.keep()
}

func (f *logFile) decode(r *row) {
	text, found := r.stored.object, false
	if f.calls, found = sdk.Find(f.calls, text); !found {
		flaw := message.Errorf("the line is not a message with a user, as the others are: %s", shorten(text))
		if r.spoilt() {
			flaw = r.flaws.cause
		} else if kind := itemType(text); kind != "" {
			flaw = sdk.Unsupported(kind)
		}
		f.calls = append(f.calls, sdk.Call{Flaw: flaw})
	}
	from := row{line: r.line}
	if f.loader.summary.Rows < previewRows {
		from.cells = slices.Clone(r.cells)
	}
	for len(f.from) < len(f.calls) {
		f.from = append(f.from, from)
	}
}

func (f *logFile) flush(ctx context.Context) error {
	err := f.messages.each(ctx, f.calls, func(i int, a *write.Arrival, bad error) error {
		call, r := &f.calls[i], &f.from[i]
		if kind, unsupported := errors.AsType[sdk.Unsupported](call.Flaw); unsupported {
			f.passOver(string(kind))
			return nil
		}
		// A message may give a link of its own after its call.
		further := i > 0 && call.Kind == sdk.Link && call.Flaw == nil && call.Text == f.calls[i-1].Text
		var when moment
		if bad == nil {
			when, bad = f.timeOf(call)
		}
		if bad == nil {
			bad = f.add(call, a)
		}
		switch {
		case bad == nil && !further:
			f.count(r, a, when)
		case errors.Is(bad, errRepeated):
			f.repeated++
		case bad == nil || further:
		case fault.From(bad).Code == fault.InvalidInput:
			return f.loader.skip(f.loader.bad(r, none, bad))
		default:
			return fault.New(fault.From(bad).Code, "line %d: %w", r.line, bad)
		}
		return nil
	})
	f.calls, f.from = f.calls[:0], f.from[:0]
	return err
}

// passOver counts a type, unless there are more than a note can name.
func (g *logs) passOver(kind string) {
	if kind = shorten(kind); g.unsupported[kind] == 0 && len(g.unsupported) >= listedNames-1 {
		kind = "…"
	}
	g.unsupported[strings.Clone(kind)]++
}

// timeOf leaves a profile without a time where it stands in the file.
func (f *logFile) timeOf(call *sdk.Call) (when moment, err error) {
	switch {
	case call.Time != "":
		if when, err = f.messages.calls.readTime(call); err != nil {
			return when, fault.New(fault.InvalidInput, "%w", err)
		}
		f.last = when.instant(f.loader.times.zone)
	case call.Kind == sdk.Track:
		err = fault.New(fault.InvalidInput, "the event has no time")
	}
	return when, err
}

var errRepeated = errors.New("the message has been counted")

func (f *logFile) add(call *sdk.Call, a *write.Arrival) error {
	if a.Alias != "" {
		if err := f.batch.Link(a.Alias, a.User); err != nil {
			return err
		}
	}
	if a.Event != "" {
		if err := f.addEvent(call, *a); err != nil {
			return err
		}
	}
	f.profiles.add(a, f.last)
	return nil
}

func (f *logFile) addEvent(call *sdk.Call, a write.Arrival) error {
	if _, repeated := f.counted[a.Ticket.ID]; repeated {
		return errRepeated
	}
	if a.UnderAlias {
		a.User = a.Alias // which has these totals, if the file was imported before the user was known
	}
	if err := f.batch.AddArrival(&a, xxhash.Sum64String(call.Text)); err != nil {
		return err
	}
	if a.Ticket.ID != 0 && f.batch.Counts(a.Event) {
		f.counted[a.Ticket.ID] = struct{}{}
	}
	for name, value := range a.Amounts {
		if f.totals[name] == nil {
			f.totals[name] = &AmountTotal{Name: name}
		}
		f.totals[name].Total = f.totals[name].Total.Plus(value)
	}
	return nil
}

func (f *logFile) count(r *row, a *write.Arrival, when moment) {
	s := f.loader.summary
	if f.rows++; a.Event != "" {
		f.events++
	}
	if s.Rows++; s.Rows <= previewRows {
		shown := Row{Line: r.line, Cells: r.cells, User: a.User, Event: a.Event}
		if when != (moment{}) {
			shown.Time = when.String()
		}
		s.Preview = append(s.Preview, shown)
		if len(f.shown) < previewRows {
			f.shown = append(f.shown, a.Amounts)
		}
	}
}

// finish adds the profiles to the batch once all files are read, and says what became of the messages.
func (g *logs) finish(ctx context.Context, s *Summary) error {
	if g.messages == nil {
		return nil
	}
	for _, named := range g.messages.named {
		if !named.found && !s.cutShort {
			return badValue(named.option, message.New("no message in the log has the field %q", named.field))
		}
	}
	s.eventless, s.onlyLogs = g.rows-g.events, g.rows == s.Rows
	g.describeAmounts(s)
	s.addNote(message.Advice("user-column", "log", "The lines were read as messages of Segment or Sensors Analytics. To read them as plain rows, pass --user-column COL."))
	if g.repeated > 0 {
		s.note("Messages that are in the log again were counted once: %d.", g.repeated)
	}
	var kinds []message.Message
	for _, kind := range slices.Sorted(maps.Keys(g.unsupported)) {
		kinds = append(kinds, message.Sense("type and count", "%s (%d)", kind, g.unsupported[kind]))
	}
	if len(kinds) > 0 {
		s.note("Messages of types that are not supported were left out: %s.", listOf(kinds))
	}
	g.noteOmitted(s)
	return g.profiles.load(ctx, g.service, g.batch)
}

// describeAmounts adds the logs' sums to those of any other files.
func (g *logs) describeAmounts(s *Summary) {
	for _, name := range slices.Sorted(maps.Keys(g.totals)) {
		if at := slices.IndexFunc(s.Amounts, func(sum AmountTotal) bool { return sum.Name == name }); at >= 0 {
			s.Amounts[at].Total = s.Amounts[at].Total.Plus(g.totals[name].Total)
		} else {
			s.Amounts = append(s.Amounts, *g.totals[name])
		}
	}
	if !s.onlyLogs {
		return // the first rows may be another file's
	}
	for i, amounts := range g.shown {
		for _, sum := range s.Amounts {
			var shown *amount.Amount
			if value, has := amounts[sum.Name]; has {
				shown = &value
			}
			s.Preview[i].Amounts = append(s.Preview[i].Amounts, shown)
		}
	}
}

// noteOmitted leaves out the fields that Sensors Analytics adds itself, which begin with $.
func (g *logs) noteOmitted(s *Summary) {
	var names []string
	for _, field := range g.messages.omitted() {
		if !strings.HasPrefix(field.Name, "$") && !slices.Contains(names, field.Name) {
			names = append(names, field.Name)
		}
	}
	if len(names) > 0 {
		s.note("Fields that are neither declared nor chosen as an amount, a property or a dimension were left out: %s.", quotedList(names))
	}
}
