package report

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/document"
	"rollcall/service/internal/revision"
)

// NewTile is a report that is still to be saved, and how it stands on its dashboard.
type NewTile struct {
	Definition
	Wide bool
}

// addWholeScript adds a dashboard and its new reports, unless a dashboard has its id or they would pass a limit.
//
// KEYS: the dashboards, the reports. ARGV: the limit of each, the dashboard's id and text, then those of each report.
// Reply: "done", "exists" or "full".
var addWholeScript = conn.NewScript(`
if redis.call('HEXISTS', KEYS[1], ARGV[3]) == 1 then return {'exists'} end
if redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[1]) or redis.call('HLEN', KEYS[2]) + (#ARGV - 4) / 2 > tonumber(ARGV[2]) then
	return {'full'}
end
if #ARGV > 4 then redis.call('HSET', KEYS[2], unpack(ARGV, 5)) end
redis.call('HSET', KEYS[1], ARGV[3], ARGV[4])
return {'done'}
`)

var plainID = regexp.MustCompile(`^[a-z0-9-]{0,40}$`)

// CreateDashboardWith saves a new dashboard together with its reports, or else nothing. A report that is already saved
// with the same heading and question is used again.
//
// An empty id stands for a random one. If a dashboard has the id already, that one is returned, and made is false.
func (r *Reports) CreateDashboardWith(ctx context.Context, author, id string, heading Heading, tiles []NewTile) (_ Dashboard, made bool, err error) {
	if !plainID.MatchString(id) {
		return Dashboard{}, false, fault.Invalid("id", "an id has up to 40 small letters, digits and hyphens")
	}
	dashboard := Dashboard{cmp.Or(id, document.NewID()), Layout{heading, make([]Tile, len(tiles))}, revision.First(author, r.now())}
	if err := dashboard.tidyLayout(); err != nil {
		return Dashboard{}, false, err
	}
	saved, err := r.reports.All(ctx)
	if err != nil {
		return Dashboard{}, false, err
	}
	var added []any
	for i, tile := range tiles {
		if err := r.check(ctx, &tile.Definition, Definition{}); err != nil {
			return Dashboard{}, false, err
		}
		report := Report{document.NewID(), tile.Definition, dashboard.Revision}
		if at := slices.IndexFunc(saved, func(other Report) bool { return other.Definition == tile.Definition }); at >= 0 {
			report = saved[at]
		} else {
			added = append(added, report.ID, document.Encode(report))
		}
		dashboard.Tiles[i] = Tile{report.ID, tile.Wide}
	}
	if err := r.home.Store.Stamp(ctx); err != nil {
		return Dashboard{}, false, err
	}
	call := &conn.Call{
		Script: addWholeScript, Keys: []string{r.dashboards.Key, r.reports.Key},
		Args: append([]any{maxDashboards, maxReports, dashboard.ID, document.Encode(dashboard)}, added...),
	}
	switch err := r.home.Redis.Run(ctx, call); {
	case err != nil:
		return Dashboard{}, false, err
	case call.Reply[0] == "full":
		return Dashboard{}, false, fault.New(fault.OverLimit, "there may be %d dashboards and %d reports; delete some first", maxDashboards, maxReports)
	case call.Reply[0] == "exists":
		dashboard, _, err = r.Dashboard(ctx, dashboard.ID)
		return dashboard, false, err
	}
	return dashboard, true, nil
}
