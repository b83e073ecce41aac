// Package report owns what a team keeps of its questions: saved reports,
// dashboards of them, links that show either without a login, schedules
// that freeze a report's answer, and the annotations on charts.
package report

import (
	"strings"
	"time"

	"rollcall/service"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/revision"
	"rollcall/service/internal/schedule"
	"rollcall/service/internal/secret"
	"rollcall/service/message"
)

// Reports is the reports, dashboards and links of one store. It is safe for concurrent use.
type Reports struct {
	service     *service.Service
	home        document.Home
	prefix      string
	reports     document.Folder[Report]
	dashboards  document.Folder[Dashboard]
	links       document.Folder[storedLink]
	annotations document.Folder[Annotation]
	gate        *secret.Gate
	shown       *shownCache
	followers   //nolint:unused // see its type
}

const (
	maxReports    = 5_000
	maxDashboards = 500
	maxLinks      = 10_000
	maxTitleBytes = 200
)

// New returns the reports of a service's store.
func New(svc *service.Service) *Reports {
	home := svc.Home()
	prefix := home.Store.Prefix()
	return &Reports{
		service: svc, home: home, prefix: prefix, gate: secret.NewGate(home.Now), shown: newShownCache(),
		reports:     document.Folder[Report]{Home: home, Key: keyspace.Reports.Key(prefix), What: message.Sense("documents", "reports"), Limit: maxReports},
		dashboards:  document.Folder[Dashboard]{Home: home, Key: keyspace.Dashboards.Key(prefix), What: message.Sense("documents", "dashboards"), Limit: maxDashboards},
		links:       document.Folder[storedLink]{Home: home, Key: keyspace.Links.Key(prefix), What: message.Sense("documents", "links"), Limit: maxLinks},
		annotations: document.Folder[Annotation]{Home: home, Key: keyspace.Annotations.Key(prefix), What: message.Sense("documents", "annotations"), Limit: maxAnnotations},
	}
}

func (r *Reports) now() time.Time { return r.home.Now().UTC().Truncate(time.Second) }

// Heading is what people read of a report or a dashboard.
type Heading struct {
	Title       string `json:"title" form:"title"`
	Description string `json:"description" form:"description"`
}

func (h *Heading) tidy() error {
	h.Title, h.Description = strings.TrimSpace(h.Title), strings.Join(strings.Fields(h.Description), " ")
	if err := plain.Check("title", message.Sense("kind of text", "title"), h.Title, maxTitleBytes); err != nil {
		return err
	}
	return plain.CheckDescription(h.Description)
}

// Revision says who last saved something, and when.
type Revision = revision.Revision

// Schedule is the times at which a report's answer is frozen, in the store's time zone.
type Schedule = schedule.Schedule
