package api

import (
	"bytes"
	"encoding/json"

	"rollcall/service"
	"rollcall/service/fault"
)

// event is a service.Event whose time may be a JSON number.
type event struct {
	Event      string              `json:"event"`
	User       service.UserID      `json:"user"`
	Time       eventTime           `json:"time,omitempty"`
	Amounts    *service.Amounts    `json:"amounts,omitempty"`
	Properties *service.Properties `json:"properties,omitempty"`
}

func (e event) forService() service.Event {
	return service.Event{Event: e.Event, User: e.User, Time: string(e.Time), Amounts: e.Amounts, Properties: e.Properties}
}

// eventTime is a string, or the digits of a Unix time.
type eventTime string

func (t *eventTime) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '"' && !bytes.ContainsRune(data, '\\'): // which spares most times a second decoder
		*t = eventTime(data[1 : len(data)-1])
	case data[0] == '-' || '0' <= data[0] && data[0] <= '9':
		*t = eventTime(data)
	case json.Unmarshal(data, (*string)(t)) != nil:
		return fault.Invalid("time", "a time is a string or a number, not %.40s", data)
	}
	return nil
}
