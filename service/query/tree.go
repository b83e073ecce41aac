package query

import "slices"

// Walk visits e and then the queries inside it, from left to right. When visit
// returns false, the queries inside that node are skipped. The condition of a
// Filtered is about occurrences and not users, so it is not visited.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	switch e := e.(type) {
	case Not:
		Walk(e.X, visit)
	case During:
		Walk(e.X, visit)
	case First:
		Walk(e.X, visit)
	case Tally:
		Walk(e.X, visit)
	case Streak:
		Walk(e.X, visit)
	case After:
		Walk(e.Start, visit)
		Walk(e.X, visit)
	case Threshold:
		Walk(e.Measure.X, visit)
	case Group:
		for _, term := range e.Terms {
			Walk(term, visit)
		}
	case Funnel:
		for _, step := range e.Steps {
			Walk(step, visit)
		}
	}
}

// Join joins terms with an operator. It drops nil terms and takes in the terms
// of groups that have the same operator. One term is returned alone, and none as nil.
func Join(op Operator, terms ...Expr) Expr {
	switch flat := flatten(nil, op, terms); len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	default:
		return Group{Operator: op, Terms: flat}
	}
}

func flatten(flat []Expr, op Operator, terms []Expr) []Expr {
	for _, term := range terms {
		if group, ok := term.(Group); ok && group.Operator == op {
			flat = flatten(flat, op, group.Terms)
		} else if term != nil {
			flat = append(flat, term)
		}
	}
	return flat
}

// Holds reports whether a user with n days, weeks or months passes the test.
func (t Test) Holds(n int) bool {
	switch t.Comparison {
	case Equal:
		return n == t.N
	case NotEqual:
		return n != t.N
	case Below:
		return n < t.N
	case AtMost:
		return n <= t.N
	case Above:
		return n > t.N
	case AtLeast:
		return n >= t.N
	default:
		return false
	}
}

// Replace returns e with every Name, Filtered and Family put through change.
func Replace(e Expr, change func(Expr) Expr) Expr {
	each := func(list []Expr) []Expr {
		changed := make([]Expr, len(list))
		for i, item := range list {
			changed[i] = Replace(item, change)
		}
		return changed
	}
	switch e := e.(type) {
	case Name, Filtered, Family:
		return change(e)
	case Not:
		return Not{e.At, Replace(e.X, change)}
	case During:
		return During{e.At, Replace(e.X, change), e.Period}
	case First:
		return First{e.At, Replace(e.X, change), e.Unit}
	case Tally:
		return Tally{e.At, Replace(e.X, change), e.Unit, e.Test}
	case Streak:
		return Streak{e.At, Replace(e.X, change), e.Test}
	case After:
		e.Start, e.X = Replace(e.Start, change), Replace(e.X, change)
		return e
	case Threshold:
		e.Measure.X = Replace(e.Measure.X, change)
		return e
	case Group:
		return Group{e.At, e.Operator, each(e.Terms)}
	case Funnel:
		return Funnel{e.At, each(e.Steps), e.Window}
	}
	return e
}

// Names lists the events, tags, audiences and dimensions that e names, sorted.
func Names(e Expr) []string {
	var names []string
	Walk(e, func(e Expr) bool {
		switch e := e.(type) {
		case Name:
			names = append(names, e.Name)
		case Filtered:
			names = append(names, e.Event)
		case Match:
			names = append(names, e.Dimension)
		case Has:
			names = append(names, e.Dimension)
		}
		return true
	})
	slices.Sort(names)
	return slices.Compact(names)
}
