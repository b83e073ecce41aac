package wording

import "rollcall/service/message"

// NoValue stands in a table or a title for the users who have no value of a dimension or a property.
var NoValue = message.New("(no value)")

// Value names a group of a split by its value, which is nil for those who have none.
func Value(value *string) message.Message {
	if value == nil {
		return NoValue
	}
	return message.Text(*value)
}
