package store

import "rollcall/service/fault"

// Limits keep a name or a value per user from filling Redis.
type Limits struct {
	Names  int // in the store, without All
	Values int // of one dimension
}

// Limits is those that the store was opened with.
func (s *Store) Limits() Limits { return s.options.Limits }

func (l Limits) check() error {
	if l.Names < 1 {
		return fault.Invalid("max-names", "the limit on names must be 1 or more, not %d", l.Names)
	}
	if l.Values < 1 || l.Values > highestCode {
		return fault.Invalid("max-values", "the limit on a dimension's values must be from 1 to %d, not %d", highestCode, l.Values)
	}
	return nil
}

// CheckNames refuses a new name that would bring the store to a count past the limit.
func (l Limits) CheckNames(name string, count int) error {
	if count <= l.Names {
		return nil
	}
	return fault.New(fault.OverLimit, "%q would be one name more than the %d that the store may have; "+
		"keep ids out of names, delete unused ones, or raise --max-names", name, l.Names)
}

// CheckValues refuses a count of values past the limit.
func (l Limits) CheckValues(dimension string, count int) error {
	if count <= l.Values {
		return nil
	}
	return errTooManyValues(dimension, l.Values)
}

func errTooManyValues(dimension string, limit int) error {
	return fault.New(fault.OverLimit, "the dimension %q would have more than %d values; "+
		"a dimension is for groups such as cities, not for a value per user, but --max-values can raise the limit to %d",
		dimension, limit, highestCode)
}
