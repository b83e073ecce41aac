package service

import (
	"context"
	"net/url"

	"rollcall/service/internal/analysis"
	"rollcall/service/period"
)

// Request is the parameters of one analysis, as they were typed.
type Request = analysis.Request

// Result is the answer of any analysis.
type Result = analysis.Result

// Bind fills a request, given as a pointer, from the parameters of a URL.
func Bind[Pointer any](request Pointer, params url.Values) error {
	return analysis.Bind(request, params)
}

// Params is the inverse of Bind. It leaves out empty parameters.
func Params(request Request) url.Values { return analysis.Params(request) }

// CalendarRequest asks on which days a user did an event, or matched a saved audience.
// From and To bound only the Days of the answer, and default to all history.
type CalendarRequest = analysis.CalendarRequest

// CalendarResult is one user's calendar of one event.
type CalendarResult = analysis.CalendarResult

// Calendar is the days on which a user did something.
type Calendar = analysis.Calendar

// Calendar gives what an application's sign-in screen shows. An event that has not been written yet is empty, with a note.
func (s *Service) Calendar(ctx context.Context, request CalendarRequest) (*CalendarResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Calendar)
}

// ContainsRequest asks whether one user matches a query.
type ContainsRequest = analysis.ContainsRequest

// ContainsResult has no answer when the state is Missing.
type ContainsResult = analysis.ContainsResult

// Contains tests one user. A name that has not been written yet is empty, with a note.
func (s *Service) Contains(ctx context.Context, request ContainsRequest) (*ContainsResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.Contains)
}

// WithoutIDs has questions refuse ranges of ids, by which someone who may see only
// totals could ask about one user. A saved audience may still have them. An audit of memory names only attached patterns.
func WithoutIDs(ctx context.Context) context.Context { return analysis.WithoutIDs(ctx) }

// WithoutWho has questions leave every Who of their results empty. Each repeats the queries that were asked, so
// a caller who shows none, as JSON and CSV do not, saves that time and memory and is not held to their limit.
func WithoutWho(ctx context.Context) context.Context { return analysis.WithoutWho(ctx) }

// OnDay has questions take today, yesterday, last 7d and the usual ranges as they
// were meant on another day. The data, and its states, are still those of now.
func OnDay(ctx context.Context, day period.Day) context.Context { return analysis.OnDay(ctx, day) }

// ExportFormat is a way to write a whole set of users.
type ExportFormat = analysis.ExportFormat

// Export is a set of users that is known to fit a format.
type Export = analysis.Export

// The values of ExportFormat.
const (
	CSVFormat     = analysis.CSVFormat
	TextFormat    = analysis.TextFormat
	RedisFormat   = analysis.RedisFormat
	BitSetFormat  = analysis.BitSetFormat
	RoaringFormat = analysis.RoaringFormat
	// XLSXFormat is an Excel workbook, whose ids are text cells. It holds at most 1,048,575 users.
	XLSXFormat = analysis.XLSXFormat
)

// Export checks all that can be checked before the first byte is written. It ignores the request's Limit.
func (s *Service) Export(ctx context.Context, request MembersRequest, format string) (*Export, error) {
	return s.analyses.Export(ctx, request, format)
}

// FirstFreeRequest asks for the lowest numeric id, from Start on, that is not in a set.
type FirstFreeRequest = analysis.FirstFreeRequest

// FirstFreeResult has no ID when every number up to 2^32 is taken.
type FirstFreeResult = analysis.FirstFreeResult

// FirstFree finds a free id. It does not reserve it: ChangeTag tells which of several callers got it.
func (s *Service) FirstFree(ctx context.Context, request FirstFreeRequest) (*FirstFreeResult, error) {
	return analysis.RetryIfStale(ctx, s.backend.Store, request, s.analyses.FirstFree)
}

// State says how far a number can be trusted. Unknown is never shown as zero.
type State = analysis.State

// Outcome is the part that every result has.
type Outcome = analysis.Outcome

// Number is a count of users, the value of a metric, or both.
type Number = analysis.Number

// Value is what a metric comes to: an exact decimal, or null.
type Value = analysis.Value

// MetricForm says what sort of number a metric is, so that it can be shown in a fitting way.
type MetricForm = analysis.MetricForm

// The values of MetricForm.
const (
	CountForm  = analysis.CountForm
	AmountForm = analysis.AmountForm
	ShareForm  = analysis.ShareForm
	RatioForm  = analysis.RatioForm
)

// The values of State.
const (
	Complete = analysis.Complete
	Partial  = analysis.Partial
	Missing  = analysis.Missing
	Future   = analysis.Future
)

// Scope is the parameters that most analyses share.
type Scope = analysis.Scope

// TypedID is the id that a person means by what they typed or pasted. Spaces around
// it are dropped, unless a user has the id with them, or had it until they were erased.
// User does so itself; every other method takes an id exactly as it is given.
func (s *Service) TypedID(ctx context.Context, typed string) (string, error) {
	return s.analyses.TypedID(ctx, typed)
}
