package report

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/secret"
	"rollcall/service/message"
)

// Kind says whether a link shows a report or a dashboard.
type Kind string

// The kinds.
const (
	ReportKind    Kind = "report"
	DashboardKind Kind = "dashboard"
)

var kindWords = message.Said{message.Sense("what a link shows", "report"), message.Sense("what a link shows", "dashboard")}

// Noun is the word for the kind.
func (k Kind) Noun() message.Message { return kindWords.Recall(string(k)) }

// Subject is what a link shows.
type Subject struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id"`
}

// Sharing is what is typed of a link.
type Sharing struct {
	// Frozen keeps the answer as it is now. Otherwise it is worked out for each visit.
	Frozen bool `json:"frozen,omitempty" form:"frozen"`
	// Expires is a lifetime such as 30d. Without one the link stays until it is revoked.
	Expires  string `json:"expires,omitempty" form:"expires"`
	Password string `json:"password,omitempty" form:"password"`
	// Annotations has its charts show the notes on their days. A frozen link keeps those that there are now.
	Annotations bool `json:"annotations,omitempty" form:"annotations"`
}

// Link shows a report or a dashboard to whoever has its token.
type Link struct {
	// ID names the link in lists and logs, and does not open it.
	ID      string  `json:"id"`
	Token   string  `json:"token"`
	Subject Subject `json:"subject"`
	// Title is the subject's present title.
	Title string `json:"title"`
	// FrozenTitle is the title that a frozen link shows, if the subject has been given another since.
	FrozenTitle string     `json:"frozen_title,omitempty"`
	Frozen      bool       `json:"frozen"`
	Protected   bool       `json:"protected"`
	Annotations bool       `json:"annotations"`
	Author      string     `json:"author"`
	Created     time.Time  `json:"created"`
	Expires     *time.Time `json:"expires"`
}

// storedLink has the title that the subject had when the link was made.
type storedLink struct {
	Link
	Hash string `json:"hash,omitempty"`
	// Reports is the ids of the reports in a frozen dashboard. It is nil if an older server made the link.
	Reports []string `json:"reports,omitzero"`
}

// retitled is a stored link under its subject's present title, unless that is not known.
func (l Link) retitled(title string) Link {
	if l.Frozen && title != "" && title != l.Title {
		l.FrozenTitle = l.Title
	}
	l.Title = cmp.Or(title, l.Title)
	return l
}

func (l Link) expired(now time.Time) bool { return l.Expires != nil && !now.Before(*l.Expires) }

// Share makes a link. A frozen one is refused if any of its reports cannot be answered.
func (r *Reports) Share(ctx context.Context, author string, subject Subject, sharing Sharing) (Link, error) {
	link := storedLink{Link: Link{
		ID: document.NewID(), Subject: subject, Frozen: sharing.Frozen, Protected: sharing.Password != "", Annotations: sharing.Annotations,
		Author: author, Created: r.now(),
	}}
	link.Token = link.ID + strings.ToLower(rand.Text())
	if strings.TrimSpace(sharing.Expires) != "" {
		life, err := lifetime.Parse("expires", sharing.Expires)
		if err != nil {
			return Link{}, err
		}
		if life > 0 {
			link.Expires = new(link.Created.Add(life))
		}
	}
	showing, err := r.outline(ctx, subject)
	if err != nil {
		return Link{}, err
	}
	if link.Title = showing.Title; link.Protected {
		if link.Hash, err = secret.Hash(sharing.Password); err != nil {
			return Link{}, err
		}
	}
	if link.Frozen && link.Annotations {
		if err := r.annotate(ctx, showing); err != nil {
			return Link{}, err
		}
	}
	if link.Frozen {
		if err := r.freezeLink(ctx, link.ID, showing); err != nil {
			return Link{}, err
		}
		if subject.Kind == DashboardKind {
			link.Reports = showing.reportIDs()
		}
	}
	if err := r.links.Add(ctx, link.ID, link); err != nil {
		if fault.From(err).Code.BadInput() {
			_ = r.home.Redis.Del(ctx, keyspace.FrozenAnswers.Key(r.prefix, link.ID)).Err() // at worst it takes memory
		}
		return Link{}, err
	}
	return link.Link, nil
}

// freezeLink gives the key no TTL, since a volatile eviction policy would pick it; upkeep drops expired links.
func (r *Reports) freezeLink(ctx context.Context, id string, showing *Showing) error {
	r.fill(service.WithoutWho(ctx), showing)
	for i, tile := range showing.Tiles {
		showing.Tiles[i].Place = i
		if failure := tile.Answer.Failure; failure != nil {
			return fault.New(failure.Code, "%q cannot be frozen: %w", tile.Answer.Report.Title, failure)
		}
	}
	text, err := freeze(showing.stored(), *showing)
	if err != nil {
		return err
	}
	return r.home.Redis.Explain(r.home.Redis.Set(ctx, keyspace.FrozenAnswers.Key(r.prefix, id), text, 0).Err())
}

// Links lists the links that have not expired, newest first: those of a subject, or all for the zero Subject.
func (r *Reports) Links(ctx context.Context, subject Subject) ([]Link, error) {
	stored, err := r.links.All(ctx)
	if err != nil {
		return nil, err
	}
	titles, err := r.titles(ctx, subject)
	links := []Link{}
	for _, link := range stored {
		if !link.expired(r.now()) && (subject == Subject{} || link.Subject == subject) {
			links = append(links, link.retitled(titles[link.Subject]))
		}
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
	return links, err
}

// titles has the title of a subject unless it has been deleted, or every title for the zero Subject.
func (r *Reports) titles(ctx context.Context, subject Subject) (map[Subject]string, error) {
	if subject != (Subject{}) {
		heading, err := r.Heading(ctx, subject)
		if err != nil && !fault.From(err).Code.BadInput() {
			return nil, err
		}
		return map[Subject]string{subject: heading.Title}, nil
	}
	reports, err := r.reports.All(ctx)
	if err != nil {
		return nil, err
	}
	dashboards, err := r.dashboards.All(ctx)
	titles := map[Subject]string{}
	for _, report := range reports {
		titles[Subject{ReportKind, report.ID}] = report.Title
	}
	for _, dashboard := range dashboards {
		titles[Subject{DashboardKind, dashboard.ID}] = dashboard.Title
	}
	return titles, err
}

var errNoLink = fault.New(fault.NotFound, "this link does not open anything; it may have expired or been revoked")

// Revoke ends a link at once, on every server, and returns what it was.
func (r *Reports) Revoke(ctx context.Context, id string) (Link, error) {
	var revoked Link
	err := r.links.Change(ctx, id, func(old *storedLink) (*storedLink, error) {
		if old == nil {
			return nil, errNoLink
		}
		revoked = old.Link
		return nil, r.home.Redis.Explain(r.home.Redis.Del(ctx, keyspace.FrozenAnswers.Key(r.prefix, id)).Err())
	})
	if err != nil {
		return Link{}, err
	}
	titles, _ := r.titles(ctx, revoked.Subject) // the link is gone either way, and has a title of its own
	return revoked.retitled(titles[revoked.Subject]), nil
}

func (r *Reports) revokeAll(ctx context.Context, subject Subject) error {
	return r.revokeWhere(ctx, func(link Link) bool { return link.Subject == subject })
}

func (r *Reports) revokeWhere(ctx context.Context, doomed func(Link) bool) error {
	links, err := r.links.All(ctx)
	for _, link := range links {
		if !doomed(link.Link) {
			continue
		}
		if _, err := r.Revoke(ctx, link.ID); err != nil && fault.From(err).Code != fault.NotFound {
			return err
		}
	}
	return err
}
