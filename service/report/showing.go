package report

import (
	"context"
	"crypto/subtle"
	"fmt"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"

	"rollcall/internal/cache"
	"rollcall/service/fault"
	"rollcall/service/internal/document"
)

// Showing is a report or a dashboard with its answers. Visitors share it, so it must not be changed.
// The notes and failures of its answers may have names that the reports do not, and are not for visitors.
type Showing struct {
	Heading
	Kind   Kind `json:"kind"`
	Frozen bool `json:"frozen"`
	// Tiles has just one for a report.
	Tiles []ShownTile `json:"tiles"`
	// Annotations is empty unless a link says to show them. A visitor may see only those on the days of a chart.
	Annotations []ShownAnnotation `json:"annotations,omitempty"`
}

// ShownTile is one answer of a Showing.
type ShownTile struct {
	Answer Answer `json:"answer"`
	Wide   bool   `json:"wide"`
	// Place counts the tiles before this one, with those of deleted reports. The address of a download is made from it,
	// so that deleting a report does not give its address to another.
	Place int `json:"place"`
}

func (s *Showing) reportIDs() []string {
	ids := make([]string, len(s.Tiles))
	for i, tile := range s.Tiles {
		ids[i] = tile.Answer.Report.ID
	}
	return ids
}

// Show answers a report, or every report of a dashboard.
func (r *Reports) Show(ctx context.Context, subject Subject) (*Showing, error) {
	showing, err := r.outline(ctx, subject)
	if err == nil {
		r.fill(ctx, showing)
	}
	return showing, err
}

// Heading returns the title and the description of a report or a dashboard.
func (r *Reports) Heading(ctx context.Context, subject Subject) (Heading, error) {
	showing, err := r.outline(ctx, subject)
	if err != nil {
		return Heading{}, err
	}
	return showing.Heading, nil
}

// outline is a showing whose answers have only their reports.
func (r *Reports) outline(ctx context.Context, subject Subject) (*Showing, error) {
	if subject.Kind == ReportKind {
		report, err := r.Get(ctx, subject.ID)
		return &Showing{Heading: report.Heading, Kind: ReportKind, Tiles: []ShownTile{{Answer: Answer{Report: report}, Wide: true}}}, err
	}
	if subject.Kind != DashboardKind {
		return nil, fault.Invalid("kind", "a link shows a report or a dashboard, not %.20q", subject.Kind)
	}
	dashboard, tiles, err := r.loadDashboard(ctx, subject.ID)
	return &Showing{Heading: dashboard.Heading, Kind: DashboardKind, Tiles: tiles}, err
}

// fill asks one question at a time, since each uses every processor.
func (r *Reports) fill(ctx context.Context, showing *Showing) {
	for i, tile := range showing.Tiles {
		showing.Tiles[i].Answer = r.Answer(ctx, tile.Answer.Report)
	}
}

// Open returns what a link shows. For one with a password, pass is what Unlock gave;
// without one that is right and has not run out, the error has the code fault.Unauthorized.
func (r *Reports) Open(ctx context.Context, token, pass string) (*Showing, error) {
	link, err := r.find(ctx, token)
	if err != nil {
		return nil, err
	}
	if link.Protected && !link.admits(pass, r.now()) {
		return nil, fault.New(fault.Unauthorized, "this link needs its password")
	}
	key := fmt.Sprint(link.Subject, link.Annotations)
	if link.Frozen {
		key = link.ID + strings.Join(link.Reports, "") // so that every server drops a deleted report at once
	}
	return r.shown.get(ctx, key, r.home.Now, func(ctx context.Context) (*Showing, error) { return r.showLink(ctx, link.Link) })
}

func (r *Reports) showLink(ctx context.Context, link Link) (*Showing, error) {
	if link.Frozen {
		showing, err := r.frozenShowing(ctx, link.ID)
		if err != nil {
			return nil, err
		}
		return showing, r.dropDeletedAnnotations(ctx, showing)
	}
	showing, err := r.Show(ctx, link.Subject)
	if err == nil && link.Annotations {
		err = r.annotate(ctx, showing)
	}
	return showing, err
}

// find reads the link for every visit, so that revoking it takes effect at once. Visitors who come together share the read.
func (r *Reports) find(ctx context.Context, token string) (*storedLink, error) {
	id := token[:min(len(token), document.IDLength)]
	link, err := shared(ctx, &r.shown.finding, id, func(ctx context.Context) (*storedLink, error) { return r.links.Get(ctx, id) })
	if err == nil && (link == nil || subtle.ConstantTimeCompare([]byte(link.Token), []byte(token)) != 1 || link.expired(r.now())) {
		return nil, errNoLink
	}
	return link, err
}

// A showing is kept for twenty times as long as it took to make, within bounds, so
// that however popular a link is, it works Redis for a twentieth of the time.
const (
	restFactor   = 20
	leastRest    = 2 * time.Second
	longestRest  = 10 * time.Minute
	longestWork  = 5 * time.Minute
	keptShowings = 200
)

type shownCache struct {
	kept             cache.Cache[string, keptShowing]
	finding, showing singleflight.Group
}

type keptShowing struct {
	showing *Showing
	err     error
	until   time.Time
}

func newShownCache() *shownCache {
	return &shownCache{kept: otter.Must(&otter.Options[string, keptShowing]{MaximumSize: keptShowings})}
}

// clear lets this process show an edit at once.
func (c *shownCache) clear() { c.kept.InvalidateAll() }

func (c *shownCache) get(ctx context.Context, key string, now func() time.Time, work func(context.Context) (*Showing, error)) (*Showing, error) {
	return shared(ctx, &c.showing, key, func(ctx context.Context) (*Showing, error) {
		kept, ok := c.kept.GetIfPresent(key)
		if !ok || !now().Before(kept.until) {
			began := time.Now()
			kept.showing, kept.err = work(ctx)
			kept.until = now().Add(min(max(leastRest, restFactor*time.Since(began)), longestRest))
			c.kept.Set(key, kept)
		}
		return kept.showing, kept.err
	})
}

// shared does work once for all who ask meanwhile. It goes on if the first of them leaves.
func shared[T any](ctx context.Context, group *singleflight.Group, key string, work func(context.Context) (*T, error)) (*T, error) {
	done := group.DoChan(key, func() (any, error) {
		detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestWork)
		defer cancel()
		return work(detached)
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-done:
		return result.Val.(*T), result.Err
	}
}
