package analysis

import (
	"net/url"
	"slices"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/builder"
)

// fieldsThatName lists the parameters of a URL that hold queries, and those that hold names as they are.
// It leaves out those that the request has not taken in.
func fieldsThatName(request service.Request, params url.Values) (queries, names []string) {
	for param := range service.Params(request) {
		if slices.Contains(wording.QueryParams, param) {
			queries = append(queries, param)
		} else if param == "by" {
			names = append(names, param)
		}
	}
	if _, hasMenus := request.(*service.CountRequest); hasMenus {
		fields := builder.FieldsOf(params)
		queries, names = append(queries, fields.Queries...), append(names, fields.Names...)
	}
	return queries, names
}

// Mentions lists what the fields of a question name. Each is read both as a name and as a query, for [Question.Respelt].
func Mentions(request service.Request, params url.Values) (mentions []query.Expr) {
	mention := func(text string, asQuery bool) {
		mentions = append(mentions, query.Name{Name: text}, query.Name{Name: strings.TrimSpace(text)})
		x, err := query.Parse(text)
		if _, isName := x.(query.Name); err == nil && (asQuery || isName) {
			mentions = append(mentions, x)
		}
	}
	queries, names := fieldsThatName(request, params)
	for _, param := range slices.Concat(queries, names) {
		for _, text := range params[param] {
			mention(text, slices.Contains(queries, param))
		}
	}
	for _, param := range wording.MetricParams {
		for _, text := range params[param] {
			mentions = append(mentions, MetricMentions(text)...)
		}
	}
	if _, hasMenus := request.(*service.CountRequest); !hasMenus {
		return mentions
	}
	fields := builder.FieldsOf(params)
	for _, param := range fields.Prefixes {
		mentions = append(mentions, query.Family{Prefix: params.Get(param)})
	}
	for _, param := range fields.Additions {
		if prefix, ok := strings.CutPrefix(params.Get(param), AddFamily); ok {
			mentions = append(mentions, query.Family{Prefix: prefix})
		} else {
			mention(strings.TrimPrefix(params.Get(param), AddName), true)
		}
	}
	return mentions
}

// Respelt gives quotes to each name that was typed without them as a query, and takes them from each that was typed with
// them in a field of names. A condition whose name was typed as a family becomes one about that family.
// It returns the parameters that it has changed.
func (q Question) Respelt(request service.Request, params url.Values) url.Values {
	changed := url.Values{}
	exists := func(name string) bool {
		_, found := q.Names.Find(name)
		return found
	}
	queries, names := fieldsThatName(request, params)
	for _, param := range slices.Concat(queries, names) {
		values, takesQuery := slices.Clone(params[param]), slices.Contains(queries, param)
		for i, text := range values {
			x, err := query.Parse(text)
			if takesQuery {
				if trimmed := strings.TrimSpace(text); err != nil && exists(trimmed) {
					values[i] = query.Quote(trimmed)
				}
				continue
			}
			switch x := x.(type) {
			case query.Name:
				if !exists(text) && exists(x.Name) {
					values[i] = x.Name
				}
			case query.Family:
				if !exists(text) && builder.OwnsParam(param) {
					values[i] = x.Prefix
					changed.Set(builder.FamilyParam(param), "1")
				}
			}
		}
		if !slices.Equal(values, params[param]) {
			changed[param] = values
		}
	}
	return changed
}

// EnoughDays returns a test of whether some of a family's days tell the page all that it needs of them. They do if they
// show that the family is still recorded, unless the range is, or may be, all of its data.
func (q Question) EnoughDays(params url.Values) func(period.Range) bool {
	from, err := period.ParseDay(period.Shorten(q.Typed.From))
	return func(days period.Range) bool {
		if params.Has(AllDataParam) || err == nil && days.From >= from {
			return false
		}
		return q.Typed.To != "" || !q.silent(&days, quietDaysOfOneDay)
	}
}

// FirstMentions lists the family or the saved audience that a page will choose if its request leaves that open.
// The page needs the days of the events behind it.
func (q Question) FirstMentions(request service.Request) (mentions []query.Expr) {
	var texts []string
	switch request := request.(type) {
	case *service.BreakdownRequest:
		if first := *request; first.Query == "" {
			q.suggestBreakdown(&first)
			texts = []string{first.Query}
		}
	case *service.OverlapRequest:
		if len(withoutBlanks(slices.Clone(request.Queries))) < 2 {
			texts = firstFew(suggestSets(q.Names), 2)
		}
	}
	for _, text := range texts {
		x, _ := query.Parse(text)
		if name, isName := x.(query.Name); isName {
			if found, _ := q.Names.Find(name.Name); found.Kind != service.AudienceKind {
				continue
			}
		}
		mentions = append(mentions, x)
	}
	return mentions
}
