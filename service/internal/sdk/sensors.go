package sdk

import (
	"cmp"
	"slices"
	"strings"
)

// Sensors decodes a message of Sensors Analytics, or a list of them.
func Sensors(data string) (Batch, error) {
	return decode(nil, data, func(calls []Call, m *members) []Call { return m.sensors(calls) })
}

var sensorsKinds = map[string]Kind{
	"track": Track, "track_signup": Track, "track_id_bind": Link, "profile_set": Set, "profile_set_once": SetOnce, "profile_unset": Unset,
}

func isSensorsType(name string) bool {
	return name == "track" || strings.HasPrefix(name, "track_") || strings.HasPrefix(name, "profile_")
}

func (m *members) sensors(calls []Call) []Call {
	name := m.typeName()
	kind, known := sensorsKinds[name]
	c := m.call(name, known)
	c.Kind, c.Time, c.Fields = kind, m.time.Text(), m.properties
	if kind == Track {
		c.Event = m.event.Text()
	}
	if m.timeFree != "true" { // which marks history that is sent late on purpose
		c.Sent = m.flushTime.Text()
	}
	if m.trackID != "" {
		c.ID = m.trackID.Text() + "@" + c.Time // alone it is a random number of about nine digits
	}
	var loggedIn string
	if i := slices.IndexFunc(c.Fields, func(f Field) bool { return f.Name == "$is_login_id" }); i >= 0 {
		loggedIn = c.Fields[i].Text()
		c.Fields = slices.Delete(c.Fields, i, i+1)
	}
	c.User, c.Anonymous = cmp.Or(m.loginID, m.identityLogin).Text(), cmp.Or(m.deviceID, m.identityDevice).Text()
	switch id := m.distinctID.Text(); {
	case name == "track_signup":
		return m.signup(calls, c)
	case c.User != "":
	case loggedIn == "true":
		c.User = id
	case c.Anonymous != "":
	case loggedIn != "false" && isWhole(id):
		c.User = id
	default:
		c.Anonymous, c.Unsure = id, loggedIn != "false"
	}
	return append(calls, c)
}

func (m *members) signup(calls []Call, c Call) []Call {
	c.Event, c.Login = cmp.Or(c.Event, "$SignUp"), true
	c.User, c.Anonymous = cmp.Or(c.User, m.distinctID.Text()), cmp.Or(m.originalID.Text(), c.Anonymous)
	if c.Flaw == nil && (c.User == "" || c.Anonymous == "") {
		c.Flaw = errHalfLink("track_signup", "distinct_id", "original_id")
	}
	if c.Flaw != nil || isWhole(c.User) || c.User == c.Anonymous {
		return append(calls, c)
	}
	// Until now, a message that had only this id was taken for an anonymous user's.
	return append(calls, c, c.link(c.User))
}

// isWhole recognises a whole number, which no SDK makes up as an anonymous id.
func isWhole(id string) bool { return id != "" && strings.Trim(id, "0123456789") == "" }
