package report

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/revision"
)

// Layout is what is typed of a dashboard.
type Layout struct {
	Heading
	Tiles []Tile `json:"tiles" form:"tiles"`
}

// Tile is a report's place on a dashboard.
type Tile struct {
	Report string `json:"report" form:"report"`
	// Wide has it take a whole row.
	Wide bool `json:"wide" form:"wide"`
}

// Dashboard is saved reports on one page.
type Dashboard struct {
	ID string `json:"id"`
	Layout
	Revision
}

// MaxTiles is the most reports on one dashboard.
const MaxTiles = 24

var errNoDashboard = fault.New(fault.NotFound, "there is no such dashboard; it may have been deleted")

func (l *Layout) tidyLayout() error {
	if len(l.Tiles) > MaxTiles {
		return fault.New(fault.OverLimit, "a dashboard holds up to %d reports; start another", MaxTiles)
	}
	return l.tidy()
}

func (r *Reports) checkLayout(ctx context.Context, layout *Layout) error {
	if err := layout.tidyLayout(); err != nil {
		return err
	}
	layout.Tiles = append([]Tile{}, layout.Tiles...)
	for _, tile := range layout.Tiles {
		if _, err := r.Get(ctx, tile.Report); errors.Is(err, errNoReport) {
			return fault.Invalid("tiles", "there is no report %.40q; it may have been deleted", tile.Report)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// CreateDashboard saves a new dashboard.
func (r *Reports) CreateDashboard(ctx context.Context, author string, layout Layout) (Dashboard, error) {
	if err := r.checkLayout(ctx, &layout); err != nil {
		return Dashboard{}, err
	}
	dashboard := Dashboard{document.NewID(), layout, revision.First(author, r.now())}
	return dashboard, r.dashboards.Add(ctx, dashboard.ID, dashboard)
}

// UpdateDashboard replaces the layout of a dashboard, unless it has been saved since the given version.
func (r *Reports) UpdateDashboard(ctx context.Context, editor, id string, version int, layout Layout) (Dashboard, error) {
	if err := r.checkLayout(ctx, &layout); err != nil {
		return Dashboard{}, err
	}
	defer r.shown.clear()
	updated := Dashboard{ID: id, Layout: layout}
	err := r.dashboards.Change(ctx, id, func(old *Dashboard) (_ *Dashboard, err error) {
		if old == nil {
			return nil, errNoDashboard
		}
		updated.Revision, err = revision.Next(old.Revision, version, editor, r.now())
		return &updated, err
	})
	return updated, err
}

// Dashboard returns a dashboard and the report of each of its tiles. Those of deleted reports are left out.
func (r *Reports) Dashboard(ctx context.Context, id string) (Dashboard, []Report, error) {
	dashboard, tiles, err := r.loadDashboard(ctx, id)
	reports := make([]Report, len(tiles))
	for i, tile := range tiles {
		reports[i] = tile.Answer.Report
	}
	return dashboard, reports, err
}

// loadDashboard is Dashboard, with each report in a tile that is still to be answered.
func (r *Reports) loadDashboard(ctx context.Context, id string) (Dashboard, []ShownTile, error) {
	stored, err := r.dashboards.Get(ctx, id)
	if stored == nil || err != nil {
		return Dashboard{}, nil, cmp.Or(err, error(errNoDashboard))
	}
	var shown []ShownTile
	dashboard := *stored
	dashboard.Tiles = []Tile{}
	for place, tile := range stored.Tiles {
		report, err := r.reports.Get(ctx, tile.Report)
		if err != nil {
			return Dashboard{}, nil, err
		}
		if report != nil {
			dashboard.Tiles, shown = append(dashboard.Tiles, tile), append(shown, ShownTile{Answer{Report: *report}, tile.Wide, place})
		}
	}
	return dashboard, shown, nil
}

// Dashboards lists the dashboards, sorted by title. Their tiles may name reports that have been deleted.
func (r *Reports) Dashboards(ctx context.Context) ([]Dashboard, error) {
	dashboards, err := r.dashboards.All(ctx)
	slices.SortFunc(dashboards, func(a, b Dashboard) int { return cmp.Or(cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID)) })
	return dashboards, err
}

// DeleteDashboard removes a dashboard with its links. Its reports stay.
func (r *Reports) DeleteDashboard(ctx context.Context, id string) error {
	if err := r.revokeAll(ctx, Subject{DashboardKind, id}); err != nil {
		return err
	}
	return r.dashboards.Change(ctx, id, func(old *Dashboard) (*Dashboard, error) {
		if old == nil {
			return nil, errNoDashboard
		}
		return nil, nil
	})
}

// SetHomePage makes a dashboard everyone's home page. An empty id chooses none.
func (r *Reports) SetHomePage(ctx context.Context, id string) error {
	if id == "" {
		return r.home.Redis.Explain(r.home.Redis.Del(ctx, keyspace.HomePage.Key(r.prefix)).Err())
	}
	if _, _, err := r.Dashboard(ctx, id); err != nil {
		return err
	}
	return r.home.Redis.Explain(r.home.Redis.Set(ctx, keyspace.HomePage.Key(r.prefix), id, 0).Err())
}

// HomePage returns the id of the dashboard that is the home page, or "".
func (r *Reports) HomePage(ctx context.Context) (string, error) {
	id, err := r.home.Redis.Get(ctx, keyspace.HomePage.Key(r.prefix)).Result()
	if errors.Is(err, redis.Nil) {
		return "", nil
	} else if err != nil {
		return "", r.home.Redis.Explain(err)
	}
	if dashboard, err := r.dashboards.Get(ctx, id); dashboard == nil {
		return "", err
	}
	return id, nil
}
