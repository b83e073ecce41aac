package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"rollcall/internal/dates"
	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/revision"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Every page with a chart reads all the annotations, which these limits keep cheap.
const (
	maxAnnotations     = 2_000
	maxAnnotationBytes = 200
)

// Annotating is what is typed of an annotation. Its days are spelled as a question's are, and may lie ahead.
type Annotating struct {
	// Day is its first day. A week, a month or a range stands for all its days, unless LastDay is given.
	Day     string `json:"day" form:"day"`
	LastDay string `json:"last_day,omitempty" form:"last_day"`
	Text    string `json:"text" form:"text"`
}

// Annotation is a note, such as of a release or a holiday, on every chart that has one of its days.
type Annotation struct {
	ID      string     `json:"id"`
	Day     period.Day `json:"day"`
	LastDay period.Day `json:"last_day"`
	Text    string     `json:"text"`
	Revision
}

// Days is the days that it is about.
func (a Annotation) Days() period.Range { return period.Range{From: a.Day, To: a.LastDay} }

// Typed is what would be typed to save it as it is.
func (a Annotation) Typed() Annotating {
	typed := Annotating{Day: a.Day.String(), Text: a.Text}
	if a.LastDay != a.Day {
		typed.LastDay = a.LastDay.String()
	}
	return typed
}

// repeats reports whether two annotations count as the same one.
func (a Annotation) repeats(other Annotation) bool { return a.Day == other.Day && a.Text == other.Text }

var errNoAnnotation = fault.New(fault.NotFound, "there is no such annotation; it may have been deleted")

func errRepeated(old Annotation) error {
	return fault.InField("text", fault.New(fault.Conflict, "there is already an annotation with this text for %s; edit that one", dates.Days(old.Days())))
}

func (r *Reports) readAnnotating(ctx context.Context, typed Annotating) (a Annotation, err error) {
	if input.Normalize(typed.Day) == "" {
		return a, fault.Invalid("day", "an annotation needs a day, such as 2026-12-01 or today")
	}
	now, err := r.service.Now(ctx)
	if err != nil {
		return a, err
	}
	days, err := readDays("day", typed.Day, period.DayOf(now), period.Range{})
	if err != nil {
		return a, err
	}
	last, err := readDays("last_day", typed.LastDay, period.DayOf(now), days)
	if err != nil {
		return a, err
	}
	if a = (Annotation{Day: days.From, LastDay: last.To, Text: plain.Trim(typed.Text)}); a.Day > a.LastDay {
		return a, fault.Invalid("last_day", "the range begins on %s, after it ends on %s", a.Day, a.LastDay)
	}
	return a, plain.Check("text", message.Sense("kind of text", "annotation"), a.Text, maxAnnotationBytes)
}

// readDays reads a field that holds a period. A blank one gives usual.
func readDays(field, text string, today period.Day, usual period.Range) (period.Range, error) {
	if text = input.Normalize(text); text == "" {
		return usual, nil
	}
	days, err := period.Parse(text, today)
	if err != nil {
		return days, fault.InField(field, err)
	}
	return days, nil
}

// Annotate saves an annotation. If one has its first day and text already, that one is returned and added is false;
// it is an error only if another last day was asked for. The first annotation raises a store of format 1.
func (r *Reports) Annotate(ctx context.Context, author string, typed Annotating) (saved Annotation, added bool, err error) {
	a, err := r.readAnnotating(ctx, typed)
	if err != nil {
		return Annotation{}, false, err
	}
	old, err := r.repeatedBy(ctx, a)
	if err == nil && old == nil {
		a.Revision = revision.First(author, r.now())
		old, err = r.addAnnotation(ctx, &a)
	}
	switch {
	case err != nil:
		return Annotation{}, false, err
	case old == nil:
		return a, true, nil
	case a.LastDay != a.Day && a.LastDay != old.LastDay:
		return Annotation{}, false, errRepeated(*old)
	}
	return *old, false, nil
}

// repeatedBy finds the other annotation that a would repeat, if any.
func (r *Reports) repeatedBy(ctx context.Context, a Annotation) (*Annotation, error) {
	all, _, err := r.readAnnotations(ctx)
	if i := slices.IndexFunc(all, func(other Annotation) bool { return other.ID != a.ID && a.repeats(other) }); i >= 0 {
		return &all[i], nil
	}
	return nil, err
}

var errIDTaken = errors.New("the id is taken")

// addAnnotation stores a, unless another writer has just stored the same, which it then returns. The id is a digest of
// the day and the text, so that such writers meet. An annotation that was edited keeps its id, so the next digest is tried.
func (r *Reports) addAnnotation(ctx context.Context, a *Annotation) (same *Annotation, err error) {
	if _, err := r.home.Store.Raise(ctx); err != nil {
		return nil, err
	}
	defer r.shown.clear()
	for try := 0; ; try++ {
		digest := sha256.Sum256(fmt.Appendf(nil, "%d %s %s", try, a.Day, a.Text))
		a.ID = hex.EncodeToString(digest[:])[:document.IDLength]
		err := r.annotations.Change(ctx, a.ID, func(old *Annotation) (*Annotation, error) {
			if same = old; old != nil {
				return nil, errIDTaken
			}
			return a, nil
		})
		if !errors.Is(err, errIDTaken) {
			return nil, err
		} else if a.repeats(*same) {
			return same, nil
		}
	}
}

// Annotation returns the annotation that has an id.
func (r *Reports) Annotation(ctx context.Context, id string) (Annotation, error) {
	a, err := r.annotations.Get(ctx, id)
	if err != nil || a == nil {
		return Annotation{}, cmp.Or[error](err, errNoAnnotation)
	}
	return *a, nil
}

// UpdateAnnotation replaces an annotation, unless it has been saved since the given version.
func (r *Reports) UpdateAnnotation(ctx context.Context, editor, id string, version int, typed Annotating) (updated Annotation, err error) {
	defer r.shown.clear()
	err = r.annotations.Change(ctx, id, func(old *Annotation) (_ *Annotation, err error) {
		if old == nil {
			return nil, errNoAnnotation
		}
		if updated, err = r.readAnnotating(ctx, typed); err != nil {
			return nil, err
		}
		updated.ID = id
		if updated.Revision, err = revision.Next(old.Revision, version, editor, r.now()); err != nil {
			return nil, err
		}
		other, err := r.repeatedBy(ctx, updated)
		if other != nil {
			return nil, errRepeated(*other)
		}
		return &updated, err
	})
	return updated, err
}

// DeleteAnnotation takes an annotation off every chart, also those of frozen links, and returns what it was.
func (r *Reports) DeleteAnnotation(ctx context.Context, id string) (deleted Annotation, err error) {
	defer r.shown.clear()
	err = r.annotations.Change(ctx, id, func(old *Annotation) (*Annotation, error) {
		if old == nil {
			return nil, errNoAnnotation
		}
		deleted = *old
		return nil, nil
	})
	return deleted, err
}
