package sdk

import (
	"cmp"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// Batch is the calls of one request or record.
type Batch struct {
	Calls []Call
	// WriteKey is the token that a request of Segment's has in its body, if any.
	WriteKey string
}

// Unsupported is the type of a message that Rollcall has no use for, such as group.
type Unsupported string

// Words says which type it is.
func (u Unsupported) Words() message.Message {
	return message.New("messages of the type %.40q are not supported", string(u))
}

func (u Unsupported) Error() string { return u.Words().String() }

// Find decodes a record of a file or a feed, and reports whether it is of either protocol: a message, a list of them, or a
// request of Segment's. It appends to calls.
func Find(calls []Call, text string) ([]Call, bool) {
	if !strings.Contains(text, `"distinct_id"`) && !strings.Contains(text, `"userId"`) && !strings.Contains(text, `"anonymousId"`) {
		return calls, false
	}
	found := false
	batch, err := decode(calls, text, func(calls []Call, m *members) []Call {
		kind := m.typeName()
		if m.distinctID != "" {
			found = found || isSensorsType(kind)
			return m.sensors(calls)
		}
		found = found || isSegmentType(kind) && (m.userID != "" || m.anonymousID != "")
		return m.segment(calls, "")
	})
	if err != nil || !found {
		return calls, false
	}
	return batch.Calls, true
}

// members is those of a message that either protocol has a use for. The two spell theirs apart, so one pass reads both.
type members struct {
	text               string
	kind, event        Value
	properties, traits []Field
	flaw               error

	// Segment's.
	userID, anonymousID, previousID, messageID    Value
	timestamp, originalTimestamp, sentAt, arrived Value
	name, category, writeKey                      Value

	// Sensors Analytics'.
	distinctID, loginID, deviceID, originalID Value
	identityLogin, identityDevice             Value
	time, flushTime, timeFree, trackID        Value
}

// protocol appends the calls of a message.
type protocol func(calls []Call, m *members) []Call

type decoder struct {
	scanner
	protocol protocol
	calls    []Call
	// fields has those of all the calls, so that they are allocated together.
	fields   []Field
	messages int
	// spare is how many more bytes the names of nested fields may take. Each repeats its path, so they can be far longer than the text.
	spare int
}

// decode reads a message, a list of them, or an object that has the list as its batch.
func decode(calls []Call, text string, p protocol) (Batch, error) {
	d := decoder{scanner: scanner{text: strings.TrimPrefix(text, "\ufeff")}, protocol: p, calls: calls, spare: 2*len(text) + longestPath*MaxFields}
	var outer members
	switch d.peek() {
	case '[':
		d.list()
	case '{':
		if !d.object(&outer, true) {
			d.calls = p(d.calls, &outer)
		} else if sent := outer.sentAt.Text(); sent != "" {
			for i := len(calls); i < len(d.calls); i++ {
				d.calls[i].Sent = sent
			}
		}
	default:
		return Batch{}, fault.New(fault.InvalidInput, "the data must be a JSON object, or a list of them")
	}
	if d.peek(); d.at < len(d.text) {
		d.fail()
	}
	switch {
	case d.messages > MaxMessages:
		return Batch{}, fault.New(fault.TooLarge, "a request takes up to %d messages, and this one has more; send smaller batches", MaxMessages)
	case d.mistake != 0:
		return Batch{}, fault.New(fault.InvalidInput, "the data is not JSON: it goes wrong at byte %d", d.mistake)
	}
	return Batch{d.calls, outer.writeKey.Text()}, nil
}

func (d *decoder) list() {
	m := new(members)
	for more := d.enter(']'); more; more = d.more(']') {
		switch d.messages++; {
		case d.messages > MaxMessages:
			d.fail()
		case d.peek() == '{':
			*m = members{}
			d.object(m, false)
			d.calls = d.protocol(d.calls, m)
		default:
			d.calls = append(d.calls, Call{Text: string(d.value()), Flaw: fault.New(fault.InvalidInput, "a message must be a JSON object")})
		}
	}
}

// object reads a message. The outermost object may instead have a batch, and then that is reported.
func (d *decoder) object(m *members, outermost bool) (batched bool) {
	from := d.at
	for more := d.enter('}'); more; more = d.more('}') {
		name := d.name()
		switch next := d.peek(); {
		case next == '[' && outermost && name == "batch":
			d.list()
			batched = true
		case next == '{' && name == "properties":
			m.properties = d.fieldsOf(m)
		case next == '{' && name == "traits":
			m.traits = d.fieldsOf(m)
		case next == '{' && name == "identities":
			d.identities(m)
		default:
			m.set(name, d.value())
		}
	}
	m.text = d.text[from:d.at]
	return batched
}

func (m *members) set(name string, value Value) {
	var member *Value
	switch name {
	case "type":
		member = &m.kind
	case "event":
		member = &m.event
	case "userId":
		member = &m.userID
	case "anonymousId":
		member = &m.anonymousID
	case "previousId":
		member = &m.previousID
	case "messageId":
		member = &m.messageID
	case "timestamp":
		member = &m.timestamp
	case "originalTimestamp":
		member = &m.originalTimestamp
	case "sentAt":
		member = &m.sentAt
	case "receivedAt":
		member = &m.arrived
	case "name":
		member = &m.name
	case "category":
		member = &m.category
	case "writeKey":
		member = &m.writeKey
	case "distinct_id":
		member = &m.distinctID
	case "login_id":
		member = &m.loginID
	case "anonymous_id":
		member = &m.deviceID
	case "original_id":
		member = &m.originalID
	case "time":
		member = &m.time
	case "_flush_time":
		member = &m.flushTime
	case "time_free":
		member = &m.timeFree
	case "_track_id":
		member = &m.trackID
	default:
		return
	}
	m.keep(member, name, value)
}

func (m *members) keep(member *Value, name string, value Value) {
	switch {
	case value.IsComposite():
		m.flaw = fault.New(fault.InvalidInput, "%q is an object or a list; give it one value", name)
	case value != "null" && value != `""`:
		*member = value
	}
}

func (d *decoder) identities(m *members) {
	for more := d.enter('}'); more; more = d.more('}') {
		switch name, value := d.name(), d.value(); name {
		case "$identity_login_id":
			m.keep(&m.identityLogin, name, value)
		case "$identity_anonymous_id":
			m.keep(&m.identityDevice, name, value)
		}
	}
}

func (d *decoder) fieldsOf(m *members) []Field {
	// Growing would copy the fields of earlier calls, which keep those that they have.
	if n := cap(d.fields); n-len(d.fields) < n/8 && n >= MaxFields {
		d.fields = make([]Field, 0, n)
	}
	from := len(d.fields)
	if d.flatten("", from+MaxFields); len(d.fields) > from+MaxFields {
		m.flaw = fault.New(fault.OverLimit, "the message has more than %d properties or traits", MaxFields)
		d.fields = d.fields[:from]
	} else if d.spare <= 0 {
		m.flaw = fault.New(fault.OverLimit, "the names of nested fields, written out, are more than twice as long as the request")
	}
	return d.fields[from:len(d.fields):len(d.fields)]
}

// longestPath is as long as a name can be. It bounds how deep flatten goes.
const longestPath = 200

// flatten appends the members of an object to the fields, until those are one more than most.
func (d *decoder) flatten(path string, most int) {
	for more := d.enter('}'); more; more = d.more('}') {
		switch name := d.name(); {
		case len(d.fields) > most:
			d.value()
		case d.peek() == '{' && len(path)+len(name) < longestPath && d.spare > 0:
			d.spare -= len(path) + len(name)
			d.flatten(path+name+".", most)
		default:
			d.spare -= len(path)
			d.fields = append(d.fields, Field{path + name, d.value()})
		}
	}
}

// typeName is in small letters, as both protocols spell it. An export from a warehouse may have it in capitals.
func (m *members) typeName() string { return strings.ToLower(m.kind.Text()) }

// call is what the messages of both protocols have in common.
func (m *members) call(kind string, known bool) Call {
	c := Call{Text: m.text, Flaw: m.flaw}
	switch {
	case kind == "":
		c.Flaw = cmp.Or[error](c.Flaw, fault.New(fault.InvalidInput, "the message has no type"))
	case !known:
		c.Flaw = Unsupported(kind)
	}
	return c
}
