// Package sdk decodes what the SDKs of Segment and of Sensors Analytics send. It only takes messages apart: the importer reads
// their ids, times and amounts. The texts of a Call are parts of the text that it was decoded from.
package sdk

import "rollcall/service/fault"

// The limits on what is decoded at once.
const (
	MaxMessages = 10_000
	// MaxFields is the most properties or traits of one message.
	MaxFields = 1000
)

// Kind says what a call does with its fields. A call of any kind that has both ids links them.
type Kind uint8

// The kinds of call.
const (
	// Link has no fields.
	Link Kind = iota
	// Track is an event, and its fields are amounts and properties.
	Track
	// Set, SetOnce and Unset change the dimensions that their fields name.
	Set
	SetOnce
	Unset
)

// Call is what one message says. A message that links more than two ids gives a further Link for each.
type Call struct {
	Kind  Kind
	Event string
	// User and Anonymous are as the SDK sent them, without a prefix. Either may be empty.
	User, Anonymous string
	// Unsure says that the message does not tell whether its one id, in Anonymous, is of a user who has logged in.
	Unsure bool
	// Login says that the event is the SDK's way to tell of a login, whose point is the link.
	Login bool
	// Time is when it happened and Sent when it was sent, both by the sender's clock. Either may be empty.
	Time, Sent string
	// ID is the same in each copy of the message. It is empty if the message has none.
	ID     string
	Fields []Field

	// Text is the message as it came.
	Text string
	// Flaw says why the message cannot be taken. It is an Unsupported for one that is sound, but of no use here.
	Flaw error
}

// Field is a property or a trait. The members of an object are fields of their own, with names like address.city.
type Field struct {
	Name string
	Value
}

// link is a further call of the same message, which gives its user another anonymous id.
func (c *Call) link(anonymous string) Call {
	return Call{Kind: Link, User: c.User, Anonymous: anonymous, Text: c.Text}
}

func errHalfLink(kind, user, anonymous string) error {
	return fault.New(fault.InvalidInput, "a message of the type %q needs both %s and %s", kind, user, anonymous)
}
