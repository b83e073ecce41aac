package analysis

import (
	"cmp"
	"math/big"
	"slices"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/service/message"
	"rollcall/service/table"
)

// ExperimentFindings is an experiment in words. They hold no name that its request and its arms do not, so a share link may show them.
type ExperimentFindings struct {
	// Goal and Metric each answer in one sentence. What was not asked has none, and nor has the metric if the goal's says it all.
	Goal, Metric message.Message
	// Warnings say why the answer may be wrong, and Cautions how to read any answer.
	Warnings, Cautions []message.Message
}

// All lists the sentences. The notes of a result begin with them.
func (f ExperimentFindings) All() []message.Message {
	return slices.DeleteFunc(slices.Concat([]message.Message{f.Goal, f.Metric}, f.Warnings, f.Cautions), message.Message.IsZero)
}

// Findings words the result.
func (r *ExperimentResult) Findings() ExperimentFindings {
	f := ExperimentFindings{Warnings: r.warnings(), Cautions: []message.Message{message.New("A difference shows cause only if users were put in the arms at random.")}}
	if r.Goal != "" {
		f.Goal = r.conclusion(byGoal)
	}
	if r.Metric != "" {
		if words := r.conclusion(byMetric); words.String() != f.Goal.String() {
			f.Metric = words
		}
	}
	if r.MDE == nil {
		f.Cautions = append(f.Cautions, message.New("Looking every day, and stopping at the first difference, finds false winners. Fix the last day beforehand, or give the smallest lift worth finding."))
	}
	return f
}

// leadingArm is the one that the sentence is about: the highest that is clearly above the control, or else the one
// that chance explains least.
func (r *ExperimentResult) leadingArm(of yardstick) Arm {
	rank := func(a Arm) (int, *big.Rat) {
		switch effect := of.effect(a); {
		case effect.Verdict == ArmHigher:
			return 3, of.value(a).Rat()
		case effect.Verdict == ArmLower:
			return 2, new(big.Rat).Neg(of.value(a).Rat())
		case effect.P != nil && !effect.TooFew:
			return 1, new(big.Rat).SetFloat64(-*effect.P)
		}
		return 0, of.value(a).Rat()
	}
	return slices.MaxFunc(r.Arms[1:], func(a, b Arm) int {
		aKind, aSize := rank(a)
		bKind, bSize := rank(b)
		return cmp.Or(aKind-bKind, compareKnown(aSize, bSize))
	})
}

func (r *ExperimentResult) conclusion(of yardstick) message.Message {
	control, a := r.Arms[0], r.leadingArm(of)
	effect := of.effect(a)
	switch short := r.shortest(of); {
	case r.overlaps():
		return message.New("There is no verdict, because the arms overlap.")
	case r.lost(of):
		return message.New("There is no verdict on %s, because some of the data has expired, is lost or was not kept. Choose other days.", r.subject(of))
	case !of.counted(a) || !of.counted(control):
		return message.New("There is no verdict, because there is no data for these days yet.")
	case r.ImbalanceP == nil && r.hasPending():
		return message.New("Too early to tell: nobody’s window has ended yet.")
	case *control.Users == 0:
		return message.New("Too early to tell: %s has no users.", quoted(control.Name))
	case *a.Users == 0:
		return message.New("Too early to tell: %s has no users.", quoted(a.Name))
	case short != nil:
		return message.New("Too early to tell: finding a lift of %s in %s takes %s in %s, which has %s, and a difference that shows sooner may not last.",
			wording.Lift(r.MDE), r.subject(of), message.Count(*of.needed(*short), "user"), quoted(short.Name), table.Count(*short.Users).String())
	}
	facts := r.facts(a, of)
	if effect.Low != nil && !effect.TooFew {
		facts = message.Sense("two rates or means, and their interval", "%s, a lift of %s whose true size is probably between %s and %s",
			facts, wording.Lift(effect.Lift), wording.Lift(effect.Low), wording.Lift(effect.High))
	}
	switch {
	case r.isImbalanced() && (effect.Verdict == ArmHigher || effect.Verdict == ArmLower):
		return message.New("%s differs from the control, but the arms’ sizes put that in doubt: %s.", quoted(a.Name), facts)
	case effect.Verdict == ArmHigher:
		return message.New("%s is higher than the control, by more than chance explains: %s.", quoted(a.Name), facts)
	case effect.Verdict == ArmLower:
		return message.New("%s is lower than the control, by more than chance explains: %s.", quoted(a.Name), facts)
	case effect.Verdict == ArmNoDifference && r.MDE == nil:
		return message.New("No clear difference, since chance could explain this one: %s.", facts)
	case effect.Verdict == ArmNoDifference:
		return message.New("No clear difference, with enough users to find a lift of %s: %s.", wording.Lift(r.MDE), facts)
	case effect.TooFew && of.isGoal:
		return message.New("Too early to tell, since too few users reached the goal, or too few missed it: %s.", facts)
	case effect.TooFew:
		return message.New("Too early to tell, since too few users did the metric’s event: %s.", facts)
	}
	return message.New("Too early to tell, since chance could explain the difference: %s.", facts)
}

func (r *ExperimentResult) subject(of yardstick) message.Message {
	if of.isGoal {
		return message.New("the goal")
	}
	return wording.Metric(r.Metric)
}

// facts is a clause that sets an arm's rate or mean beside the control's.
func (r *ExperimentResult) facts(a Arm, of yardstick) message.Message {
	values := make([]*big.Rat, len(r.Arms))
	for i, each := range r.Arms {
		values[i] = of.value(each).Rat()
	}
	own, control, digits := of.value(a).Rat(), values[0], wording.DigitsApart(of.isGoal, values...)
	if of.isGoal {
		return message.New("%s of %s reached the goal, against %s of %s", digits.Text(own), quoted(a.Name), digits.Text(control), quoted(r.Arms[0].Name))
	}
	return message.New("%s averages %s per user in %s, against %s in %s", wording.Metric(r.Metric), digits.Text(own), quoted(a.Name), digits.Text(control), quoted(r.Arms[0].Name))
}

// imbalanced is the p-value below which sizes do not fit their weights. It is strict, since every experiment is checked on every look.
const imbalanced = 0.001

func (r *ExperimentResult) isImbalanced() bool {
	return r.ImbalanceP != nil && *r.ImbalanceP < imbalanced
}

func (r *ExperimentResult) warnings() (warnings []message.Message) {
	if r.overlaps() {
		warnings = append(warnings, message.New("More than one arm has the same %s. Each user must be in one arm only, so narrow the arms’ queries.", message.Count(*r.Overlap.Count, "user")))
	}
	if r.isImbalanced() {
		warnings = append(warnings, r.imbalanceWords())
	}
	if r.CampaignFrom != nil && r.From < *r.CampaignFrom {
		warnings = append(warnings, message.New("The campaign began on %s. What users did before then is counted too, and hides its effect, so begin the range on that day.", dates.Day(*r.CampaignFrom)))
	}
	if r.hasPending() {
		warnings = append(warnings, message.New("This leaves out %s whose window of %s has not ended.", message.Count(*r.Pending.Count, "user"), message.Count(r.Window, "day")))
	}
	if slices.ContainsFunc(r.Arms, func(a Arm) bool { return a.TooFew }) {
		warnings = append(warnings, message.New("There are too few users to test the goal. Each arm needs about %d who reach it, and as many who do not.", leastEachWay))
	}
	if slices.ContainsFunc(r.Arms, func(a Arm) bool { return a.MeanTooFew }) {
		warnings = append(warnings, message.New("There are too few users to test the metric. Each arm needs about %d who did its event.", leastDoers))
	}
	return warnings
}

// imbalanceWords names the arm that lies furthest from its planned size.
func (r *ExperimentResult) imbalanceWords() message.Message {
	var all int64
	for _, a := range r.Arms {
		all += *a.Users
	}
	surprise := func(a Arm) float64 {
		off := *Ratio(a.Users, &all) - a.Weight
		return off * off / a.Weight
	}
	worst := r.Arms[0]
	for _, a := range r.Arms {
		if surprise(a) > surprise(worst) {
			worst = a
		}
	}
	share, planned := big.NewRat(*worst.Users, all), new(big.Rat).SetFloat64(worst.Weight)
	digits := wording.DigitsApart(true, planned, share)
	return message.New("The arms’ sizes do not fit their weights: %s has %s of the users, not %s. If they were planned so, correct the weights. If not, users were assigned or lost unevenly, and the result cannot be trusted.",
		quoted(worst.Name), digits.Text(share), digits.Text(planned))
}
