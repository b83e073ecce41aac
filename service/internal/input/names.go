package input

import (
	"rollcall/service/fault"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// The limits on text, in bytes.
const (
	maxIDBytes   = 256
	MaxNameBytes = 200
)

// These are made once, since every row of an import is checked.
var (
	idNoun    = message.Sense("kind of text", "user id")
	nameNouns = map[store.Kind]message.Message{
		store.Event: message.Sense("kind of text", "event name"), store.Tag: message.Sense("kind of text", "tag name"),
		store.Dimension: message.Sense("kind of text", "dimension name"), store.Audience: message.Sense("kind of text", "audience name"),
		store.Formula: message.Sense("kind of text", "formula name"),
	}
)

// CheckID refuses what cannot be a user id.
func CheckID(id string) error { return plain.Check("user", idNoun, id, maxIDBytes) }

// CheckName refuses what cannot name a set of that kind.
func CheckName(kind store.Kind, name string) error {
	if name == store.All {
		return fault.Invalid(string(kind), "the name %q stands for every user; choose another", name)
	}
	return plain.Check(string(kind), nameNouns[kind], name, MaxNameBytes)
}
