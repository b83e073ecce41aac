package analysis

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// experimentPage sets some arms against a control.
type experimentPage struct {
	state[service.ExperimentRequest, *service.ExperimentResult]
}

// variantLike matches the dimensions that plainly hold the arms of an experiment. No other is suggested, since users
// were not given its values at random.
var variantLike = regexp.MustCompile(`(?i)^(variant|arm|bucket|ab|ab[-_ ]?test|exp|experiment|实验|实验组|实验分组)([-_:].*)?$`)

// Suggest opens on an experiment that the store seems to have, if nothing was asked. Arms without a goal get that of coming back.
func (p *experimentPage) Suggest() {
	asked := &p.Asked
	if asked.Arms = withoutBlanks(asked.Arms); asked.By != "" && len(asked.Arms) > 0 { // the form has just changed to a dimension
		asked.Arms, asked.Control, asked.Weights = nil, "", nil
	}
	if asked.Exposure == "" {
		asked.Window = ""
	}
	dimensions := p.Names.Of(service.DimensionKind)
	at := slices.IndexFunc(dimensions, func(n service.Name) bool { return variantLike.MatchString(n.Name) })
	if at >= 0 && asked.By == "" && len(asked.Arms) == 0 && !p.hasOutcome() {
		asked.By, asked.Goal = dimensions[at].Name, p.mainQuery()
		if event, ok := likely.Event(p.Names.Of(service.EventKind), likely.Purchase); ok {
			asked.Goal = query.Quote(event.Name)
		}
		if total, ok := p.mainTotal(); ok && total.X.String() == asked.Goal {
			asked.Metric = total.String()
		}
	}
	if p.Ready() && !p.hasOutcome() {
		asked.Goal = p.mainQuery()
	}
	p.followData(&asked.Scope, anyOf(asked.Goal, asked.Exposure, p.Names.queryBehind(asked.Metric)), period.Daily, longestWholeHistory)
}

func (p *experimentPage) hasOutcome() bool { return p.Asked.Goal != "" || p.Asked.Metric != "" }

// Ready is false for an experiment that is still being described, which is no mistake.
func (p *experimentPage) Ready() bool { return p.Asked.By != "" || len(p.Asked.Arms) >= 2 }

func (p *experimentPage) by() ui.Field {
	return p.Field("by", message.New("Arms"), p.Asked.By, message.New("these groups of users"))
}

func (p *experimentPage) byOptions() []ui.Option {
	options := p.Names.Of(service.DimensionKind).options()
	for i, option := range options {
		options[i].Label = message.New("the values of %s", option.Value)
	}
	return append(p.by().Blank(), options...)
}

func (p *experimentPage) arms() []ui.Field { return p.fields("arm", message.New("Arm"), p.Asked.Arms) }

// nextArm is the blank field that adds an arm, if there is room for one.
func (p *experimentPage) nextArm() (ui.Field, bool) {
	f := p.Field("arm", message.New("Add an arm"), "", message.New("Add an arm…"))
	if f.Index = len(p.Asked.Arms); f.Index == 0 {
		f.Placeholder = message.New("Add the control…")
	}
	return f, f.Index < service.MaxArms
}

// armNames lists the arms in the order that their weights follow, as far as the page knows them.
func (p *experimentPage) armNames() (names []string) {
	switch only := withoutBlanks(slices.Clone(p.Asked.Only)); {
	case p.Asked.By == "":
		return p.Asked.Arms
	case len(only) > 0:
		return only
	case p.Result == nil:
		return firstFew(p.DimensionValues[p.Asked.By], service.MaxArms)
	}
	for _, a := range p.Result.Arms {
		names = append(names, a.Name)
	}
	slices.Sort(names)
	return names
}

// control shows the arm that the answer has taken, if none was chosen.
func (p *experimentPage) control() ui.Field {
	f := p.Field("control", controlWord, p.Asked.Control, message.New("the first"))
	if p.Result != nil && p.Asked.Control == "" {
		f.Placeholder = message.Text(p.Result.Arms[0].Name)
	}
	return f
}

func (p *experimentPage) controlOptions() []ui.Option {
	f := p.control()
	others := slices.DeleteFunc(ui.Options(p.armNames()), func(o ui.Option) bool {
		usual := f.Placeholder.String()
		return f.Placeholder.IsText() && (o.Value == usual || o.Value == query.Quote(usual))
	})
	return append(f.Blank(), others...)
}

func (p *experimentPage) goal() ui.Field {
	return p.Field("goal", message.New("Goal"), p.Asked.Goal, message.New("(no goal)"))
}

func (p *experimentPage) metric() ui.Field {
	return p.Field("metric", metricLabel, p.Asked.Metric, message.New("(no metric)"))
}

func (p *experimentPage) offersMetric() bool {
	_, kept := p.mainTotal()
	return kept || p.mayHideTotals() || p.Asked.Metric != ""
}

func (p *experimentPage) exposure() ui.Field {
	return p.Field("exposure", message.New("Exposure"), p.Asked.Exposure, message.New("the first day of the range"))
}

func (p *experimentPage) window() ui.Field {
	return p.Field("window", message.Sense("funnel", "Window"), p.Asked.Window, message.Text(strconv.Itoa(service.UsualExperimentWindow)))
}

func (p *experimentPage) weights() ui.Field {
	return p.Field("weights", message.New("Weights"), strings.Join(p.Asked.Weights, ","), message.Sense("weights", "equal"))
}

func (p *experimentPage) weightsHint() message.Message {
	if names := p.armNames(); len(names) >= 2 {
		return message.New("Weights are the planned sizes, such as 50,50, in this order: %s.", message.List(names))
	}
	return message.Message{}
}

func (p *experimentPage) mde() ui.Field {
	return p.Field("mde", message.New("Smallest lift"), p.Asked.MDE, message.Sense("smallest lift", "not set"))
}
