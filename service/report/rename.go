package report

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service/fault"
	"rollcall/service/internal/admin"
	"rollcall/service/internal/follow"
	"rollcall/service/internal/revision"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// RenameAudience gives a saved audience another name, also in the audiences, formulas and reports that use it. Each such
// report gets a new version, saved by the editor. Frozen answers stay as they were. If it is stopped part of the way,
// the audience has both names, and repeating it finishes it. Alerts and subscriptions follow too, if delivery.New has
// been given these Reports.
func (r *Reports) RenameAudience(ctx context.Context, editor, from, to string) error {
	return r.rename(ctx, store.Audience, editor, from, to)
}

// RenameFormula is RenameAudience for a saved formula.
func (r *Reports) RenameFormula(ctx context.Context, editor, from, to string) error {
	return r.rename(ctx, store.Formula, editor, from, to)
}

func (r *Reports) rename(ctx context.Context, kind store.Kind, editor, from, to string) error {
	to = strings.TrimSpace(to)
	return admin.Renaming{
		Kind: kind, From: from, To: to,
		CheckReports: func(ctx context.Context) error {
			if _, err := r.naming(ctx, from, to); err != nil {
				return err
			}
			return r.checkFollowers(ctx, from, to)
		},
		ChangeReports: func(ctx context.Context) error {
			if err := r.renameInReports(ctx, editor, from, to); err != nil {
				return err
			}
			return follow.Rename(ctx, r, editor, from, to)
		},
	}.Run(ctx, r.home)
}

// naming lists the ids of the reports that have a name in a query or a metric, or says why one of them cannot take the new name.
func (r *Reports) naming(ctx context.Context, from, to string) (ids []string, err error) {
	reports, err := r.reports.All(ctx)
	for _, report := range reports {
		if params, err := report.renamed(from, to); err != nil {
			return nil, err
		} else if params != report.Params {
			ids = append(ids, report.ID)
		}
	}
	return ids, err
}

func (r *Reports) renameInReports(ctx context.Context, editor, from, to string) error {
	ids, err := r.naming(ctx, from, to)
	if err != nil {
		return err
	}
	defer r.shown.clear()
	for _, id := range ids {
		// The report is read again, so that an edit which came between is kept.
		err := r.reports.Change(ctx, id, func(report *Report) (_ *Report, err error) {
			if report == nil {
				return nil, errNoReport
			}
			params, err := report.renamed(from, to)
			if err == nil && params != report.Params {
				report.Params = params
				report.Revision, err = revision.Next(report.Revision, report.Version, editor, r.now())
			}
			return report, err
		})
		if err != nil && !errors.Is(err, errNoReport) {
			return err
		}
	}
	return nil
}

// renamed is the definition's parameters with another name in each query and metric.
func (d Definition) renamed(from, to string) (string, error) {
	params, _ := url.ParseQuery(d.Params) // check encoded them
	encoded := d.Params
	renamed := slices.Concat(wording.QueryParams, wording.MetricParams)
	if params.Has("arm") { // the control is then a query too, and otherwise a value
		if renamed = append(renamed, "control"); params.Get("control") == from {
			params.Set("control", query.Quote(from)) // an arm's name needs no quotes
		}
	}
	for _, param := range renamed {
		rename := follow.RenameInQuery
		if slices.Contains(wording.MetricParams, param) {
			rename = follow.RenameInMetric
		}
		for i, text := range params[param] {
			var err error
			if params[param][i], err = rename(text, from, to); err != nil {
				return "", fault.InField("to", fault.New(fault.OverLimit, "the report %q cannot take that name: %w", d.Title, err))
			} else if params[param][i] != text {
				encoded = params.Encode()
			}
		}
	}
	if encoded != d.Params && len(encoded) > maxParamsBytes {
		return "", fault.InField("to", fault.New(fault.OverLimit,
			"the report %q cannot take that name: its parameters would have %d bytes, and the limit is %d", d.Title, len(encoded), maxParamsBytes))
	}
	return encoded, nil
}
