package analysis

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/query"
)

// MaxArms is the most arms of an experiment.
const MaxArms = 20

// readArms binds the arms in the order that the weights follow, and marks the control if one is named.
func (e *experiment) readArms(ctx context.Context, request ExperimentRequest) error {
	by, control := strings.TrimSpace(request.By), strings.TrimSpace(request.Control)
	queries, only := input.NonBlank(request.Arms), input.NonBlank(request.Only)
	var err error
	switch {
	case by != "" && len(queries) > 0:
		return fault.Invalid("arm", "the arms come from %s or from %s, not from both", message.Field("by"), message.Field("arm"))
	case by != "":
		err = e.readValues(ctx, by, only)
	case len(queries) < 2 || len(queries) > MaxArms:
		return fault.Invalid("arm", "an experiment needs 2 to %d arms, not %d; give %s for each, or a dimension as %s", MaxArms, len(queries), message.Field("arm"), message.Field("by"))
	default:
		if len(only) > 0 {
			e.Remark(unsplitWords("only"))
		}
		if typed, err := query.Parse(control); err == nil {
			control = wording.QueryName(typed)
		}
		err = e.readQueries(ctx, queries)
	}
	if err != nil || control == "" {
		return err
	}
	if e.control = e.armNamed(control); e.control == nil {
		return fault.Invalid("control", "the control is one of the arms, which are %s, and not %.60q", e.armNames(), control)
	}
	e.control.optional = false
	return nil
}

func (e *experiment) armNamed(name string) *arm {
	for _, a := range e.arms {
		if a.Name == name {
			return a
		}
	}
	return nil
}

func (e *experiment) readQueries(ctx context.Context, texts []string) error {
	queries, err := e.parseAll(ctx, "arm", texts, e.parse)
	for i, of := range queries {
		name := wording.QueryName(of.Expr)
		if e.armNamed(name) != nil {
			return input.AtIndex(i, fault.Invalid("arm", "%s is given twice as an arm", quoted(name)))
		}
		e.arms = append(e.arms, &arm{Arm: Arm{Name: name}, query: of})
		from, err := e.campaignFrom(ctx, of.Expr)
		if err != nil {
			return err
		}
		e.result.CampaignFrom = cmp.Or(e.result.CampaignFrom, from)
	}
	return err
}

func (e *experiment) readValues(ctx context.Context, by string, only []string) error {
	if property, err := e.propertyIn(ctx, by); err != nil {
		return err
	} else if property != "" {
		return fault.Invalid("by", "a user can have several values of a property, so its values are no arms; give a dimension, or a query for each arm")
	}
	dimension, err := e.Dimension(ctx, "by", by)
	if err != nil {
		return err
	}
	e.byValue, e.splitBy = true, append(e.splitBy, dimension.Name)
	like := group{dimension: dimension}
	groups, field := like.with(dimension.Values)[:len(dimension.Values)], "by"
	if len(only) > 0 {
		if groups, err = like.withChosen(only, dimension.Values); err != nil {
			return err
		}
		field = "only"
	}
	if len(groups) < 2 || len(groups) > MaxArms {
		return fault.Invalid(field, "an experiment needs 2 to %d arms, and these values of %s make %d; choose the values that are its arms",
			MaxArms, query.Quote(dimension.Name), len(groups))
	}
	for _, g := range groups {
		of, err := e.Bind(ctx, field, g.expr())
		if err != nil {
			return err
		}
		e.arms = append(e.arms, &arm{Arm: Arm{Name: *cmp.Or(g.value, new(NoValue))}, query: of, optional: len(only) == 0})
	}
	return nil
}

func quoted(name string) message.Message { return message.New("“%s”", Arm{Name: name}.NameWords()) }

// NameWords is Name as a message.
func (a Arm) NameWords() message.Message { return message.Said{wording.NoValue}.Recall(a.Name) }

func (e *experiment) armNames() message.Message {
	names := make([]message.Message, len(e.arms))
	for i, a := range e.arms {
		names[i] = quoted(a.Name)
	}
	return message.And(names)
}

var controlLike = regexp.MustCompile(`(?i)^(control|holdout|baseline|对照组?|控制组)$`)

// arrange drops the values that nobody has any more or that where leaves out, gives the other arms their weights, and puts the control first.
func (e *experiment) arrange(weights []float64) error {
	if held := slices.DeleteFunc(slices.Clone(e.arms), func(a *arm) bool { return a.optional && a.holders == 0 }); len(held) >= 2 {
		e.arms = held
	}
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(e.arms))
	}
	if len(weights) != len(e.arms) {
		return fault.Invalid("weights", "give one weight for each of %s, in that order, and not %d", e.armNames(), len(weights))
	}
	whole := 0.0
	for _, weight := range weights {
		whole += weight
	}
	for i, a := range e.arms {
		if a.Weight = weights[i] / whole; e.control == nil && e.byValue && controlLike.MatchString(a.Name) {
			e.control = a
		}
	}
	at := max(0, slices.Index(e.arms, e.control))
	e.arms = slices.Concat(e.arms[at:at+1], e.arms[:at], e.arms[at+1:])
	e.control = e.arms[0]
	return nil
}

// plainNumber is one that people type. Its length keeps any arithmetic on it finite.
var plainNumber = regexp.MustCompile(`^(\d{1,12}(\.\d{1,20})?|\.\d{1,20})$`)

// readPositive reads a number above 0, which may have a percent sign.
func readPositive(text string) (number float64, percent, ok bool) {
	digits, percent := strings.CutSuffix(text, "%")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	return number, percent, err == nil && number > 0 && plainNumber.MatchString(strings.TrimSpace(digits))
}

// readWeights takes 90,10, 9:1 or 90% / 10%, also as several values of the parameter. Without any it gives nil.
func readWeights(texts []string) (weights []float64, _ error) {
	typed := input.Normalize(strings.Join(texts, ","))
	for text := range strings.FieldsFuncSeq(typed, func(r rune) bool { return strings.ContainsRune(",:/;、､ ", r) }) {
		weight, _, ok := readPositive(text)
		if !ok {
			return nil, fault.Invalid("weights", "each arm's weight is a number above 0, as in 50,50, and %.40q is none", text)
		}
		weights = append(weights, weight)
	}
	return weights, nil
}

// leastMDE keeps the users needed within what a count can hold.
const leastMDE = 0.0001

// readMDE gives nil for a blank. It refuses a bare 5, which could be 5% or 500%.
func readMDE(text string) (*float64, error) {
	if text = input.Normalize(text); text == "" {
		return nil, nil
	}
	lift, percent, ok := readPositive(strings.TrimPrefix(text, "+"))
	if percent {
		lift /= 100
	}
	if !ok || lift < leastMDE || lift >= 1 && !percent {
		return nil, fault.Invalid("mde", "write the lift with its sign, such as 5%%, or as a fraction, such as 0.05, from 0.01%% up; %.40q is neither", text)
	}
	return &lift, nil
}
