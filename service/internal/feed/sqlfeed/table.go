package sqlfeed

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// table is the admin's query on one connection.
type table struct {
	db      database
	query   string
	columns []column
	// cursor and key are places among the columns. key is -1 if there is none.
	cursor, key int
	// selected is the list of a SELECT, with a place for every column.
	selected string
}

// span is the rows whose cursors compare so with a value. With no value it is all that have a cursor.
type span struct {
	comparison comparison
	value      cursor
	// limit is 0 for none.
	limit int
}

type comparison string

const (
	atLeast comparison = ">="
	above   comparison = ">"
	equal   comparison = "="
)

// describe learns a query's columns.
func describe(ctx context.Context, db database, query string) (t *table, err error) {
	t = &table{db: db, query: query, key: -1}
	if t.columns, err = t.run(ctx, t.wrap("*", "LIMIT 0"), "", nil); err != nil {
		return nil, err
	}
	for i, name := range t.names() {
		if slices.Contains(t.names()[:i], name) {
			return nil, fault.Invalid("query", "the query has two columns named %q; name one otherwise with AS", name)
		}
	}
	if len(t.columns) == 0 {
		return nil, fault.Invalid("query", "the query has no columns")
	}
	t.fetch(func(int) bool { return true })
	return t, nil
}

// orderBy finds the cursor, and the key if one is named.
func (t *table) orderBy(cursorName, keyName string) (err error) {
	if cursorName == "" {
		return fault.Invalid("cursor", "a database needs a cursor: a column of the query that rises as rows are added, such as an id or a time")
	}
	if t.cursor, err = t.find("cursor", cursorName); err != nil {
		return err
	}
	if c := t.columns[t.cursor]; c.kind != exact && !c.kind.isTime() {
		return fault.Invalid("cursor", "the column %q cannot be a cursor, which must be an integer, a decimal, a date or a timestamp", c.name)
	}
	if keyName != "" {
		t.key, err = t.find("key", keyName)
	}
	return err
}

func (t *table) names() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	return names
}

func (t *table) find(field, name string) (int, error) {
	names := t.names()
	place := slices.Index(names, name)
	if place < 0 {
		place = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if place < 0 {
		return 0, fault.Invalid(field, "the query has no column %q; it has %s", name, message.And(names))
	}
	return place, nil
}

// fetch leaves in the database the columns that are not wanted. Their cells are empty.
func (t *table) fetch(wanted func(place int) bool) {
	list := make([]string, len(t.columns))
	for i, c := range t.columns {
		list[i] = "NULL"
		if wanted(i) || i == t.cursor || i == t.key {
			list[i] = t.db.selection(c)
		}
	}
	t.selected = strings.Join(list, ", ")
}

// wrap puts the query on lines of its own, since it may end in a comment. Both planners move a condition on a column into it.
func (t *table) wrap(list, clauses string) string {
	return fmt.Sprintf("SELECT %s FROM (\n%s\n) AS feed %s", list, t.query, clauses)
}

// statement selects a span in the order of the cursor.
func (t *table) statement(s span) (statement, bound string) {
	c := t.columns[t.cursor]
	name, bound := "feed."+t.db.quote(c.name), string(s.value)
	if bound == "" && c.kind.isTime() {
		bound = t.db.earliest(c)
	}
	clauses := fmt.Sprintf("WHERE %s IS NOT NULL", name)
	if bound != "" {
		clauses = fmt.Sprintf("WHERE %s %s %s", name, s.comparison, t.db.parameter(c, bound))
	}
	if s.limit > 0 {
		clauses += fmt.Sprintf(" ORDER BY %s LIMIT %d", name, s.limit)
	}
	return t.wrap(t.selected, clauses), bound
}

func (t *table) read(ctx context.Context, s span, each func(cells []string) error) error {
	statement, bound := t.statement(s)
	_, err := t.run(ctx, statement, bound, each)
	return err
}

// sample reads some rows in no order.
func (t *table) sample(ctx context.Context, limit int, each func(cells []string) error) error {
	_, err := t.run(ctx, t.wrap(t.selected, fmt.Sprint("LIMIT ", limit)), "", each)
	return err
}

// mostUnplaced is where counting the rows without a cursor stops.
const mostUnplaced = 1000

// unplaced counts the rows that have no cursor, and so are in no span.
func (t *table) unplaced(ctx context.Context) (count int, err error) {
	c := t.columns[t.cursor]
	condition := t.db.quote(c.name) + " IS NULL"
	if c.kind.isTime() {
		condition += fmt.Sprintf(" OR %s < '%s'", t.db.quote(c.name), t.db.earliest(c))
	}
	statement := fmt.Sprintf("SELECT count(*) FROM (%s) AS unplaced", t.wrap("1", fmt.Sprintf("WHERE %s LIMIT %d", condition, mostUnplaced)))
	_, err = t.run(ctx, statement, "", func(cells []string) (err error) {
		count, err = strconv.Atoi(cells[0])
		return err
	})
	return count, err
}

func (t *table) run(ctx context.Context, statement, bound string, each func([]string) error) ([]column, error) {
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	columns, err := t.db.query(ctx, statement, bound, each)
	if t.db.blamesQuery(err) {
		err = fault.Invalid("query", "the database refuses the query, which is run as SELECT … FROM (query) AS feed: %w", err)
	}
	return columns, err
}
