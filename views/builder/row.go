// Package builder is the model behind the menus that describe an audience: a
// tree of conditions, and its conversion to and from a query and a form.
package builder

import (
	"strconv"

	"rollcall/service"
	"rollcall/service/query"
)

// Verb says what a row asks.
type Verb string

// The verbs.
const (
	// Of an event, a family or a saved audience.
	Did      Verb = "did"
	DidNot   Verb = "did-not"
	FirstDid Verb = "first-did"
	// Of a tag.
	Has   Verb = "has"
	Lacks Verb = "lacks"
	// Of a dimension. IsNot needs some other value, while IsNotOrUnknown does not.
	Is             Verb = "is"
	IsNot          Verb = "is-not"
	IsNotOrUnknown Verb = "is-not-or-unknown"
	Known          Verb = "known"
	Unknown        Verb = "unknown"
	// Of a range of ids.
	Within  Verb = "within"
	Outside Verb = "outside"
	// Of the rows inside a group.
	AllOf    Verb = "all"
	AnyOf    Verb = "any"
	NoneOf   Verb = "none"
	NotAllOf Verb = "not-all"
	OddOf    Verb = "odd"
	// Of nothing more.
	Everyone Verb = "everyone"
	// Of a query that the menus cannot say.
	Typed Verb = "typed"
)

// Shape is the sentence that a row makes. A row's menu of verbs stays within its shape.
type Shape int

// The shapes. An unknown verb has none.
const (
	ActivityShape Shape = iota + 1
	TagShape
	DimensionShape
	IDShape
	GroupShape
	EveryoneShape
	TypedShape
)

var shapes = map[Verb]Shape{
	Did: ActivityShape, DidNot: ActivityShape, FirstDid: ActivityShape,
	Has: TagShape, Lacks: TagShape,
	Is: DimensionShape, IsNot: DimensionShape, IsNotOrUnknown: DimensionShape, Known: DimensionShape, Unknown: DimensionShape,
	Within: IDShape, Outside: IDShape,
	AllOf: GroupShape, AnyOf: GroupShape, NoneOf: GroupShape, NotAllOf: GroupShape, OddOf: GroupShape,
	Everyone: EveryoneShape, Typed: TypedShape,
}

// Shape is the sentence in which the verb stands.
func (v Verb) Shape() Shape { return shapes[v] }

// TakesValues reports whether the verb compares a dimension with values.
func (v Verb) TakesValues() bool { return v == Is || v == IsNot || v == IsNotOrUnknown }

// opposites pairs each verb with the one that is its not.
var opposites = map[Verb]Verb{
	Did: DidNot, Has: Lacks, Is: IsNotOrUnknown, Known: Unknown, Within: Outside, AnyOf: NoneOf, AllOf: NotAllOf,
}

var operators = map[Verb]query.Operator{AllOf: query.And, AnyOf: query.Or, OddOf: query.Xor}

// The periods that have fields of their own.
const (
	LastDays = "last"  // Back days that end today
	Dates    = "dates" // From to To
)

// The units besides days, weeks and months.
const (
	InARow = "streak"
	Times  = "times"
	Sum    = "sum" // of Amount
)

// Row is one condition, or a group of them. It holds what was typed, right or wrong.
type Row struct {
	Verb Verb
	// Name is what the verb is about; with Family, the start of the names that it is about.
	Name   string
	Family bool
	// Test compares a number of Units with N. Blank is at least once.
	Test    query.Comparison
	N, Unit string
	Amount  string
	// Period is LastDays, Dates, or the text of a fixed period. Blank is the period at hand.
	Period, Back string
	// From and To are the ends of a period, or of a range of ids.
	From, To string
	Values   []string
	// Text is the query of a Typed row.
	Text string
	// Rows is the conditions of a group. In the row of an event it is those on the properties of one occurrence,
	// which must all hold, and each of which is Typed or has the verb of a dimension.
	Rows Rows
}

// Rows is the conditions of a group.
type Rows []Row

// maxSize is the most rows and values that are drawn as menus.
const maxSize = 150

func (r Row) size() int {
	size := 1 + len(r.Values)
	for _, row := range r.Rows {
		size += row.size()
	}
	return size
}

// Catalog describes each name that the page knows.
type Catalog map[string]service.Name

// Place numbers a row as an outline does: 2.1 is the first inside the second. The outermost group's is blank.
type Place string

// Inner is the place of a group's row, counted from 0.
func (p Place) Inner(i int) Place {
	if p != "" {
		p += "."
	}
	return p + Place(strconv.Itoa(i+1))
}

// Param names the parameter for one part of the row.
func (p Place) Param(part string) string { return "row" + string(p) + "." + part }
