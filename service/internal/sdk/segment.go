package sdk

import (
	"cmp"
	"slices"
)

// Segment decodes the body of a request to Segment's HTTP API. kind is the type of a message that names none: that of the route.
func Segment(body, kind string) (Batch, error) {
	const usualBytes = 400 // of a message
	calls := make([]Call, 0, min(len(body)/usualBytes+1, MaxMessages))
	return decode(calls, body, func(calls []Call, m *members) []Call { return m.segment(calls, kind) })
}

var segmentKinds = map[string]Kind{"track": Track, "page": Track, "screen": Track, "identify": Set, "alias": Link}

func isSegmentType(name string) bool {
	_, known := segmentKinds[name]
	return known || name == "group"
}

func (m *members) segment(calls []Call, usual string) []Call {
	name := cmp.Or(m.typeName(), usual)
	kind, known := segmentKinds[name]
	c := m.call(name, known)
	c.Kind, c.User, c.Anonymous, c.ID = kind, m.userID.Text(), m.anonymousID.Text(), m.messageID.Text()
	c.Time, c.Sent = cmp.Or(m.timestamp, m.originalTimestamp, m.arrived).Text(), m.sentAt.Text()
	switch name {
	case "track":
		c.Event, c.Fields = m.event.Text(), m.properties
	case "page", "screen":
		c.Event, c.Fields = name, withField(withField(m.properties, "name", m.name), "category", m.category)
	case "identify":
		c.Fields = m.traits
	case "alias":
		if c.Flaw == nil && (c.User == "" || m.previousID == "") {
			c.Flaw = errHalfLink(name, "userId", "previousId")
		}
		device := c.Anonymous
		if c.Anonymous = m.previousID.Text(); c.Flaw == nil && device != "" && device != c.Anonymous {
			return append(calls, c, c.link(device))
		}
	}
	return append(calls, c)
}

// withField adds a field, unless there is one of that name.
func withField(fields []Field, name string, value Value) []Field {
	if value == "" || slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name }) {
		return fields
	}
	return append(fields, Field{name, value})
}
