package act

import (
	"context"

	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/report"
)

// Annotate saves an annotation as [report.Reports.Annotate] does. A repeat adds no line to the log. It needs [account.Edit].
func (a *Acts) Annotate(ctx context.Context, by account.Actor, typed report.Annotating) (saved report.Annotation, added bool, err error) {
	if err := by.Need(account.Edit); err != nil {
		return saved, false, err
	}
	if saved, added, err = a.reports.Annotate(ctx, by.String(), typed); !added {
		return saved, false, err
	}
	return saved, true, a.logChange(ctx, by, account.Changed, message.New("annotations: added %q on %s", saved.Text, saved.Days().String()))
}

// UpdateAnnotation replaces an annotation, unless it has been saved since the given version. It needs [account.Edit].
func (a *Acts) UpdateAnnotation(ctx context.Context, by account.Actor, id string, version int, typed report.Annotating) (report.Annotation, error) {
	if err := by.Need(account.Edit); err != nil {
		return report.Annotation{}, err
	}
	saved, err := a.reports.UpdateAnnotation(ctx, by.String(), id, version, typed)
	if err != nil {
		return report.Annotation{}, err
	}
	return saved, a.logChange(ctx, by, account.Changed, message.New("annotations: made one read %q on %s", saved.Text, saved.Days().String()))
}

// DeleteAnnotation deletes an annotation, and returns what it was. It needs [account.Edit].
func (a *Acts) DeleteAnnotation(ctx context.Context, by account.Actor, id string) (report.Annotation, error) {
	if err := by.Need(account.Edit); err != nil {
		return report.Annotation{}, err
	}
	deleted, err := a.reports.DeleteAnnotation(ctx, id)
	if err != nil {
		return report.Annotation{}, err
	}
	return deleted, a.logChange(ctx, by, account.Deleted, message.New("the annotation %q on %s", deleted.Text, deleted.Days().String()))
}
