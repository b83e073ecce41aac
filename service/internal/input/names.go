package input

import (
	"rollcall/service/fault"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
)

// The limits on text, in bytes.
const (
	maxIDBytes   = 256
	MaxNameBytes = 200
)

// CheckID refuses what cannot be a user id.
func CheckID(id string) error { return plain.Check("user", "user id", id, maxIDBytes) }

// CheckName refuses what cannot name a set of that kind.
func CheckName(kind store.Kind, name string) error {
	if name == store.All {
		return fault.Invalid(string(kind), "the name %q stands for every user; choose another", name)
	}
	return plain.Check(string(kind), string(kind)+" name", name, MaxNameBytes)
}
