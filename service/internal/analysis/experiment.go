package analysis

import (
	"context"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// ExperimentRequest asks whether some arms differ from a control. The range is 30 days unless it is given.
type ExperimentRequest struct {
	By       string   `form:"by,omitempty" placeholder:"DIMENSION" help:"Make an arm of each value of this dimension."`
	Only     []string `form:"only,omitempty" sep:"none" placeholder:"VALUE" help:"With by: a value that is an arm; the others are left out."`
	Arms     []string `form:"arm,omitempty" name:"arm" sep:"none" placeholder:"QUERY" help:"An arm, in place of by; give 2 to 20."`
	Control  string   `form:"control,omitempty" placeholder:"ARM" help:"The value or the query of the arm that the others are set against. Default: a value named control, or the first arm."`
	Goal     string   `form:"goal,omitempty" placeholder:"QUERY" help:"A user who matches this query has converted."`
	Metric   string   `form:"metric,omitempty" help:"What to add up for each user: 'times(order)' or 'sum(order, revenue)'."`
	Weights  []string `form:"weights,omitempty" sep:"none" placeholder:"90,10" help:"The planned sizes of the arms, in the order given, or that of the sorted values. Default: equal."`
	MDE      string   `form:"mde,omitempty" name:"mde" placeholder:"LIFT" help:"The smallest lift worth finding, such as 5% or 0.05. There is no verdict before there are enough users for it."`
	Exposure string   `form:"exposure,omitempty" placeholder:"QUERY" help:"Count each user from their first day of this in the range."`
	Window   string   `form:"window,omitempty" placeholder:"DAYS" help:"With exposure: the days that a user counts for, that first day among them. Default: 7."`
	Scope
}

// ExperimentResult sets each arm against the control.
type ExperimentResult struct {
	// Goal, Metric and Exposure are those that were asked, as Rollcall prints them.
	Goal     string `json:"goal,omitempty"`
	Metric   string `json:"metric,omitempty"`
	Exposure string `json:"exposure,omitempty"`
	// Window is in days, and 0 without an exposure.
	Window int      `json:"window,omitempty"`
	MDE    *float64 `json:"mde,omitempty"`
	// Arms has the control first.
	Arms []Arm `json:"arms"`
	// ImbalanceP is of a chi-square test of the arms' sizes against their weights. It is nil without users.
	ImbalanceP *float64 `json:"imbalance_p"`
	// Overlap is the users who are in more than one arm. With any, nothing is tested.
	Overlap Number `json:"overlap"`
	// GoalLost and MetricLost say that some of the data behind either, or behind the arms, has expired or is not whole.
	// That one is then not tested.
	GoalLost   bool `json:"goal_lost,omitempty"`
	MetricLost bool `json:"metric_lost,omitempty"`
	// CampaignFrom is set if an arm is a tag of a campaign. It is the campaign's first day.
	CampaignFrom *period.Day `json:"campaign_from,omitempty"`
	// Pending is set with an exposure. It is the users of any arm whose window has not ended, and who are left out.
	Pending *Number `json:"pending,omitempty"`
	Outcome
}

// Arm is some users, and how they differ from the control. What was not asked or is not known is nil.
type Arm struct {
	// Name is the value of the dimension, or the query.
	Name  string `json:"name"`
	Users *int64 `json:"users"`
	// Weight is the share of all the arms' users that was planned for it.
	Weight float64 `json:"weight"`
	// Needed is set with an MDE. It is the users that the arm must have before there is a verdict on the goal, or without
	// one on the metric. MeanNeeded is always for the metric.
	Needed     *int64 `json:"needed,omitempty"`
	MeanNeeded *int64 `json:"mean_needed,omitempty"`

	Converted *int64   `json:"converted"`
	Rate      *float64 `json:"rate"`
	// Effect is that on the goal.
	Effect

	// Doers counts the users who have any of the metric's occurrences. Mean is Sum over all Users.
	Doers *int64 `json:"doers,omitempty"`
	Sum   Value  `json:"sum,omitzero"`
	Mean  Value  `json:"mean"`
	MeanEffect

	State State   `json:"state"`
	Who   ArmWhos `json:"-"`
}

// ExactRate is Rate as a decimal.
func (a Arm) ExactRate() Value { return fractionOf(a.Converted, a.Users) }

// ArmWhos asks for the users behind each count of an Arm.
type ArmWhos struct{ Users, Converted, Doers CountRequest }

// Effect is how an arm differs from the control. The control's own is zero.
type Effect struct {
	// Lift is the difference as a fraction of the control's size. Low and High bound it, with 95% confidence for all arms together.
	Lift *float64 `json:"lift"`
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// P is Holm-corrected for the number of arms.
	P *float64 `json:"p"`
	// Verdict is empty if the arms overlap, or some of the data is lost or not known.
	Verdict ArmVerdict `json:"verdict,omitempty"`
	// TooFew says that the arm or the control has too few users for the test.
	TooFew bool `json:"too_few,omitempty"`
}

// MeanEffect is the Effect on the metric, under names of its own.
type MeanEffect struct {
	MeanLift    *float64   `json:"mean_lift"`
	MeanLow     *float64   `json:"mean_low"`
	MeanHigh    *float64   `json:"mean_high"`
	MeanP       *float64   `json:"mean_p"`
	MeanVerdict ArmVerdict `json:"mean_verdict,omitempty"`
	MeanTooFew  bool       `json:"mean_too_few,omitempty"`
}

// OnMean is the effect on the metric as an Effect.
func (e MeanEffect) OnMean() Effect {
	return Effect{e.MeanLift, e.MeanLow, e.MeanHigh, e.MeanP, e.MeanVerdict, e.MeanTooFew}
}

// ArmVerdict is what can be said of an arm against the control.
type ArmVerdict string

// The verdicts.
const (
	ArmHigher       ArmVerdict = "higher"
	ArmLower        ArmVerdict = "lower"
	ArmNoDifference ArmVerdict = "no-difference" // chance could explain it, with enough users for the MDE or, without one, in a finished range
	ArmTooEarly     ArmVerdict = "too-early"     // there are too few users to say, or chance could explain it so far
)

// UsualExperimentWindow is the days that a user counts for after an exposure, unless the request says otherwise.
const UsualExperimentWindow = 7

func (r ExperimentRequest) value() Request { return r }

// Experiment tests whether the arms' users reach a goal more or less often than the control's, or have another mean of a metric.
func (s *Service) Experiment(ctx context.Context, request ExperimentRequest) (*ExperimentResult, error) {
	q, err := s.beginSpanning(ctx, request.Scope, usualSpan(period.Daily))
	if err != nil {
		return nil, err
	}
	e := &experiment{Question: q, result: new(ExperimentResult)}
	if err := e.readArms(ctx, request); err != nil {
		return nil, err
	}
	if err := e.readOutcomes(ctx, request); err != nil {
		return nil, err
	}
	if e.result.MDE, err = readMDE(request.MDE); err != nil {
		return nil, err
	}
	weights, err := readWeights(request.Weights)
	if err != nil {
		return nil, err
	}
	if err := e.count(ctx); err != nil {
		return nil, err
	}
	if err := e.arrange(weights); err != nil {
		return nil, err
	}
	e.test()
	r := e.result
	r.Outcome = WithNotes(r.Outcome, append(r.Findings().All(), r.NoteMessages()...))
	return r, nil
}

// readOutcomes reads what the arms are compared by, and over which days of each user.
func (e *experiment) readOutcomes(ctx context.Context, request ExperimentRequest) (err error) {
	r, given := e.result, func(text string) bool { return input.Normalize(text) != "" }
	if !given(request.Goal) && !given(request.Metric) {
		return fault.Invalid("goal", "an experiment needs %s, such as the name of an event, or %s, such as sum(order, revenue)", message.Field("goal"), message.Field("metric"))
	}
	if given(request.Goal) {
		if e.goal, err = e.Parse(ctx, "goal", request.Goal); err != nil {
			return err
		}
		r.Goal = e.goal.Expr.String()
	}
	if given(request.Metric) {
		m, err := e.bindMeasure(ctx, "metric", request.Metric)
		if err != nil {
			return err
		}
		e.measure, r.Metric = m.Terms[0].Measure, m.Expr.String()
	}
	if !given(request.Exposure) {
		if given(request.Window) {
			e.Remark(message.New("%s is not used, because it goes with %s. Each user counts for the whole range.", message.Field("window"), message.Field("exposure")))
		}
		return nil
	}
	if e.exposure, err = e.parseFramed(ctx, "exposure", request.Exposure); err != nil {
		return err
	}
	r.Exposure = e.exposure.Expr.String()
	r.Window, err = input.WholeOf(period.Daily, "window", request.Window, UsualExperimentWindow, 1, query.MaxWindow)
	return err
}

var verdictWords = message.Said{
	message.Sense("verdict", "higher"), message.Sense("verdict", "lower"), message.Sense("verdict", "no-difference"), message.Sense("verdict", "too-early"),
}

// cells is those under lift, low, high, p and verdict.
func (e Effect) cells() []table.Cell {
	cells := []table.Cell{table.Maybe(table.Rate, e.Lift), table.Maybe(table.Rate, e.Low), table.Maybe(table.Rate, e.High), {}, {}}
	if e.P != nil {
		cells[3] = table.Decimal(wording.PDigits(*e.P))
	}
	if e.Verdict != "" {
		cells[4] = table.Words(verdictWords.Recall(string(e.Verdict)))
	}
	return cells
}

// Table implements Result. It has a row for each arm, and columns for what was asked.
func (r *ExperimentResult) Table() table.Table {
	t := table.Headed("arm", "users")
	if r.MDE != nil {
		t.AddColumns("needed")
	}
	if r.Goal != "" {
		t.AddColumns("converted", "rate", "lift", "low", "high", "p", "verdict")
	}
	if r.MDE != nil && r.Goal != "" && r.Metric != "" {
		t.AddColumns("mean needed")
	}
	if r.Metric != "" {
		t.AddColumns("doers", "sum", "mean", "mean lift", "mean low", "mean high", "mean p", "mean verdict")
	}
	t.AddColumns("state")
	for _, a := range r.Arms {
		row := []table.Cell{table.Text(a.Name), table.Maybe(table.Count, a.Users)}
		if r.MDE != nil {
			row = append(row, table.Maybe(table.Count, a.Needed))
		}
		if r.Goal != "" {
			row = slices.Concat(row, []table.Cell{table.Maybe(table.Count, a.Converted), table.Maybe(table.Rate, a.Rate)}, a.cells())
		}
		if r.MDE != nil && r.Goal != "" && r.Metric != "" {
			row = append(row, table.Maybe(table.Count, a.MeanNeeded))
		}
		if r.Metric != "" {
			row = slices.Concat(row, []table.Cell{table.Maybe(table.Count, a.Doers), a.Sum.Cell(), a.Mean.Cell()}, a.OnMean().cells())
		}
		t.Add(append(row, a.State.cell())...)
	}
	return t
}

func (r *ExperimentResult) lead(q *Question) Lead {
	of, form := byGoal, RateForm
	if r.Goal == "" {
		of, form = byMetric, RatioForm
	}
	var rows []Figure
	for _, a := range firstFew(r.Arms, mostRows) {
		rows = append(rows, q.figure(a.NameWords(), form, Number{Value: of.value(a), State: a.State}))
	}
	lead := Lead{sideBySide: true}
	lead.addRows(rows, len(r.Arms))
	f := r.Findings()
	lead.Remark = message.Paragraph(append([]message.Message{f.Goal, f.Metric}, f.Warnings...)...)
	return lead
}
