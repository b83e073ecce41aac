package analysis

import (
	"cmp"
	"math"

	"rollcall/service/internal/stats"
)

// How many users a test needs in the smaller of two arms, if both were alike.
const (
	// leastEachWay is those who reach the goal, and those who do not. With fewer a rate is not near enough to normal.
	leastEachWay = 10
	// leastDoers is those who have any of the metric, whose totals are commonly far from normal.
	leastDoers = 30
)

// test sets the arms against the control, and puts them in the result.
func (e *experiment) test() {
	r, others := e.result, e.arms[1:]
	if r.MDE != nil {
		e.findNeeded(*r.MDE)
	}
	e.testSizes()
	onGoal, onMean := make([]Effect, len(others)), make([]Effect, len(others))
	for i, a := range others {
		onGoal[i], onMean[i] = e.testGoal(a), e.testMean(a)
	}
	for _, a := range e.arms {
		r.Arms = append(r.Arms, a.Arm)
	}
	r.decide(onGoal, byGoal)
	r.decide(onMean, byMetric)
	for i, m := range onMean {
		r.Arms[i+1].Effect, r.Arms[i+1].MeanEffect = onGoal[i], MeanEffect{m.Lift, m.Low, m.High, m.P, m.Verdict, m.TooFew}
	}
}

func (e *experiment) testSizes() {
	sizes, shares := make([]int64, len(e.arms)), make([]float64, len(e.arms))
	for i, a := range e.arms {
		if a.Users == nil {
			return
		}
		sizes[i], shares[i] = *a.Users, a.Weight
	}
	e.result.ImbalanceP = stats.Imbalance(sizes, shares)
}

func (a *arm) rate() stats.Rate { return stats.Rate{Did: OrZero(a.Converted), Of: OrZero(a.Users)} }

func (e *experiment) testGoal(a *arm) Effect {
	if a.Rate == nil || e.control.Rate == nil {
		return Effect{}
	}
	rate, control := a.rate(), e.control.rate()
	did, didNot := rate.Expected(control)
	return e.effect(a, byGoal, rate.P(control), rate.Interval(control, len(e.arms)-1), min(did, didNot) < leastEachWay)
}

func (e *experiment) testMean(a *arm) Effect {
	if a.mean == nil || e.control.mean == nil {
		return Effect{}
	}
	doers, _ := stats.Rate{Did: *a.Doers, Of: *a.Users}.Expected(stats.Rate{Did: *e.control.Doers, Of: *e.control.Users})
	return e.effect(a, byMetric, a.mean.P(*e.control.mean), a.mean.Interval(*e.control.mean, len(e.arms)-1), doers < leastDoers)
}

// effect has only the lift if the result cannot be tested.
func (e *experiment) effect(a *arm, of yardstick, p *float64, interval *stats.Interval, tooFew bool) Effect {
	effect := Effect{Lift: Number{Value: of.value(a.Arm)}.changeFrom(Number{Value: of.value(e.control.Arm)})}
	if e.result.overlaps() || e.result.lost(of) {
		return effect
	}
	if effect.P, effect.TooFew = p, tooFew; interval != nil {
		effect.Low, effect.High = &interval.Low, &interval.High
	}
	return effect
}

// findNeeded gives each arm the users that it must have to show a lift.
func (e *experiment) findNeeded(lift float64) {
	comparisons := len(e.arms) - 1
	forGoal := e.needed(func(base *arm, ratio float64) *float64 {
		if base.Rate == nil {
			return nil
		}
		return base.rate().Needed(lift, ratio, comparisons)
	})
	forMetric := e.needed(func(base *arm, ratio float64) *float64 {
		if base.mean == nil {
			return nil
		}
		return base.mean.Needed(lift, ratio, comparisons)
	})
	for i, a := range e.arms {
		if a.Needed, a.MeanNeeded = forGoal[i], forMetric[i]; e.goal == nil {
			a.Needed = a.MeanNeeded
		}
	}
}

// needed has the users for each arm, given those that a control like some arm needs beside ratio times as many. It goes by
// the control, or by the other arm while the control has nothing that could be lifted.
func (e *experiment) needed(forControl func(base *arm, ratio float64) *float64) []*int64 {
	needed, most := make([]*int64, len(e.arms)), 0.0
	for i, a := range e.arms[1:] {
		ratio := a.Weight / e.control.Weight
		if users := cmp.Or(forControl(e.control, ratio), forControl(a, ratio)); users != nil {
			most = max(most, *users)
			needed[0], needed[i+1] = wholeUsers(most), wholeUsers(*users*ratio)
		}
	}
	return needed
}

func wholeUsers(users float64) *int64 { return new(int64(math.Ceil(min(users, 1<<53)))) }

func (r *ExperimentResult) overlaps() bool { return OrZero(r.Overlap.Count) > 0 }

func (r *ExperimentResult) hasPending() bool { return r.Pending != nil && OrZero(r.Pending.Count) > 0 }

func (r *ExperimentResult) lost(of yardstick) bool {
	return of.isGoal && r.GoalLost || !of.isGoal && r.MetricLost
}

// shortest is the arm that has the least part of the users that it needs. It is nil if each has them all, or there is no MDE.
func (r *ExperimentResult) shortest(of yardstick) (short *Arm) {
	least := 1.0
	for i, a := range r.Arms {
		if part := Ratio(a.Users, of.needed(a)); part != nil && *part < least {
			short, least = &r.Arms[i], *part
		}
	}
	return short
}

// decide corrects the p-values of the arms after the control, and gives those arms their verdicts.
func (r *ExperimentResult) decide(effects []Effect, of yardstick) {
	ps := make([]*float64, len(effects))
	for i, effect := range effects {
		ps[i] = effect.P
	}
	stats.Holm(ps)
	control := r.Arms[0]
	for i, a := range r.Arms[1:] {
		switch effect := &effects[i]; {
		case !of.counted(a) || !of.counted(control) || r.overlaps() || r.lost(of):
		case *a.Users == 0 || *control.Users == 0 || effect.TooFew || r.MDE != nil && (of.needed(a) == nil || r.shortest(of) != nil):
			effect.Verdict = ArmTooEarly
		case effect.P != nil && *effect.P < stats.Alpha:
			if effect.Verdict = ArmLower; of.value(a).Rat().Cmp(of.value(control).Rat()) > 0 {
				effect.Verdict = ArmHigher
			}
		case r.MDE != nil || r.State == Complete && !r.hasPending():
			effect.Verdict = ArmNoDifference
		default:
			effect.Verdict = ArmTooEarly
		}
	}
}

// yardstick is one of the two things that arms are compared by.
type yardstick struct {
	isGoal bool
	// counted says that it was asked, and that its data is there.
	counted func(Arm) bool
	value   func(Arm) Value
	effect  func(Arm) Effect
	needed  func(Arm) *int64
}

var (
	byGoal = yardstick{
		isGoal:  true,
		counted: func(a Arm) bool { return a.Users != nil && a.Converted != nil },
		value:   Arm.ExactRate,
		effect:  func(a Arm) Effect { return a.Effect },
		needed:  func(a Arm) *int64 { return a.Needed },
	}
	byMetric = yardstick{
		counted: func(a Arm) bool { return a.Doers != nil },
		value:   func(a Arm) Value { return a.Mean },
		effect:  Arm.OnMean,
		needed:  func(a Arm) *int64 { return a.MeanNeeded },
	}
)
