package fault_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"rollcall/service"
	"rollcall/service/fault"
)

// condition is a query, and what it means in the model.
type condition struct {
	text  string
	holds func(facts) bool
}

var crowdSets = func() []condition {
	sets := []condition{
		{"all", func(f facts) bool { return f.known }},
		{"vip", func(f facts) bool { return f.vip }},
		{"has(city)", func(f facts) bool { return f.city != "" }},
	}
	for day := range 2 {
		sets = append(sets,
			condition{on("signin", days[day]), func(f facts) bool { return f.signedIn[day] }},
			condition{on("order", days[day]), func(f facts) bool { return f.ordered }})
	}
	for _, city := range cities[:3] {
		sets = append(sets, condition{"city = " + city, func(f facts) bool { return f.city == city }})
	}
	return sets
}()

func (m *caller) condition() condition {
	a, b := choose(m, crowdSets...), choose(m, crowdSets...)
	return choose(m, a,
		condition{a.text + " xor " + b.text, func(f facts) bool { return a.holds(f) != b.holds(f) }},
		condition{a.text + " and not " + b.text, func(f facts) bool { return a.holds(f) && !b.holds(f) }})
}

func (m *caller) ask(ctx context.Context) error {
	q, number := m.condition(), choose(m, crowdUsers[:3]...)
	only := service.Scope{Where: "id = " + number}
	switch m.dice.IntN(6) {
	case 0:
		user := choose(m, crowdUsers...)
		return m.observe(ctx, q.text, []string{user}, func() (answer, error) {
			result, err := m.svc.Contains(ctx, service.ContainsRequest{Query: q.text, User: user})
			if err != nil {
				return answer{}, err
			}
			return answer{result.Outcome, asJSON(result.Contains), func(_ string, f facts) bool { return *result.Contains == q.holds(f) }}, nil
		})
	case 1:
		return m.observe(ctx, "the count of "+q.text, []string{number}, func() (answer, error) {
			result, err := m.svc.Count(ctx, service.CountRequest{Query: q.text, Scope: only})
			if err != nil {
				return answer{}, err
			}
			return answer{result.Outcome, asJSON(result.Count), func(_ string, f facts) bool { return (*result.Count == 1) == q.holds(f) }}, nil
		})
	case 2:
		return m.observe(ctx, "the cities of "+q.text, []string{number}, func() (answer, error) {
			result, err := m.svc.Breakdown(ctx, service.BreakdownRequest{Query: q.text, By: []string{"city"}, Scope: only})
			if err != nil {
				return answer{}, err
			}
			return answer{result.Outcome, asJSON(result.Rows), func(_ string, f facts) bool {
				if !q.holds(f) {
					return len(result.Rows) == 0
				}
				return len(result.Rows) == 1 && *result.Rows[0].Count == 1 &&
					(result.Rows[0].Values[0] == nil && f.city == "" || result.Rows[0].Name(0) == f.city)
			}}, nil
		})
	}
	return m.list(ctx, q)
}

func (m *caller) list(ctx context.Context, q condition) error {
	return m.observe(ctx, "the members of "+q.text, crowdUsers, func() (answer, error) {
		result, err := m.svc.Members(ctx, service.MembersRequest{Query: q.text, Limit: "100000", Partial: true})
		if err != nil {
			return answer{}, err
		}
		listed := slices.DeleteFunc(slices.Clone(crowdUsers), func(user string) bool { return !slices.Contains(result.Members, user) })
		return answer{result.Outcome, asJSON(listed), func(user string, f facts) bool { return slices.Contains(listed, user) == q.holds(f) }}, nil
	})
}

// answer is what a question was told.
type answer struct {
	outcome service.Outcome
	// text is printed if the history cannot be explained.
	text string
	// fits reports whether the answer is right about a user.
	fits func(user string, f facts) bool
}

func asJSON[T any](value T) string {
	text, _ := json.Marshal(value) // answers are plain data
	return string(text)
}

// observe notes an answer that is complete. A name or a value may not exist just then.
func (m *caller) observe(ctx context.Context, what string, users []string, ask func() (answer, error)) error {
	m.questions.Add(1)
	return m.insist(ctx, func() error {
		begin := m.clock.Add(1)
		got, err := ask()
		if err != nil && fault.From(err).Code != fault.InvalidQuery {
			return fmt.Errorf("%s: %w", what, err)
		}
		if got.outcome.State == service.Complete {
			m.answers.Add(1)
			m.add(users, func(user string) deed {
				return deed{what: "asking for " + what + ", told " + got.text, begin: begin, apply: func(f *facts) bool { return got.fits(user, *f) }}
			})
		}
		return nil
	})
}
