package paths

import "net/url"

// The page of sources, and its forms.
const (
	Sources     = "/sources"
	ClearAside  = Sources + "/clear"
	SourceToken = Sources + "/token"
	Feeds       = Sources + "/feeds"
	NewFeed     = Feeds + "/new"
	DraftFeed   = Feeds + "/address"
)

// Feed begins the paths of one feed's forms.
func Feed(id string) string { return Feeds + "/" + url.PathEscape(id) }

// WatchedFeed stands before a feed's name where the form of an alert says what to watch.
const WatchedFeed = "feed:"

// WatchFeed has the form of a new alert open on a feed.
func WatchFeed(name string) url.Values { return url.Values{"redis": {WatchedFeed + name}} }
