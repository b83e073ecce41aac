// Package keyspace owns the table of the kinds of key that Rollcall writes under its prefix. A row
// spells and parses its keys, and says what backup, restore, check, deleting, erasing and the memory
// audit do with them. The package does no I/O. docs/storage.md says what the keys hold.
//
// To add a kind, add a row. The service's tests then fail until one of them writes such a key, and
// until each job treats it as the row says.
package keyspace

import "rollcall/service/message"

// The groups of the memory audit. They stand before the rows, which Go would otherwise initialize out of order.
var (
	// Sets is split by name. Its words are for the sets of a name that the catalog lacks.
	Sets       = &Group{message.New("sets that the catalog does not list"), "", message.New("Until their own expiry.")}
	Indexes    = &Group{message.New("indexes"), "{<segment>}:index:<name>", message.New("No expiry, on purpose: they tell a lost key from an empty one.")}
	Catalog    = &Group{message.New("catalog"), "{catalog}:*", message.New("No expiry, on purpose: it tells an expired day from a zero.")}
	Dictionary = &Group{message.New("id dictionary"), "ids:<n>", message.New("No expiry, on purpose: it gives text ids their places.")}
	Requests   = &Group{message.New("answers to repeat"), "request:<digest>", message.New("An hour from a write with an Idempotency-Key.")}
	Team       = &Group{message.New("accounts and reports"), "{accounts}:*, {reports}:*", message.New("No expiry, on purpose.")}
	Delivery   = &Group{message.New("channels, alerts and the outbox"), "{delivery}:*", message.New("No expiry, on purpose. A message goes once it is sent, or a week after it failed.")}
	Intake     = &Group{message.New("feeds and intake"), "{intake}:*", message.New("No expiry, on purpose. A row that was set aside goes after a week.")}
	Locks      = &Group{message.New("locks"), "lock:<job>", message.New("While a job runs.")}
)

// The columns of a row are: pattern, type, owner, the audit's group, and then what is done by a
// backup, a restore, a check, the deletion of a name, and the erasure of a user.
//
// Keys with the same hash tag lie in one Cluster slot, so one script may touch them together.

// The catalog says what should exist.
var (
	Names = row("{catalog}:names", Hash, OfStore, Catalog,
		CopiedWithNames, Replaced, Checked, Unlisted, Untouched)
	Record = row("{catalog}:name:<name>", Hash, OfAnyName, Catalog,
		CopiedWithNames, Occupies, Checked, DeletedLast, Untouched)
	Values = row("{catalog}:values:<name>", Hash, OfDimension, Catalog,
		CopiedWithNames, Occupies, Checked, DeletedLast, Untouched)
	Combinations = row("{catalog}:combinations:<name>", Hash, OfEvent, Catalog,
		CopiedWithNames, Occupies, Checked, DeletedLast, Untouched)
	Attachments = row("{catalog}:attachments", Hash, OfStore, Catalog,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Erased = row("{catalog}:erased", Hash, OfStore, Catalog,
		CopiedAsIs, Occupies, Unchecked, Kept, Noted)
	Audits = row("{catalog}:audits", String, OfStore, Catalog,
		CopiedAsIs, Replaced, Unchecked, Kept, Untouched)
)

// Each segment has sets of users, the totals of days, unions that upkeep can make again, an index of each name's sets, and a log of its erasures.
var (
	Index = row("{<segment>}:index:<name>", Hash, OfAnyName, Indexes,
		CopiedWithNames, Occupies, CheckedAsIndex, DeletedFirst, Recounted)
	DaySet = row("{<segment>}:day:<yyyy-MM-dd>:<name>", String, OfEvent, Sets,
		CopiedWithNames, Occupies, CheckedAsSet, DeletedByPart, Swept)
	HourSet = row("{<segment>}:hour:<yyyy-MM-ddTHH>:<name>", String, OfEvent, Sets,
		CopiedWithNames, Occupies, CheckedAsSet, DeletedByPart, Swept)
	DayTotals = row("{<segment>}:totals:<yyyy-MM-dd>:<name>", String, OfEvent, Sets,
		CopiedWithNames, Occupies, CheckedAsSet, DeletedByPart, Swept)
	TagSet = row("{<segment>}:tag:<name>", String, OfTag, Sets,
		CopiedWithNames, Occupies, CheckedAsSet, DeletedByPart, Swept)
	SliceSet = row("{<segment>}:slice:<bit>:<name>", String, OfDimension, Sets,
		CopiedWithNames, Occupies, CheckedAsSet, DeletedByPart, Swept)
	MonthUnion = row("{<segment>}:month:<yyyy-MM>:<name>", String, OfEvent, Sets,
		NotCopied, Occupies, CheckedAsUnion, DeletedByPart, Swept)
	HistoryUnion = row("{<segment>}:history:<name>", String, OfEvent, Sets,
		NotCopied, Occupies, CheckedAsUnion, DeletedByPart, Swept)
	Erasures = row("{<segment>}:erasures", List, OfStore, Catalog,
		CopiedIfUnfinished, Occupies, CheckedIfUnfinished, Kept, Noted)
)

// A segment notes the tickets of the occurrences that it has taken, and the users to whom its anonymous ids are linked.
var (
	Tickets = row("{<segment>}:tickets:<stream>", SortedSet, OfStore, Intake,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	RecentTickets = row("{<segment>}:recent:<stream>", SortedSet, OfStore, Intake,
		NotCopied, Ignored, Unchecked, Kept, Untouched)
	Owners = row("{<segment>}:owners", Hash, OfStore, Dictionary,
		CopiedAsIs, Occupies, Checked, Kept, Forgotten)
)

// The anonymous ids of each user, and the merges that wait. Both are written before a link and so copied after it.
var (
	Aliases = row("aliases:<n>", Hash, OfStore, Dictionary,
		CopiedLast, Occupies, Checked, Kept, Forgotten)
	Merges = row("{catalog}:merges", Hash, OfStore, Dictionary,
		CopiedLast, Occupies, Checked, Kept, Forgotten)
)

// The dictionary of text ids, and the settings with its counter. A backup copies them in this order: the
// list of buckets first, so that each bucket in it is copied with its mark, and the counter last,
// so that it is past every offset that was copied.
var (
	Buckets = row("{catalog}:buckets", String, OfStore, Catalog,
		CopiedLast, Occupies, Checked, Kept, Untouched)
	IDs = row("ids:<n>", Hash, OfStore, Dictionary,
		CopiedLast, Occupies, Checked, Kept, Forgotten)
	Offsets = row("offsets:<n>", Hash, OfStore, Dictionary,
		CopiedLast, Occupies, Checked, Kept, Forgotten)
	MetaCopy = row("{catalog}:meta-copy", Hash, OfStore, Catalog,
		CopiedLast, Replaced, Checked, Kept, Untouched)
	Meta = row("{catalog}:meta", Hash, OfStore, Catalog,
		CopiedLast, Replaced, Checked, Kept, Recounted)
)

// Locks, and what a write with an idempotency key remembers, expire by themselves.
var (
	Lock = row("lock:<job>", String, OfStore, Locks,
		NotCopied, Ignored, Unchecked, Kept, Untouched)
	Request = row("request:<digest>", String, OfStore, Requests,
		NotCopied, Ignored, Unchecked, Kept, Untouched)
	Receipt = row("{<segment>}:receipt:<nonce>", Hash, OfStore, Requests,
		NotCopied, Ignored, Unchecked, Kept, LeftToExpire)
)

// Accounts.
var (
	People = row("{accounts}:people", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Tokens = row("{accounts}:tokens", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	CookieSecret = row("{accounts}:cookie-key", String, OfStore, Team,
		CopiedAsIs, Replaced, Unchecked, Kept, Untouched)
	SetupToken = row("{accounts}:setup", String, OfStore, Team,
		CopiedAsIs, Replaced, Unchecked, Kept, Untouched)
	EndedSessions = row("{accounts}:ended", SortedSet, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	ActivityLog = row("{accounts}:log", List, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
)

// Reports, dashboards, annotations, links and the runs of schedules.
var (
	Reports = row("{reports}:reports", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Dashboards = row("{reports}:dashboards", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	HomePage = row("{reports}:home", String, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Annotations = row("{reports}:annotations", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Links = row("{reports}:links", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	FrozenAnswers = row("{reports}:frozen:<link>", String, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Runs = row("{reports}:runs:<report>", List, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	RunAnswers = row("{reports}:answers:<report>", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	RunFailures = row("{reports}:failures", Hash, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
)

// Channels, what is sent to them, and the outbox. The ids of an audience wait in a tag, so none of these has a user.
var (
	Channels = row("{delivery}:channels", Hash, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Subscriptions = row("{delivery}:subscriptions", Hash, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Alerts = row("{delivery}:alerts", Hash, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Progress = row("{delivery}:progress", Hash, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	AlertHistory = row("{delivery}:history:<alert>", List, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Queue = row("{delivery}:queue:<channel>", List, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	FailedMessages = row("{delivery}:failed", Hash, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	MessageBodies = row("{delivery}:bodies", Hash, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	SentMessages = row("{delivery}:sent", List, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	Pace = row("{delivery}:pace:<channel>", List, OfStore, Delivery,
		NotCopied, Ignored, Unchecked, Kept, Untouched)
)

// Feeds, and how far each has come.
var (
	Feeds = row("{intake}:feeds", Hash, OfStore, Intake,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	FeedProgress = row("{intake}:progress", Hash, OfStore, Intake,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
)

// FeedDraft holds a feed's URL while a form adds it.
var FeedDraft = row("{intake}:draft:<digest>", String, OfStore, Intake,
	NotCopied, Ignored, Unchecked, Kept, Untouched)

// What the intake could not take or keep.
var (
	AsideCounts = row("{intake}:aside", Hash, OfStore, Intake,
		NotCopied, Ignored, Unchecked, Kept, Untouched)
	AsideRows = row("{intake}:aside:<digest>", SortedSet, OfStore, Intake,
		NotCopied, Ignored, Unchecked, Kept, Forgotten)
	Fields = row("{intake}:fields", SortedSet, OfStore, Intake,
		NotCopied, Ignored, Unchecked, Pruned, Untouched)
)

// NewIDs counts what collectors have used of their allowances.
var NewIDs = row("{intake}:new-ids", Hash, OfStore, Intake,
	NotCopied, Ignored, Unchecked, Kept, Untouched)

// Any other key under one of these hash tags is taken for one that a newer Rollcall wrote. This one
// writes none: the tests count a key that only such a row matches as missing from the table.
var (
	_ = row("{catalog}:<unknown>", AnyType, OfStore, Catalog,
		NotCopied, Occupies, Unchecked, Kept, Untouched)
	_ = row("{accounts}:<unknown>", AnyType, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	_ = row("{reports}:<unknown>", AnyType, OfStore, Team,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	_ = row("{delivery}:<unknown>", AnyType, OfStore, Delivery,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
	_ = row("{intake}:<unknown>", AnyType, OfStore, Intake,
		CopiedAsIs, Occupies, Unchecked, Kept, Untouched)
)
