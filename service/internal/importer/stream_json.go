package importer

import (
	"cmp"
	"context"
	"encoding/binary"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"rollcall/service/fault"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/write"
)

// shapes remembers how to read an object with the same keys, in the same order, as one before it.
type shapes struct {
	byKeys map[string]*shape
	size   int
	// keys and members are those of the object being read.
	keys    []byte
	members []member
}

// shapesBytes bounds the keys of the shapes that are remembered, since some streams use ids as keys.
const shapesBytes = 128 << 10

type shape struct {
	*loader
	objects *objectTable
	// columns has that of each member, or none if it is not used.
	columns []int
}

// Message reads one record of JSON, which is an object, a message of an SDK or a list of either, and appends its arrivals. If [fault.Passing] holds
// of the error, the record must be given again. Any other is why it is bad; a list's good items are appended all the same.
func (s *Rows) Message(ctx context.Context, into []write.Arrival, data []byte) ([]write.Arrival, error) {
	if err := s.Refresh(ctx); err != nil {
		return into, err
	}
	if len(data) > maxRowBytes {
		return into, errLongRecord()
	}
	text := trim(string(data))
	if !utf8.ValidString(text) {
		return into, fault.New(fault.InvalidInput, "the record is not UTF-8 text")
	}
	return s.record(ctx, into, text)
}

func errLongRecord() error {
	return fault.New(fault.OverLimit, "the record is longer than 1 MiB, the limit for a row")
}

// Expect tells of the records that come next, so that the store is asked about their ids at once, and not for each. Only the
// messages of Sensors Analytics that do not say whether their user has logged in need that. Call it again after each write.
func (s *Rows) Expect(ctx context.Context, count int, record func(i int) string) error {
	if s.messages == nil || !s.unsure {
		return nil
	}
	s.calls = s.calls[:0]
	for i := range count {
		s.calls, _ = sdk.Find(s.calls, record(i))
	}
	c := s.messages.calls
	c.expected = nil
	err := c.askAboutUnsure(ctx, s.calls)
	c.expected, s.unsure = c.known, len(c.known) > 0
	return err
}

// Omitted returns the fields of SDKs' messages that have been left out since it was last called, each once.
func (s *Rows) Omitted() []Omitted {
	if s.messages == nil {
		return nil
	}
	return s.messages.omitted()
}

func (s *Rows) record(ctx context.Context, into []write.Arrival, text string) ([]write.Arrival, error) {
	if s.findCalls(text) {
		return s.readCalls(ctx, into)
	}
	value := parseJSON(text)
	if value.Raw != text && s.findCalls(value.Raw) { // it has been mended
		return s.readCalls(ctx, into)
	}
	if !value.IsArray() {
		return s.object(into, value, text)
	}
	var first error
	value.ForEach(func(_, item gjson.Result) bool {
		var err error
		into, err = s.object(into, item, item.Raw)
		first = cmp.Or(first, err)
		return true
	})
	return into, first
}

func (s *Rows) findCalls(text string) (found bool) {
	if s.messages != nil {
		s.calls, found = sdk.Find(s.calls[:0], text)
	}
	return found
}

func (s *Rows) readCalls(ctx context.Context, into []write.Arrival) ([]write.Arrival, error) {
	for i := range s.calls {
		call := &s.calls[i]
		if s.unsure = s.unsure || call.Unsure; call.Time == "" && !s.Sent.IsZero() {
			call.Time = s.Sent.Format(time.RFC3339)
		}
	}
	var first error
	err := s.messages.each(ctx, s.calls, func(_ int, a *write.Arrival, bad error) error {
		if first = cmp.Or(first, bad); bad == nil {
			into = append(into, *a)
		}
		return nil
	})
	return into, cmp.Or(err, first)
}

func (s *Rows) object(into []write.Arrival, value gjson.Result, text string) ([]write.Arrival, error) {
	if !value.IsObject() {
		return into, fault.New(fault.InvalidInput, "the record is not one whole JSON object: %s", shorten(text))
	}
	c, from := &s.shapes, record{value: value}
	c.keys, c.members = c.keys[:0], c.members[:0]
	value.ForEach(func(key, value gjson.Result) bool {
		c.keys, c.members = append(binary.AppendUvarint(c.keys, uint64(len(key.Str))), key.Str...), append(c.members, member{key.Str, value})
		return len(c.members) <= maxKeys
	})
	if len(c.members) > maxKeys {
		return into, fault.New(fault.OverLimit, "the object has more than %d keys", maxKeys)
	}
	how, known := c.byKeys[string(c.keys)]
	if !known {
		var err error
		if how, err = s.newShape(from); err != nil {
			return into, err
		}
	}
	s.row = how.objects.emptyRow(from)
	for i, m := range c.members {
		how.objects.fill(&s.row, how.columns[i], m.value)
	}
	if len(how.objects.paths) > 0 {
		for _, m := range c.members {
			how.objects.fillPaths(&s.row, m.key, m.value)
		}
	}
	a, err := s.arrival(how.loader, &s.row)
	if err != nil {
		return into, err
	}
	if !known { // the columns that a bad record suggests may be the wrong ones
		c.remember(how)
	}
	return append(into, a), nil
}

func (s *Rows) newShape(first record) (*shape, error) {
	t := newObjectTable(s.options)
	t.learn(first)
	first.each(func(key string, value gjson.Result) { t.learnPaths(key, value, 2) })
	for _, typed := range t.typed { // any record may lack a key that the options name
		if t.lacks(typed) {
			t.addPath(typed)
		}
	}
	if len(t.header) == 0 {
		return nil, fault.New(fault.InvalidInput, "the object is empty")
	}
	table := t.layout([]record{first})
	t.followOnlyTyped()
	l, err := s.loaderFor(table, true)
	if err != nil {
		return nil, err
	}
	how := &shape{loader: l, objects: t}
	for _, m := range s.shapes.members {
		column := t.column(m.key)
		if !l.columns.uses(column) {
			column = none
		}
		how.columns = append(how.columns, column)
	}
	return how, nil
}

func (c *shapes) remember(how *shape) {
	// A shape keeps parts of the records that it has read, and a header for each path in its first.
	size := len(c.keys) + len(how.objects.stored.object)/8 + len(strings.Join(how.objects.header, ""))
	if c.size += size; c.size > shapesBytes || c.byKeys == nil {
		c.byKeys, c.size = map[string]*shape{}, size
	}
	c.byKeys[string(c.keys)] = how
}
