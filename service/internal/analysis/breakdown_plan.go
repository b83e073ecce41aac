package analysis

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/query"
)

// breakdown is a question with the shape of its rows.
type breakdown struct {
	*Question
	of      subject
	by      []string
	against baseline
	// only is the values to which the first of by is limited, if it is.
	only []string
	// groups has those of each of by, and none for ByName.
	groups [][]group
	parts  []part
	// size is the number of rows, with those that will turn out empty.
	size int
	// active has the values that were asked for each row, over any days.
	active [][]*askedValue
}

// part is the subject for one name of its family and one value of each property, as far as it is divided by those.
type part struct {
	subject
	// values has a place for each of by. Those of dimensions are still to be filled.
	values []*string
}

// bind reads what is to be divided, and by what.
func (b *breakdown) bind(ctx context.Context, request BreakdownRequest) (err error) {
	measured := strings.TrimSpace(request.Metric) != ""
	if !measured || strings.TrimSpace(request.Query) != "" {
		if b.of.users, err = b.parse(ctx, "q", request.Query); err != nil {
			return err
		}
	}
	if measured {
		if b.of.metric, err = b.BindMetric(ctx, "metric", request.Metric); err != nil {
			return err
		} else if len(b.of.metric.Terms) == 0 {
			return errConstant("metric", b.of)
		}
	}
	b.only = input.NonBlank(request.Only)
	b.by, err = b.parseBy(ctx, request.By)
	return err
}

// listedBy matches what stands between commas. A comma in braces is part of a property's name, which may be in quotes.
var listedBy = regexp.MustCompile(`([{｛](\s*"([^"\\]|\\.)*")?[^}｝]*[}｝]|[^,，])+`)

// parseBy takes the dimensions as a repeated parameter, or as one with a comma between them.
func (q *Question) parseBy(ctx context.Context, texts []string) ([]string, error) {
	var by []string
	for _, text := range input.NonBlank(texts) {
		if _, err := q.Bind(ctx, "by", query.Has{Dimension: strings.TrimSpace(text)}); err == nil {
			by = append(by, text)
		} else {
			by = append(by, input.NonBlank(listedBy.FindAllString(text, -1))...)
		}
	}
	for i := range by {
		by[i] = strings.TrimSpace(by[i])
		if property, err := q.propertyIn(ctx, by[i]); err != nil {
			return nil, input.AtIndex(i, err)
		} else if property != "" {
			by[i] = group{property: property}.by()
		}
	}
	switch {
	case len(by) == 0 || len(by) > 2:
		return nil, fault.Invalid("by", "%s takes one or two dimensions, or name to rank a family such as page:*", message.Field("by"))
	case len(by) == 2 && by[0] == by[1]:
		return nil, fault.Invalid("by", "%s has %s twice; choose two different dimensions", message.Field("by"), query.Quote(by[0]))
	}
	return by, nil
}

// layOutParts fills in groups and parts.
func (b *breakdown) layOutParts(ctx context.Context) (err error) {
	days, prefixes := b.days, familiesOf(b.of)
	if b.against.compares() {
		days.From = b.against.over(days).From
	}
	b.groups, b.parts = make([][]group, len(b.by)), []part{{b.of, make([]*string, len(b.by))}}
	for i, name := range b.by {
		if name == ByName && len(prefixes) == 1 {
			b.parts, err = b.family(ctx, prefixes[0], i)
		} else if b.groups[i], err = b.groupsBy(ctx, name, days, b.of.queries()); err != nil && name == ByName && fault.From(err).Code.BadInput() {
			err = fault.Invalid("by", "to rank by name, the query needs one family, such as page:*, and it has %d", len(prefixes))
		}
		if err != nil {
			return input.AtIndex(i, err)
		}
	}
	if len(b.only) > 0 {
		if err := b.limit(ctx); err != nil {
			return err
		}
	}
	b.size = len(b.parts)
	for _, groups := range b.groups {
		b.size *= max(1, len(groups))
	}
	if err := checkCells(b.size*cellsOf(b.of.metric), message.New("take one dimension, or ones with fewer values")); err != nil {
		return err
	}
	return b.splitParts(ctx)
}

// familiesOf lists the prefixes of the families that were typed.
func familiesOf(s subject) (prefixes []string) {
	for _, of := range s.queries() {
		query.Walk(of.Expr, func(e query.Expr) bool {
			if family, ok := e.(query.Family); ok && !slices.Contains(prefixes, family.Prefix) {
				prefixes = append(prefixes, family.Prefix)
			}
			return true
		})
	}
	return prefixes
}

// family returns a part for each name of a family, with the name at some place among its values.
func (b *breakdown) family(ctx context.Context, prefix string, place int) ([]part, error) {
	records, err := b.Family(ctx, prefix)
	if err != nil {
		return nil, err
	}
	parts := make([]part, len(records))
	for i, record := range records {
		parts[i].values = make([]*string, len(b.by))
		parts[i].values[place] = new(record.Name)
		parts[i].subject, err = b.rewrite(ctx, b.of, func(of *compile.Query) (query.Expr, error) {
			return query.Replace(of.Expr, func(e query.Expr) query.Expr {
				if family, ok := e.(query.Family); ok {
					return query.Name{At: family.At, Name: record.Name}
				}
				return e
			}), nil
		})
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// splitParts replaces each part by one for each combination of the values of the properties.
func (b *breakdown) splitParts(ctx context.Context) error {
	var (
		parts  []part
		divide func(p part, chosen []group) error
	)
	divide = func(p part, chosen []group) (err error) {
		place := len(chosen)
		if place == len(b.by) {
			p.subject, err = b.filtered(ctx, p.subject, chosen...)
			parts = append(parts, p)
			return err
		}
		if !b.byProperty(place) {
			return divide(p, append(chosen, group{}))
		}
		for _, g := range b.groups[place] {
			p.values = slices.Clone(p.values)
			p.values[place] = g.value
			if err := divide(p, append(chosen, g)); err != nil {
				return err
			}
		}
		return nil
	}
	for _, p := range b.parts {
		if err := divide(p, nil); err != nil {
			return err
		}
	}
	b.parts = parts
	return nil
}

func (b *breakdown) byProperty(place int) bool {
	return len(b.groups[place]) > 0 && b.groups[place][0].property != ""
}

func (b *breakdown) byDimension(place int) bool {
	return len(b.groups[place]) > 0 && b.groups[place][0].dimension != nil
}
