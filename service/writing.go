package service

import (
	"context"

	"rollcall/service/internal/write"
)

// Batch gathers a bulk load in memory, as bitmaps, and writes nothing until
// Commit. Its memory follows the sets that it holds, not the rows that made them.
// A method that returns an error has kept nothing. It is not safe for concurrent use.
type Batch = write.Batch

// BatchSummary is what a batch holds.
type BatchSummary = write.BatchSummary

// Keeping says what a Batch keeps of each occurrence, beside who had it.
type Keeping = write.Keeping

// Occurrence is one row of a Batch.
type Occurrence = write.Occurrence

// TotalsMode says what a Batch does to a user's day that has totals already.
type TotalsMode = write.TotalsMode

// The modes.
const (
	// RefuseChanges leaves equal totals alone, and refuses the batch if it would change any.
	RefuseChanges = write.RefuseChanges
	// AddTotals adds to them, unless the same rows have been imported before.
	AddTotals = write.AddTotals
	// OverwriteTotals replaces them, with all their properties.
	OverwriteTotals = write.OverwriteTotals
)

// TotalsOutcome counts the users' days of a Batch by what becomes of their totals.
type TotalsOutcome = write.TotalsOutcome

// NewBatch begins a bulk load.
func (s *Service) NewBatch(ctx context.Context) (*Batch, error) { return s.writes.NewBatch(ctx) }

// NewTrialBatch begins a batch that checks and sums up its rows, but cannot be committed. It reads less of the store.
func (s *Service) NewTrialBatch(ctx context.Context) (*Batch, error) {
	return s.writes.NewTrialBatch(ctx)
}

// UserUpdate sets some of a user's dimensions. A nil value clears one.
type UserUpdate = write.UserUpdate

// UpdateUsers sets dimensions. Each user moves to their new values in one step,
// and of two updates of the same value the later wins. One bad update refuses them all.
func (s *Service) UpdateUsers(ctx context.Context, updates ...UserUpdate) error {
	defer s.writes.Engine.Writing()()
	return s.writes.UpdateUsers(ctx, updates...)
}

// Erase removes a user from every stored set and from the dictionary. It cannot reach
// attached keys or backups. It is no error if the user is unknown, and one that was
// stopped is finished by repeating it.
func (s *Service) Erase(ctx context.Context, id string) error { return s.writes.Erase(ctx, id) }

// EraseUser is Erase that also reports whether anything stored had the id.
func (s *Service) EraseUser(ctx context.Context, id string) (stored bool, err error) {
	return s.writes.EraseUser(ctx, id)
}

// GenerateRequest sizes the sample data. The same seed on the same date gives the same users.
type GenerateRequest = write.GenerateRequest

// Generate fills a store that has no events with the history of an imaginary
// product, up to now. Its users have the ids from 1. progress may be nil, and is
// never called twice at once.
func (s *Service) Generate(ctx context.Context, request GenerateRequest, progress func(done, total int)) error {
	return s.writes.Generate(ctx, request, progress)
}

// MaxBatch is the most events, or users, in one call that records.
const MaxBatch = write.MaxBatch

// Event is one thing that a user did.
type Event = write.Event

// Amounts is those of one Event, by name.
type Amounts = write.Amounts

// Properties is those of one Event, by name. An empty value is none.
type Properties = write.Properties

// Record writes events, and reports for each whether it was the user's first of
// that name that day. One bad event refuses them all. After an error of code
// fault.Unavailable it is not known which were written; see Once.
func (s *Service) Record(ctx context.Context, events ...Event) ([]bool, error) {
	defer s.writes.Engine.Writing()()
	return s.writes.Record(ctx, events...)
}

// Undo takes a user out of one day of an event, with that day's hours and totals. It is
// no error if they were not in it.
func (s *Service) Undo(ctx context.Context, event Event) error {
	defer s.writes.Engine.Writing()()
	return s.writes.Undo(ctx, event)
}

// TagMembers makes a new tag of the users who match a query now, and returns how
// many they are. keep is its lifetime, or empty for none. One that was stopped is begun afresh by repeating it.
func (s *Service) TagMembers(ctx context.Context, tag, keep string, members MembersRequest) (int64, error) {
	return s.writes.TagMembers(ctx, tag, keep, members)
}

// CheckNewTag refuses a name that no tag may have, or that is taken by anything but a TagMembers that was stopped.
func (s *Service) CheckNewTag(ctx context.Context, tag string) error {
	return s.writes.CheckNewTag(ctx, tag)
}

// TagChange gives a tag to some users and takes it from others.
type TagChange = write.TagChange

// TagResult says, for each user of a change, whether they gained or lost the tag by it.
type TagResult = write.TagResult

// ChangeTag applies a change. Of any number of concurrent calls that add one
// user, exactly one is told that it added them.
func (s *Service) ChangeTag(ctx context.Context, change TagChange) (TagResult, error) {
	defer s.writes.Engine.Writing()()
	return s.writes.ChangeTag(ctx, change)
}

// TagList gives a tag to a list of users of any length, or takes it from them.
type TagList = write.TagList

// TagListResult counts the distinct users of a list.
type TagListResult = write.TagListResult

// EditTag checks a whole list, and then applies it in batches. One that was stopped is
// finished by repeating it. Unlike ChangeTag, it does not make a tag by removing from it.
func (s *Service) EditTag(ctx context.Context, list TagList) (TagListResult, error) {
	return s.writes.EditTag(ctx, list)
}

// UserID is a user's id. In JSON it is a string, or a whole number of any size.
type UserID = write.UserID

// Once returns the same store for one call of Record, Undo, ChangeTag, UpdateUsers, Erase or StartCampaign
// that may be repeated. For an hour, the same call under the same key, from any
// process, writes nothing twice and gets the answer of the first, even if that one
// ended in an error of code fault.Unavailable. An empty key changes nothing.
func (s *Service) Once(key string) *Service {
	keyed := *s
	keyed.writes = s.writes.Once(key)
	return &keyed
}
