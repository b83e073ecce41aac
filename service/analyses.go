package service

import (
	"context"

	"rollcall/service/internal/analysis"
	"rollcall/service/message"
	"rollcall/service/period"
)

// registry is the one list of analyses. An entry gives its analysis an API route with its OpenAPI entry and CSV, a
// command, a kind of report, and rows in the table-driven tests. Its order is that of the commands and the pages.
var registry = []Analysis{
	register("count", (*Service).Count, countsUsers,
		message.Phrase("Count the users who match a query."),
		CountRequest{Query: "signin and city = 北京"},
		"count 'signin and city = 北京' --from today-6d"),
	register("narrowing", (*Service).Narrowing, countsUsers,
		message.Phrase("Show how each condition of a query changes its count."),
		NarrowingRequest{Query: "signin and city = 北京 and not order"},
		"narrowing 'signin and city = 北京 and not order[ever]'"),
	register("overlap", (*Service).Overlap, countsUsers,
		message.Phrase("Count who is in both of two or three sets, and who in only one."),
		OverlapRequest{Queries: []string{"signin", "order"}},
		"overlap signin order --from today-6d"),
	register("overview", (*Service).Overview, countsUsers,
		message.Phrase("Set the day, week and month against the ones before."),
		OverviewRequest{Query: "signin"},
		"overview signin"),
	register("trend", (*Service).Trend, countsUsers,
		message.Phrase("Count users for each hour, day, week or month."),
		TrendRequest{Queries: []string{"signin", "order"}},
		"trend signin order --unit week", "trend signin --by city", "trend signin --measure dau/mau --compare previous",
		"trend --metric 'sum(order, revenue)' --by '{platform}'"),
	register("retention", (*Service).Retention, countsUsers,
		message.Phrase("Show how many users of each cohort come back."),
		RetentionRequest{Start: "register", Return: "signin"},
		"retention --start register --return signin --periods 7",
		"retention --start register --return signin --brackets 1,2-7,8-30 --by city",
		"retention --start register --return signin --mode within --show compact",
		"retention --start register --return signin --show lines",
		"retention --start 'first(order)' --metric 'sum(order, revenue)' --unit month"),
	register("breakdown", (*Service).Breakdown, countsUsers,
		message.Phrase("Divide users by one or two dimensions, or rank a family."),
		BreakdownRequest{Query: "signin", By: []string{"city"}},
		"breakdown signin --by city --by gender",
		"breakdown 'page:*' --by name --from today-6d",
		"breakdown signin --by city --to yesterday --compare previous",
		"breakdown --metric 'sum(order, revenue) / users(signin)' --by city"),
	register("metric", (*Service).Metric, countsUsers,
		message.Phrase("Work out one number, such as revenue per user, and how it has changed."),
		MetricRequest{Metric: "users(order) / users(signin)"},
		"metric 'sum(order, revenue) / users(signin)' --to yesterday", "metric 'times(order{platform = ios})' --from today-29d --where vip"),
	register("distribution", (*Service).Distribution, countsUsers,
		message.Phrase("Show how a times or a sum is spread over users, in percentiles and a histogram."),
		DistributionRequest{Metric: "sum(order, revenue)"},
		"distribution 'sum(order, revenue)' --from today-89d", "distribution 'times(order)'"),
	register("funnel", (*Service).Funnel, countsUsers,
		message.Phrase("Count the users who get from each step to the next."),
		FunnelRequest{Steps: []string{"register", "order"}},
		"funnel --step register --step read --step order --window 7",
		"funnel --step register --step order --by city"),
	register("experiment", (*Service).Experiment, countsUsers,
		message.Phrase("Test whether some arms of users convert or spend differently from a control."),
		ExperimentRequest{By: "city", Only: []string{"北京", NoValue}, Goal: "order"},
		"experiment --by variant --goal order --metric 'sum(order, revenue)' --mde 5%",
		"experiment --arm winback:holdout-10 --arm winback:treated-90 --weights 10,90 --goal signin --from 2026-12-01",
		"experiment --by variant --control A --exposure page:/cart --window 3 --goal order"),
	register("drivers", (*Service).Drivers, countsUsers,
		message.Phrase("Rank events by how retention differs with and without them."),
		DriversRequest{Start: "register", Return: "signin", Offset: "1"},
		"drivers --start register --return signin",
		"drivers --start register --return signin --unit week --event 'page:*' --event 'days(read) >= 3'"),
	register("lifecycle", (*Service).Lifecycle, countsUsers,
		message.Phrase("Count new, returning, resurrected and dormant users."),
		LifecycleRequest{Query: "signin"},
		"lifecycle signin --unit week"),
	register("stickiness", (*Service).Stickiness, countsUsers,
		message.Phrase("Count users by how many days they were active."),
		StickinessRequest{Query: "signin"},
		"stickiness signin --from today-29d"),
	register("streaks", (*Service).Streaks, countsUsers,
		message.Phrase("Count users by how many days in a row they have been active."),
		StreaksRequest{Query: "signin"},
		"streaks signin --to yesterday"),
	register("members", (*Service).Members, listsUsers,
		message.Phrase("List the users who match a query: a page, or all of them as csv, xlsx, txt, redis, bitset or roaring."),
		MembersRequest{Query: "signin"},
		"members 'signin and vip' --limit 20", "members 'not signin[last 30d]' --format txt", "members vip --format roaring"),
	register("user", (*Service).User, listsUsers,
		message.Phrase("Show one user's events, streaks, tags and dimensions."),
		UserRequest{ID: "1"},
		"user 42 --from 2026-12"),
	register("memory", (*Service).Memory, describesStore,
		message.Phrase("Measure every key of the store and the source, and say what to mend."),
		MemoryRequest{},
		"memory --match 'sign:*'"),
	register("calculator", (*Service).Calculator, describesStore,
		message.Phrase("Estimate an event's memory as sets, bitmaps, HyperLogLogs and in Rollcall."),
		CalculatorRequest{Users: "1e6"},
		"calculator --users 1e6 --range 1e8 --days 30"),
	register("catalog", (*Service).Catalog, describesStore,
		message.Phrase("List the events, tags and dimensions."),
		CatalogRequest{},
		"catalog --format json"),
	register("inventory", (*Service).Inventory, describesStore,
		message.Phrase("List events, tags and dimensions with their users, days, size and lifetime."),
		InventoryRequest{},
		"inventory --kind tag --match coupon"),
}

// BreakdownRequest asks how the users of a query divide among values.
type BreakdownRequest = analysis.BreakdownRequest

// BreakdownResult is the values that have users, largest first.
type BreakdownResult = analysis.BreakdownResult

// BreakdownRow is the users with a value for each of By. Nil stands for no value.
type BreakdownRow = analysis.BreakdownRow

// ByName is the By that ranks the events and tags of a family.
const ByName = analysis.ByName

// Breakdown counts the users of each value of one or two dimensions, or of each name of a family.
func (s *Service) Breakdown(ctx context.Context, request BreakdownRequest) (*BreakdownResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Breakdown)
}

// Kind says what a name stands for.
type Kind = analysis.Kind

// CatalogRequest asks for every name in the store.
type CatalogRequest = analysis.CatalogRequest

// CatalogResult is the names, sorted.
type CatalogResult = analysis.CatalogResult

// Name describes an event, a tag, a dimension or a saved audience.
type Name = analysis.Name

// Kept is how far the stored days of an event have its times, or one of its amounts or properties.
type Kept = analysis.Kept

// NameList is the names of an event's amounts or properties, sorted.
type NameList = analysis.NameList

// The kinds of name.
const (
	EventKind     = analysis.EventKind
	TagKind       = analysis.TagKind
	DimensionKind = analysis.DimensionKind
	AudienceKind  = analysis.AudienceKind
	FormulaKind   = analysis.FormulaKind
)

// Catalog lists the events, tags, dimensions and saved audiences.
func (s *Service) Catalog(ctx context.Context, request CatalogRequest) (*CatalogResult, error) {
	return s.analyses.Catalog(ctx, request)
}

// Values lists the values that a dimension has ever had, sorted.
func (s *Service) Values(ctx context.Context, dimension string) ([]string, error) {
	return s.analyses.Values(ctx, dimension)
}

// CountRequest asks how many users match a query.
type CountRequest = analysis.CountRequest

// CountResult is a count and its share of all users.
type CountResult = analysis.CountResult

// Count counts the users who match a query.
func (s *Service) Count(ctx context.Context, request CountRequest) (*CountResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Count)
}

// DistributionRequest asks how a total is spread over the users who did its event.
type DistributionRequest = analysis.DistributionRequest

// DistributionResult is the percentiles of the users' totals, and a histogram.
type DistributionResult = analysis.DistributionResult

// DistributionBucket is the users whose total is at least From, and below To.
type DistributionBucket = analysis.DistributionBucket

// Distribution adds up a times or a sum for each user who did its event, and ranks those totals.
func (s *Service) Distribution(ctx context.Context, request DistributionRequest) (*DistributionResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Distribution)
}

// FunnelRequest asks how many users take some steps in order.
type FunnelRequest = analysis.FunnelRequest

// FunnelResult is the users who reach each step.
type FunnelResult = analysis.FunnelResult

// FunnelStep is the users who took a step and all before it.
type FunnelStep = analysis.FunnelStep

// FunnelGroup is the funnel of the users with one value, or with none if that is nil.
type FunnelGroup = analysis.FunnelGroup

// FunnelOrderNote is among the notes of every funnel.
const FunnelOrderNote = analysis.FunnelOrderNote

// A funnel whose steps have an event in common has one of these notes, or both.
const (
	FunnelRepeatNote = analysis.FunnelRepeatNote
	FunnelSharedNote = analysis.FunnelSharedNote
)

// Funnel counts the users who take the first step in the range, and each later one in order within the window.
// Of two steps that rest on the same one event, the later needs a later day.
func (s *Service) Funnel(ctx context.Context, request FunnelRequest) (*FunnelResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Funnel)
}

// Split is the parameters that split an analysis by the values of a dimension or a property.
type Split = analysis.Split

// NoValue is the value of a request's Only that chooses those who have none.
const NoValue = analysis.NoValue

// InventoryRequest asks what the events, tags and dimensions hold.
type InventoryRequest = analysis.InventoryRequest

// InventoryResult is a page of names, sorted.
type InventoryResult = analysis.InventoryResult

// Holding is a name and what it holds.
type Holding = analysis.Holding

// Inventory lists events, tags and dimensions with their users and size.
func (s *Service) Inventory(ctx context.Context, request InventoryRequest) (*InventoryResult, error) {
	return s.analyses.Inventory(ctx, request)
}

// LifecycleRequest asks where each period's users came from, and how many left.
type LifecycleRequest = analysis.LifecycleRequest

// LifecycleResult is a point for each period, oldest first.
type LifecycleResult = analysis.LifecycleResult

// LifecyclePoint is the users of one period by their stage.
type LifecyclePoint = analysis.LifecyclePoint

// Lifecycle divides each period's users into new, returning and resurrected, and counts those who went dormant.
func (s *Service) Lifecycle(ctx context.Context, request LifecycleRequest) (*LifecycleResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Lifecycle)
}

// MembersRequest asks who matches a query.
type MembersRequest = analysis.MembersRequest

// MembersResult is a page of ids: numeric ones ascending, then text ids in the order they were first written.
type MembersResult = analysis.MembersResult

// LostIDsNote is among the notes of a list or an export that leaves out users whose ids are lost.
const LostIDsNote = analysis.LostIDsNote

// Members lists one page of the users who match a query. Export writes them all.
func (s *Service) Members(ctx context.Context, request MembersRequest) (*MembersResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Members)
}

// MetricRequest asks what a metric comes to over a range.
type MetricRequest = analysis.MetricRequest

// MetricResult is one number, and how it has changed.
type MetricResult = analysis.MetricResult

// Metric works out one number over a range, and sets it against earlier days.
func (s *Service) Metric(ctx context.Context, request MetricRequest) (*MetricResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Metric)
}

// NarrowingRequest asks for a count, and how each of its conditions changes it.
type NarrowingRequest = analysis.NarrowingRequest

// NarrowingResult is the count of a query after each of its outermost terms.
type NarrowingResult = analysis.NarrowingResult

// NarrowingStep is the users who match the terms up to one.
type NarrowingStep = analysis.NarrowingStep

// Narrowing counts the users of a query's first term, of its first two, and so on.
func (s *Service) Narrowing(ctx context.Context, request NarrowingRequest) (*NarrowingResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Narrowing)
}

// OverlapRequest asks how two or three sets of users overlap.
type OverlapRequest = analysis.OverlapRequest

// OverlapResult is the sets, and the regions of their Venn diagram.
type OverlapResult = analysis.OverlapResult

// OverlapSet is all the users of one query.
type OverlapSet = analysis.OverlapSet

// Region is the users who are in some of the sets, and in none of the others.
type Region = analysis.Region

// Overlap counts the users in each combination of two or three sets.
func (s *Service) Overlap(ctx context.Context, request OverlapRequest) (*OverlapResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Overlap)
}

// OverviewRequest asks for the headline numbers of a query, and its users per day.
type OverviewRequest = analysis.OverviewRequest

// OverviewResult is the day, week and month that hold To, and a point for each day of the range.
type OverviewResult = analysis.OverviewResult

// Headline sets a day, week or month against the one before.
type Headline = analysis.Headline

// Overview gives the headline numbers of a query, and its users per day.
func (s *Service) Overview(ctx context.Context, request OverviewRequest) (*OverviewResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Overview)
}

// RetentionRequest asks how many users of each cohort come back.
type RetentionRequest = analysis.RetentionRequest

// RetentionMode says who counts at an offset. At offset 0 they all mean ReturnOn.
type RetentionMode = analysis.RetentionMode

// RetentionView is what a table of retention shows.
type RetentionView = analysis.RetentionView

// RetentionResult is a table of cohorts and their mean.
type RetentionResult = analysis.RetentionResult

// RetentionGroup is the table of the users with one value, or with none if that is nil.
type RetentionGroup = analysis.RetentionGroup

// RetentionTable is a cohort for each period of the range, oldest first.
type RetentionTable = analysis.RetentionTable

// Cohort is the users who started in one period.
type Cohort = analysis.Cohort

// RetentionCell is the users of a cohort who came back Offset periods later.
type RetentionCell = analysis.RetentionCell

// MeanCell pools the complete cells of one offset: Count returned of Size.
type MeanCell = analysis.MeanCell

// RetentionShift sets the later half of the cohorts that are complete in one column against as many before them.
type RetentionShift = analysis.RetentionShift

// PooledCohorts is the complete cells, in one column, of the cohorts of some days.
type PooledCohorts = analysis.PooledCohorts

// The values of RetentionMode.
const (
	ReturnOn        = analysis.ReturnOn
	ReturnOnOrAfter = analysis.ReturnOnOrAfter
	ReturnWithin    = analysis.ReturnWithin
	ReturnStreak    = analysis.ReturnStreak
)

// The values of RetentionView.
const (
	CountsView  = analysis.CountsView
	RatesView   = analysis.RatesView
	CompactView = analysis.CompactView
	// LinesView is drawn as a line for each column, by the cohorts' dates.
	LinesView = analysis.LinesView
)

// Retention counts, for the cohort of each period, the users who come back in the periods after.
func (s *Service) Retention(ctx context.Context, request RetentionRequest) (*RetentionResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Retention)
}

// CompactOffsets is the columns of CompactView: the offsets that people quote.
func CompactOffsets(unit period.Unit) []int { return analysis.CompactOffsets(unit) }

// StickinessRequest asks on how many days of a range users were active.
type StickinessRequest = analysis.StickinessRequest

// Distribution is users by a number of days, from 1 up.
type Distribution = analysis.Distribution

// Bucket is the users with exactly that many days.
type Bucket = analysis.Bucket

// Stickiness counts the users who were active on exactly 1, 2, … days of the range.
func (s *Service) Stickiness(ctx context.Context, request StickinessRequest) (*Distribution, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Stickiness)
}

// StreaksRequest asks how long the users' streaks are on the day To, or today if To is a period that is under way.
// From is ignored, with a note.
type StreaksRequest = analysis.StreaksRequest

// Streaks counts the users by the length of their streak, up to the longest.
func (s *Service) Streaks(ctx context.Context, request StreaksRequest) (*Distribution, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Streaks)
}

// TrendRequest asks for the users of each period in a range.
type TrendRequest = analysis.TrendRequest

// Measure is what a trend counts at each point.
type Measure = analysis.Measure

// TrendResult is a series for each query, or for each query and value, largest first.
type TrendResult = analysis.TrendResult

// Series is the points of one query, oldest first.
type Series = analysis.Series

// Point is the users of one period.
type Point = analysis.Point

// The values of Measure.
const (
	Users     = analysis.Users
	Rolling7  = analysis.Rolling7
	Rolling30 = analysis.Rolling30
	DAUOfWAU  = analysis.DAUOfWAU
	DAUOfMAU  = analysis.DAUOfMAU
)

// Trend counts the users of each hour, day, week or month.
func (s *Service) Trend(ctx context.Context, request TrendRequest) (*TrendResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Trend)
}

// UserRequest asks for all that is known of one user.
type UserRequest = analysis.UserRequest

// UserResult has the events that a user did in the range, and their tags and values.
type UserResult = analysis.UserResult

// UserEvent is a user's calendar of one event.
type UserEvent = analysis.UserEvent

// UserTotal is how often a user did an event, or what one of its amounts adds up to.
type UserTotal = analysis.UserTotal

// User looks one user up, by the id as TypedID takes it. An id that was never written is an error of code fault.NotFound.
func (s *Service) User(ctx context.Context, request UserRequest) (*UserResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.User)
}
