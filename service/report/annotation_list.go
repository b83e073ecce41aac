package report

import (
	"cmp"
	"context"
	"slices"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/admin"
	"rollcall/service/internal/document"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// AnnotationRange chooses the annotations that have a day in a range. An end that is left blank is open.
type AnnotationRange struct {
	From string `form:"from,omitempty"`
	To   string `form:"to,omitempty"`
}

// AnnotationList is annotations in the order of their days.
type AnnotationList struct {
	Annotations []Annotation `json:"annotations"`
}

// Table is the annotations as rows.
func (l AnnotationList) Table() table.Table {
	t := table.Headed("id", "day", "last_day", "text", "author")
	for _, a := range l.Annotations {
		t.Add(table.Text(a.ID), table.Text(a.Day.String()), table.Text(a.LastDay.String()), table.Text(a.Text), table.Text(a.Author))
	}
	return t
}

// Annotations lists those of a range, or all for the zero AnnotationRange.
func (r *Reports) Annotations(ctx context.Context, within AnnotationRange) (AnnotationList, error) {
	days, err := r.readRange(ctx, within)
	if err != nil {
		return AnnotationList{}, err
	}
	all, _, err := r.readAnnotations(ctx)
	return AnnotationList{slices.DeleteFunc(all, func(a Annotation) bool { return !a.Days().Overlaps(days) })}, err
}

func (r *Reports) readRange(ctx context.Context, within AnnotationRange) (period.Range, error) {
	days := period.Calendar()
	if within == (AnnotationRange{}) {
		return days, nil
	}
	now, err := r.service.Now(ctx)
	if err != nil {
		return days, err
	}
	ends, err := dates.ReadEnds(input.Normalize(within.From), input.Normalize(within.To), now.Location())
	if err != nil {
		return days, err
	}
	first, err := readDays("from", ends.From, period.DayOf(now), days)
	if err != nil {
		return days, err
	}
	last, err := readDays("to", ends.To, period.DayOf(now), days)
	if days = (period.Range{From: first.From, To: last.To}); err == nil && days.From > days.To {
		err = fault.Invalid("from", "the range begins on %s, after it ends on %s", days.From, days.To)
	}
	return days, err
}

// readAnnotations only counts those that are damaged, so that one does not take the others off every chart.
func (r *Reports) readAnnotations(ctx context.Context) (all []Annotation, damaged int, err error) {
	texts, err := r.home.Redis.HVals(ctx, r.annotations.Key).Result()
	all = make([]Annotation, 0, len(texts))
	for _, text := range texts {
		if a, err := document.Decode[Annotation](r.annotations.Key, text); err == nil {
			all = append(all, a)
		}
	}
	slices.SortFunc(all, func(a, b Annotation) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.LastDay, b.LastDay), cmp.Compare(a.Text, b.Text))
	})
	return all, len(texts) - len(all), r.home.Redis.Explain(err)
}

// Check adds to the result of [service.Service.Check] the annotations that cannot be read.
func (r *Reports) Check(ctx context.Context, result *service.CheckResult) error {
	_, damaged, err := r.readAnnotations(ctx)
	if damaged > 0 {
		admin.AddProblem(result, message.New("annotations in the key %s are damaged, and no chart shows them", r.annotations.Key), damaged)
	}
	return err
}

// ShownAnnotation is what a link's visitor may know of an annotation.
type ShownAnnotation struct {
	ID   string       `json:"id"`
	Days period.Range `json:"days"`
	Text string       `json:"text"`
}

// annotate gives a showing the annotations as they are now.
func (r *Reports) annotate(ctx context.Context, showing *Showing) error {
	all, _, err := r.readAnnotations(ctx)
	for _, a := range all {
		showing.Annotations = append(showing.Annotations, ShownAnnotation{a.ID, a.Days(), a.Text})
	}
	return err
}

// dropDeletedAnnotations leaves a frozen showing only those that still exist.
func (r *Reports) dropDeletedAnnotations(ctx context.Context, showing *Showing) error {
	if len(showing.Annotations) == 0 {
		return nil
	}
	ids, err := r.home.Redis.HKeys(ctx, r.annotations.Key).Result()
	slices.Sort(ids)
	showing.Annotations = slices.DeleteFunc(showing.Annotations, func(a ShownAnnotation) bool {
		_, found := slices.BinarySearch(ids, a.ID)
		return !found
	})
	return r.home.Redis.Explain(err)
}
