package service

import (
	"context"
	"io"

	"rollcall/service/internal/admin"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Audience is a name for a query, which any other query may use.
type Audience = admin.Audience

// SavedAudience is an audience and the other audiences that depend on it, directly or not.
type SavedAudience = admin.SavedAudience

// AudienceList is every saved audience, sorted by name.
type AudienceList = admin.AudienceList

// Audiences lists the saved audiences.
func (s *Service) Audiences(ctx context.Context) (*AudienceList, error) {
	return s.admin.Audiences(ctx)
}

// SaveAudience defines or redefines an audience. Nothing is rebuilt: the next
// question uses the new definition. One that would break another, or a formula, is refused.
func (s *Service) SaveAudience(ctx context.Context, audience Audience) error {
	return s.admin.Define(ctx, audience)
}

// CreateAudience is SaveAudience for a name that no audience has. Of any number of
// concurrent calls for one name, all but one get an error of code fault.Conflict.
func (s *Service) CreateAudience(ctx context.Context, audience Audience) error {
	return s.admin.DefineNew(ctx, audience)
}

// ReplaceAudience is SaveAudience for an audience that still has the Version that Audiences gave. If it has
// been changed, renamed or deleted since, the error has the code fault.Conflict and the field "version".
func (s *Service) ReplaceAudience(ctx context.Context, audience Audience, version string) error {
	return s.admin.Redefine(ctx, audience, version)
}

// CheckAudience says why SaveAudience would refuse a definition, and writes nothing.
func (s *Service) CheckAudience(ctx context.Context, audience Audience) error {
	return s.admin.CheckDefinition(ctx, audience)
}

// DeleteAudience deletes an audience that no other one, and no formula, uses.
func (s *Service) DeleteAudience(ctx context.Context, name string) error {
	return s.admin.DeleteDefinition(ctx, store.Audience, name)
}

// Backup writes everything that Rollcall owns in the store, accounts and reports too. It
// only reads, and writes may go on: it has all those acknowledged before it began. After an
// error, what was written is refused by Restore. progress may be nil.
func (s *Service) Backup(ctx context.Context, out io.Writer, progress func(done, total int)) error {
	return s.admin.Backup(ctx, out, progress)
}

// CheckResult is what a check went through, and what it found.
type CheckResult = admin.CheckResult

// Problem is one kind of thing that is wrong with a name, or with the store's bookkeeping if Name is empty.
type Problem = admin.Problem

// Check compares the catalog, the indexes, the data and the id dictionary. With repair
// it mends what can be derived from the rest. Writes may go on. progress may be nil.
func (s *Service) Check(ctx context.Context, repair bool, progress func(done, total int)) (*CheckResult, error) {
	return s.admin.Check(ctx, repair, progress)
}

// NameSettings changes the settings of a name. A nil field is left as it is.
type NameSettings = admin.NameSettings

// Configure changes the settings of a name. Keep or Hourly for a new name makes it
// an event, so that they can hold from its first write.
func (s *Service) Configure(ctx context.Context, name string, change NameSettings) error {
	return s.admin.Configure(ctx, name, change)
}

// KeepWords is a Keep, such as 90d, in the form that the reader's language types it in. In English it reads as it is.
func KeepWords(keep string) message.Message { return lifetime.Words(keep) }

// DayRange is days of an event, from one period to another, as in a Scope. Both are required.
type DayRange = admin.DayRange

// Delete removes a name of any kind with all its data, unless a saved audience or formula uses
// it. Its users stay in all. One that was stopped is finished by repeating it.
func (s *Service) Delete(ctx context.Context, name string) error { return s.admin.Delete(ctx, name) }

// StoredDays lists the days that DeleteDays would remove.
func (s *Service) StoredDays(ctx context.Context, target DayRange) ([]period.Day, error) {
	return s.admin.StoredDays(ctx, target)
}

// DeleteDays removes days of an event. They read as missing until they are written again.
func (s *Service) DeleteDays(ctx context.Context, target DayRange) error {
	return s.admin.DeleteDays(ctx, target)
}

// EraseLimits is what everyone who erases a user must be told.
const EraseLimits = admin.EraseLimits

// DescribeDelete says what Delete would take, as in "the tag vip with its 2 users", or why it would refuse.
func (s *Service) DescribeDelete(ctx context.Context, name string) (string, error) {
	what, err := s.DescribeDeleteWords(ctx, name)
	return what.String(), err
}

// DescribeDeleteWords is DescribeDelete as a value, for any language.
func (s *Service) DescribeDeleteWords(ctx context.Context, name string) (message.Message, error) {
	return s.admin.DescribeDelete(ctx, name)
}

// DescribeDeleteDays says what DeleteDays would take, or why it would refuse.
func (s *Service) DescribeDeleteDays(ctx context.Context, target DayRange) (string, error) {
	what, err := s.DescribeDeleteDaysWords(ctx, target)
	return what.String(), err
}

// DescribeDeleteDaysWords is DescribeDeleteDays as a value, for any language.
func (s *Service) DescribeDeleteDaysWords(ctx context.Context, target DayRange) (message.Message, error) {
	return s.admin.DescribeDeleteDays(ctx, target)
}

// Warnings lists the ways in which the store is set up to lose or refuse data, as far as its Redis tells.
func (s *Service) Warnings(ctx context.Context) ([]string, error) {
	warnings, err := s.admin.Warnings(ctx)
	return message.Strings(warnings), err
}

// Restore loads a backup of some size into an empty store of any shape or prefix. It refuses a
// damaged file or an occupied store before it writes. One that was stopped leaves a store that
// Open refuses, and that takes another Restore. progress may be nil.
func Restore(ctx context.Context, config Config, file io.ReaderAt, size int64, progress func(done, total int)) error {
	return admin.Restore(ctx, config.options(), file, size, progress)
}
