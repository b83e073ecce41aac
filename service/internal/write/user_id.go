package write

import (
	"bytes"
	"encoding/json"
	"regexp"

	"rollcall/service/fault"
)

// UserID is a user's id. In JSON it is a string, or a whole number of any size.
type UserID string

var wholeNumber = regexp.MustCompile(`^-?[0-9]+$`)

// UnmarshalJSON keeps every digit of a number.
func (id *UserID) UnmarshalJSON(data []byte) error {
	// Most ids have no escape, and a second decoder for each would slow a batch down.
	if len(data) >= 2 && data[0] == '"' && bytes.IndexByte(data, '\\') < 0 {
		*id = UserID(data[1 : len(data)-1])
		return nil
	}
	if wholeNumber.Match(data) {
		*id = UserID(data)
		return nil
	}
	if json.Unmarshal(data, (*string)(id)) != nil {
		return fault.Invalid("user", "a user id is a string or a whole number, not %.40s", data)
	}
	return nil
}
