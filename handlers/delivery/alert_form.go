package delivery

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
	analysisview "rollcall/views/analysis"
	view "rollcall/views/delivery"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// EditAlert shows the form of a new alert or a saved one, as its URL fills it in, and tries its rule on the last 90 days.
func (h *Handlers) EditAlert(c echo.Context) error {
	params, err := handlers.Params(c)
	if err != nil {
		return err
	}
	page := new(view.AlertForm)
	if err := pages.BindQuery(c, &page.Rule); err != nil {
		return err
	} else if err := h.loadAlertForm(c, page, params); err != nil {
		return err
	}
	if page.Suggest(); len(page.Rule.Channels) == 0 && len(page.Channels.Offered) == 1 {
		page.Channels.Chosen = []string{page.Channels.Offered[0].ID}
	}
	return h.showAlertForm(c, page, nil)
}

// SaveAlert saves a new alert or changes a saved one.
func (h *Handlers) SaveAlert(c echo.Context) error {
	ctx, page := c.Request().Context(), new(view.AlertForm)
	if err := pages.BindForm(c, &page.Rule); err != nil {
		return err
	} else if err := h.loadAlertForm(c, page, maps.Clone(c.Request().PostForm)); err != nil {
		return err
	}
	page.Rule.Replaces, _ = strconv.Atoi(c.QueryParam(view.ReplacesParam))
	rule, err := page.Parse()
	if err != nil {
		return h.showAlertForm(c, page, err)
	}
	rule.Title = cmp.Or(strings.TrimSpace(rule.Title), ui.In(ctx, page.UsualTitle()))
	var alert delivery.Alert
	if page.Saved == nil {
		alert, err = h.Acts.CreateAlert(ctx, handlers.Actor(c), rule)
	} else {
		alert, err = h.Acts.UpdateAlert(ctx, handlers.Actor(c), page.Saved.ID, page.Rule.Seen(), rule)
	}
	if err != nil {
		return h.showAlertForm(c, page, err)
	}
	return h.RedirectWithNotice(c, paths.Alert(alert.ID), nil, message.Sense("a title", "Saved %s.", alert.Title))
}

// loadAlertForm gives a form, whose Rule has been bound to some fields, all that it needs to be read and drawn.
func (h *Handlers) loadAlertForm(c echo.Context, page *view.AlertForm, fields url.Values) (err error) {
	ctx := c.Request().Context()
	if analysisview.ReadMetricMenus(fields, "metric") {
		page.Rule.Metric = fields.Get("metric")
	}
	if id := c.Param("id"); id != "" {
		alert, err := h.Deliveries.Alert(ctx, id)
		if err != nil {
			return err
		}
		if page.Saved = &alert; page.Rule.Version == 0 && c.Request().Method != http.MethodPost {
			page.Rule = view.TypeRule(alert)
		}
	}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	if page.Feeds, err = h.Intake.Feeds(ctx); err != nil {
		return err
	}
	mentions := analysisview.MetricMentions(page.Rule.Metric)
	if where, mistake := query.Parse(page.Rule.Where); mistake == nil {
		mentions = append(mentions, where)
	}
	if err := h.FindNames(c, &page.Question, mentions); err != nil {
		return err
	}
	if page.Typed.Where = page.Rule.Where; page.Rule.HasLevel() {
		result, err := h.Service.Metric(service.WithoutWho(ctx), service.MetricRequest{Metric: page.Rule.Metric, Compare: "none"})
		if page.Share = err == nil && result.Form == service.ShareForm; fault.Passing(err) {
			return err // 20 could be saved where 20% was meant
		}
	}
	page.Channels, err = h.channelChoice(ctx, page.Rule.Channels, page.Path()+"?"+page.Rule.Params().Encode())
	return err
}

// showAlertForm tries the rule and renders the form, with the reason why it was refused unless that is nil.
func (h *Handlers) showAlertForm(c echo.Context, page *view.AlertForm, refusal error) error {
	if mistake := cmp.Or(refusal, h.tryRule(c.Request().Context(), page)); mistake != nil {
		return pages.RenderMistake(c, &page.Problem, page.Blame(mistake), view.EditAlert(page))
	}
	return pages.Render(c, http.StatusOK, view.EditAlert(page))
}

// tryRule finds out what a form's rule would do.
func (h *Handlers) tryRule(ctx context.Context, page *view.AlertForm) error {
	rule, err := page.Parse()
	switch {
	case err != nil:
	case rule.Redis.IsMemory():
		servers, err := h.Service.Pages().Servers(ctx, rule.Redis == delivery.SourceMemory)
		page.Blind = err == nil
		for _, s := range servers {
			page.Blind = page.Blind && (s.Max == nil || *s.Max == 0)
		}
		return err
	case rule.Redis == delivery.RedisArchive:
		attached, err := h.Service.Attachments(ctx)
		page.Blind = err == nil && !slices.ContainsFunc(attached, func(a service.Attachment) bool { return a.Archive })
		return err
	case rule.Metric != "":
		page.Backtest, err = h.Deliveries.Backtest(ctx, rule)
	}
	return err
}
