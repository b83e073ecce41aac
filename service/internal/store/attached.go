package store

import "rollcall/service/message"

// Attached is what one question knows of the keys behind an attached name. It is never stored.
type Attached struct {
	Pattern string
	// Keys is the record that a plan uses for the name where it reads from the source.
	Keys *Record
	// Parts lists the sets whose union is an attached tag.
	Parts []Part
	// Values lists the values of an attached dimension. The code of each is its place in the list, from 1.
	Values []string
	// Standing says what the source has of a tag or a dimension. For an event it applies to the days that its record does
	// not list.
	Standing Standing
	// Notes says what is wrong with the keys.
	Notes []message.Message
}

// Standing says what the source has of a day, a tag or a dimension.
type Standing uint8

// The standings.
const (
	NotRead    Standing = iota // the store alone is read
	Whole                      // its keys are there
	Vacant                     // it has no key, because it has no users
	Doubtful                   // keys of it may have expired, and been written again
	Lacking                    // some of its keys cannot be read
	Keyless                    // it has no key, which may have expired
	Unreadable                 // none of its keys can be read
)

// Read reports whether the source has users to add.
func (s Standing) Read() bool { return s != NotRead && s < Keyless }

// ValuePart is the users with one value of an attached dimension.
func ValuePart(value string) Part { return Part("value:" + value) }
