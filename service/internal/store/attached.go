package store

import "rollcall/service/message"

// Attached is what one question knows of the keys behind an attached name. It is never stored.
type Attached struct {
	Pattern string
	// Keys stands for the name in a plan where the source is to be read.
	Keys *Record
	// Parts is the sets of a tag.
	Parts []Part
	// Values is those of a dimension. The code of each is its place, from 1.
	Values []string
	// Standing is that of a tag or a dimension, or of the days that an event does not list.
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
