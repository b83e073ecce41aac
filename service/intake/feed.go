package intake

import (
	"cmp"
	"context"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/revision"
	"rollcall/service/message"
	"rollcall/service/report"
)

const (
	maxFeeds         = 100
	maxFeedNameBytes = 100
)

// Feed is a topic or a table whose rows are taken as they arrive. It has no credentials.
type Feed struct {
	// ID is random, so a feed that is removed and added again starts afresh.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Address is the URL without its user, password and options.
	Address string `json:"address"`
	FeedTable
	FeedColumns
	Paused bool      `json:"paused"`
	Added  time.Time `json:"added"`
	report.Revision
}

// FeedTable says which rows of a database are read. It is zero for a topic.
type FeedTable struct {
	Query  string `json:"query,omitempty" form:"query" placeholder:"SQL" help:"For a database: the SELECT that gives the rows."`
	Cursor string `json:"cursor,omitempty" form:"cursor" placeholder:"COL" help:"For a database: a column that rises as rows are added, such as an id or a time."`
	Key    string `json:"key,omitempty" form:"key" placeholder:"COL" help:"For a database: a column that tells each row from all others."`
	Late   string `json:"late,omitempty" form:"late" placeholder:"DURATION" help:"For a database: how long a row may take to commit, such as 5m."`
}

// FeedSetup is what an admin types of a feed.
type FeedSetup struct {
	Name string `json:"name,omitempty" form:"name"`
	URL  string `json:"url,omitempty" form:"url"`
	// Password takes the place of the one in the URL, and needs no percent-encoding.
	Password string `json:"password,omitempty" form:"password"`
	FeedTable
	FeedColumns
}

// NewFeed is a feed that has just been added.
type NewFeed struct {
	Feed
	// Warning is set if the feed could use none of the rows that it tried.
	Warning string `json:"warning,omitempty" said:""`

	words message.Message
}

// MessageOf gives Warning as a value. It implements message.Recaller.
func (f NewFeed) MessageOf(string) message.Message { return f.words }

type storedFeed struct {
	Feed
	URL string `json:"url"`
}

func (in *Intake) feeds() document.Folder[storedFeed] {
	return document.Folder[storedFeed]{Home: in.home, Key: keyspace.Feeds.Key(in.home.Store.Prefix()), What: message.Sense("documents", "feeds"), Limit: maxFeeds}
}

var errNoFeed = fault.New(fault.NotFound, "there is no such feed; it may have been removed")

// draft is the feed that a setup describes.
func (s FeedSetup) draft() storedFeed {
	return storedFeed{Feed{ID: document.NewID(), Name: strings.TrimSpace(s.Name), FeedTable: s.FeedTable, FeedColumns: s.FeedColumns}, s.address("")}
}

// address is the setup's URL, or else the old one, with the setup's Password if it has one.
func (s FeedSetup) address(old string) string {
	address := cmp.Or(strings.TrimSpace(s.URL), old)
	scheme, rest, found := strings.Cut(address, "://")
	if s.Password == "" || !found {
		return address
	}
	at := strings.LastIndex(rest[:strings.IndexAny(rest+"/", "/?#")], "@")
	user, _, _ := strings.Cut(rest[:max(at, 0)], ":")
	return scheme + "://" + user + url.UserPassword("", s.Password).String() + "@" + rest[at+1:]
}

// IsTopic reports whether the URL is Kafka's. Any other feed needs a FeedTable.
func (s FeedSetup) IsTopic() bool { return schemeOf(s.URL) == "kafka" }

// AddFeed saves a new feed, if its source can be read. It raises a store of format 1.
func (in *Intake) AddFeed(ctx context.Context, author string, setup FeedSetup) (NewFeed, error) {
	f := setup.draft()
	if strings.Contains(f.Name, "://") { // it would be shown, with its password
		return NewFeed{}, fault.Invalid("name", "the name looks like a URL; give a name first, and then the URL")
	}
	if err := plain.Check("name", message.Sense("kind of text", "name"), f.Name, maxFeedNameBytes); err != nil {
		return NewFeed{}, err
	}
	if err := in.checkFeedNameFree(ctx, f.Name); err != nil {
		return NewFeed{}, err
	}
	preview, err := in.preview(ctx, f)
	if err != nil {
		return NewFeed{}, err
	}
	if _, err := in.home.Store.Raise(ctx); err != nil {
		return NewFeed{}, err
	}
	f.Address, f.Added = preview.Address, in.home.Now().UTC().Truncate(time.Second)
	f.Revision = revision.First(author, f.Added)
	warning := preview.warning()
	// Two feeds of one name would be the same request made twice, and would double every sum.
	return NewFeed{f.Feed, warning.String(), warning}, in.home.Redis.AwaitLock(ctx, in.home.Store.LockKey("feeds"), func(ctx context.Context) error {
		if err := in.checkFeedNameFree(ctx, f.Name); err != nil {
			return err
		}
		return in.feeds().Add(ctx, f.ID, f)
	})
}

func (in *Intake) checkFeedNameFree(ctx context.Context, name string) error {
	all, err := in.feeds().All(ctx)
	if slices.ContainsFunc(all, func(other storedFeed) bool { return strings.EqualFold(other.Name, name) }) {
		return fault.InField("name", fault.New(fault.Conflict, "there is already a feed named %q; choose another name", name))
	}
	return err
}

// UpdateFeed changes a feed, unless it has been saved since the given version or its source could not be read then. It keeps
// its position. What is blank in the setup stays, and columns that are not blank replace all the old ones.
func (in *Intake) UpdateFeed(ctx context.Context, editor, id string, version int, setup FeedSetup) (Feed, error) {
	f, err := in.storedFeed(ctx, id)
	if err != nil {
		return Feed{}, err
	}
	if err := f.apply(setup); err != nil {
		return Feed{}, err
	}
	preview, err := in.preview(ctx, f)
	if err != nil {
		return Feed{}, err
	}
	f.Address = preview.Address
	err = in.feeds().Change(ctx, id, func(old *storedFeed) (_ *storedFeed, err error) {
		if old == nil {
			return nil, errNoFeed
		}
		f.Paused = old.Paused
		f.Revision, err = revision.Next(old.Revision, version, editor, in.home.Now().UTC().Truncate(time.Second))
		return &f, err
	})
	return f.Feed, err
}

var errKeyless = fault.New(fault.InvalidInput, "a feed without a key knows a row by its cells, so its query and columns cannot change; "+
	"remove it, and add one whose query leaves out the rows that it has taken")

// apply refuses a change after which the feed's position, or its tickets, would mean something else.
func (f *storedFeed) apply(setup FeedSetup) error {
	old := *f
	f.URL = setup.address(f.URL)
	f.Query, f.Late = cmp.Or(setup.Query, f.Query), cmp.Or(setup.Late, f.Late)
	if !reflect.ValueOf(setup.FeedColumns).IsZero() {
		f.FeedColumns = setup.FeedColumns
	}
	switch {
	case cmp.Or(strings.TrimSpace(setup.Name), f.Name) != f.Name:
		return fault.Invalid("name", "a feed keeps its name")
	case schemeOf(f.URL) != schemeOf(old.URL):
		return fault.Invalid("url", "this feed's URL must begin with %s://; for another kind of source, add another feed", schemeOf(old.URL))
	case cmp.Or(setup.Cursor, f.Cursor) != f.Cursor:
		return fault.Invalid("cursor", "a feed keeps its cursor and its key, by which it knows the rows that it has taken; add another feed")
	case cmp.Or(setup.Key, f.Key) != f.Key:
		return fault.Invalid("key", "a feed keeps its cursor and its key, by which it knows the rows that it has taken; add another feed")
	case f.Cursor != "" && f.Key == "" && f.Query != old.Query:
		return fault.InField("query", errKeyless)
	case f.Cursor != "" && f.Key == "" && !reflect.DeepEqual(f.FeedColumns, old.FeedColumns):
		return errKeyless
	}
	return nil
}

// PauseFeed pauses a feed or resumes it. Servers notice within seconds.
func (in *Intake) PauseFeed(ctx context.Context, id string, paused bool) (changed Feed, err error) {
	err = in.feeds().Change(ctx, id, func(f *storedFeed) (*storedFeed, error) {
		if f == nil {
			return nil, errNoFeed
		}
		f.Paused = paused
		changed = f.Feed
		return f, nil
	})
	return changed, err
}

// RemoveFeed removes a feed with its position. What it has written stays.
func (in *Intake) RemoveFeed(ctx context.Context, id string) (removed Feed, err error) {
	err = in.feeds().Change(ctx, id, func(f *storedFeed) (*storedFeed, error) {
		if f == nil {
			return nil, errNoFeed
		}
		removed = f.Feed
		return nil, nil
	})
	if err != nil {
		return Feed{}, err
	}
	return removed, cmp.Or(in.ClearAside(ctx, Origin{FromFeed, removed.Name}), in.forgetFeed(ctx, id))
}

// forgetFeed removes what a removed feed has left.
func (in *Intake) forgetFeed(ctx context.Context, id string) error {
	if err := in.home.Redis.HDel(ctx, in.progress().Key, id).Err(); err != nil {
		return in.home.Redis.Explain(err)
	}
	return in.home.Store.ForgetStreams(ctx, id)
}

func (in *Intake) storedFeed(ctx context.Context, id string) (storedFeed, error) {
	f, err := in.feeds().Get(ctx, id)
	if f == nil || err != nil {
		return storedFeed{}, cmp.Or(err, error(errNoFeed))
	}
	return *f, nil
}
