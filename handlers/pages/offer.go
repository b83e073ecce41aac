package pages

import (
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/internal/likely"
	"rollcall/internal/starter"
	"rollcall/service/account"
	"rollcall/service/intake"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// FirstOffer is Offer for the overview, which is left in peace once there is any dashboard.
func (s *Site) FirstOffer(c echo.Context) (*layout.Offer, error) {
	return s.offerUnless(c, func(report.Dashboard) bool { return true })
}

// Offer describes the starter dashboard that the store's data supports. It is nil if there is no data, if that dashboard
// exists, if the team has made one of its own, or if the reader may not save.
func (s *Site) Offer(c echo.Context) (*layout.Offer, error) {
	return s.offerUnless(c, func(d report.Dashboard) bool { return !starter.Made(d.ID) })
}

func (s *Site) offerUnless(c echo.Context, enough func(report.Dashboard) bool) (*layout.Offer, error) {
	if !handlers.Actor(c).Role.May(account.Edit) {
		return nil, nil
	}
	ctx := c.Request().Context()
	dashboards, err := s.Reports.Dashboards(ctx)
	if err != nil || slices.ContainsFunc(dashboards, enough) {
		return nil, err
	}
	plan, err := starter.Propose(ctx, s.Service)
	if err != nil || plan == nil || slices.ContainsFunc(dashboards, func(d report.Dashboard) bool { return d.ID == plan.ID() }) {
		return nil, nil //nolint:nilerr // a plan reads the source, and pages must open while that is down
	}
	offer := &layout.Offer{Caveat: plan.Caveat()}
	for _, tile := range plan.Tiles() {
		offer.Reports = append(offer.Reports, tile.Title)
	}
	if plan.HasRevenue() {
		return offer, nil
	}
	fields, err := s.Intake.SeenFields(ctx)
	offer.UnkeptEvent, offer.UnkeptAmount = unkeptRevenue(fields)
	return offer, err
}

// unkeptRevenue finds a number that an SDK sends, and that reads as revenue. A purchase's comes first.
func unkeptRevenue(fields []intake.SeenField) (event, amount string) {
	numbers := map[string][]string{}
	for _, field := range fields {
		if field.Numeric && field.Event != "" {
			numbers[field.Event] = append(numbers[field.Event], field.Name)
		}
	}
	for _, field := range fields {
		if at := likely.Revenue(field.Event, numbers[field.Event]); at >= 0 && (event == "" || likely.Purchase.MatchString(field.Event)) {
			event, amount = field.Event, numbers[field.Event][at]
		}
	}
	return event, amount
}
