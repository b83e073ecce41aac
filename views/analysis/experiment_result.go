package analysis

import (
	"math/big"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// armComparison is an experiment's answer as it is drawn.
type armComparison struct {
	*service.ExperimentResult
	links    layout.Links
	findings service.ExperimentFindings
	// sides has the goal, the metric, or both.
	sides []armSide
}

// armSide is one of the two things that the arms are compared by.
type armSide struct {
	id string
	// answer is zero if the other side's says it all. doers heads those who did it, and figure their rate or mean.
	answer, title, doers, figure message.Message
	rows                         []armRow
	digits                       wording.Digits
}

type armRow struct {
	service.Effect
	arm    service.Arm
	doers  service.Number
	value  *big.Rat
	needed *int64
}

func newArmComparison(l layout.Links, r *service.ExperimentResult) armComparison {
	c := armComparison{ExperimentResult: r, links: l, findings: r.Findings()}
	if r.Goal != "" {
		goal := armSide{id: "goal", answer: c.findings.Goal, title: message.New("Goal: %s", r.Goal), doers: message.New("Reached it"), figure: message.New("Rate")}
		c.addSide(goal, true, func(a service.Arm) armRow {
			return armRow{Effect: a.Effect, doers: service.Number{Count: a.Converted, Who: a.Who.Converted}, value: a.ExactRate().Rat(), needed: a.Needed}
		})
	}
	if r.Metric != "" {
		metric := armSide{id: "mean", answer: c.findings.Metric, title: wording.MetricTitle(r.Metric), doers: message.New("Did it"), figure: message.New("Per user")}
		c.addSide(metric, false, func(a service.Arm) armRow {
			return armRow{Effect: a.OnMean(), doers: service.Number{Count: a.Doers, Who: a.Who.Doers}, value: a.Mean.Rat(), needed: a.MeanNeeded}
		})
	}
	return c
}

func (c *armComparison) addSide(side armSide, share bool, rowOf func(service.Arm) armRow) {
	var values []*big.Rat
	for _, a := range c.Arms {
		row := rowOf(a)
		row.arm = a
		side.rows, values = append(side.rows, row), append(values, row.value)
	}
	side.digits = wording.DigitsApart(share, values...)
	c.sides = append(c.sides, side)
}

// otherNotes leaves out those that the answer itself says.
func (c armComparison) otherNotes() []message.Message {
	said := c.findings.All()
	return slices.DeleteFunc(c.NoteMessages(), func(note message.Message) bool {
		return slices.ContainsFunc(said, func(m message.Message) bool { return m.String() == note.String() })
	})
}

// drawable reports whether any arm has a number.
func (s armSide) drawable() bool {
	return slices.ContainsFunc(s.rows, func(row armRow) bool { return row.value != nil })
}

var controlWord = message.Sense("of an experiment", "Control")

func (c armComparison) estimates(side armSide) []chart.Estimate {
	estimates := make([]chart.Estimate, len(side.rows))
	for i, row := range side.rows {
		e := chart.Estimate{
			Name: row.arm.NameWords(), Lift: row.Lift, Low: row.Low, High: row.High, Words: liftWords(row.Effect),
			Clear:   row.Verdict == service.ArmHigher || row.Verdict == service.ArmLower,
			Figure:  ui.Say(numberLink(c.links, row.doers, message.Text(side.digits.Text(row.value)))),
			Finding: liftAndVerdict(row.Effect),
		}
		if i == 0 {
			e.Finding = ui.Say(ui.Element("small", "", controlWord))
		}
		estimates[i] = e
	}
	return estimates
}

func liftWords(e service.Effect) message.Message {
	if e.Low == nil {
		return message.New("Lift: %s", wording.Lift(e.Lift))
	}
	return message.New("Lift: %s, probably between %s and %s", wording.Lift(e.Lift), wording.Lift(e.Low), wording.Lift(e.High))
}

func intervalWords(e service.Effect) message.Message {
	if e.Low == nil {
		return message.Text(wording.Lift(nil))
	}
	return message.Sense("interval", "%s to %s", wording.Lift(e.Low), wording.Lift(e.High))
}

func verdictWords(v service.ArmVerdict) message.Message {
	switch v {
	case service.ArmHigher:
		return message.New("Clearly higher")
	case service.ArmLower:
		return message.New("Clearly lower")
	case service.ArmNoDifference:
		return message.New("No clear difference")
	case service.ArmTooEarly:
		return message.New("Too early to tell")
	default:
		return message.New("No verdict")
	}
}
