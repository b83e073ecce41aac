package sdk

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
)

// brief is the calls with a bar between them, each as its kind, event, user, anonymous id, times, id and fields, or as its flaw.
func brief(calls []Call) string {
	var all []string
	for _, c := range calls {
		if c.Flaw != nil {
			all = append(all, c.Flaw.Error())
			continue
		}
		words := []string{[...]string{"link", "track", "set", "once", "unset"}[c.Kind]}
		for i, part := range []string{c.Event, c.User, c.Anonymous, c.Time, c.Sent, c.ID} {
			if part != "" {
				words = append(words, [...]string{"", "user=", "anon=", "at=", "sent=", "id="}[i]+part)
			}
		}
		if c.Unsure {
			words = append(words, "unsure")
		}
		for _, field := range c.Fields {
			words = append(words, field.Name+":"+field.Text())
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, " | ")
}

var segmentCases = map[string]string{
	`{"event":"order","userId":42,"messageId":"m","timestamp":"T","sentAt":"S","context":{"event":[{}]},"properties":{"revenue":19.90}}`: "track order user=42 at=T sent=S id=m revenue:19.90",
	"\ufeff" + `{"type":"identify","userId":"\u5f20","anonymousId":"a","traits":{"address":{"city":"北京"},"plan":null}}`:                  "set user=张 anon=a address.city:北京 plan:",
	`{"type":"page","userId":null,"anonymousId":"a","name":"Home","category":"c","properties":{"name":"Own"}}`:                           "track page anon=a name:Own category:c",
	`{"type":"screen","anonymousId":"a","originalTimestamp":"O"}`:                                                                        "track screen anon=a at=O",
	`{"type":"alias","userId":"42","previousId":"p","anonymousId":"a"}`:                                                                  "link user=42 anon=p | link user=42 anon=a",
	`{"type":"alias","userId":"42"}`: `a message of the type "alias" needs both userId and previousId`,
	`{"type":"group","userId":"42"}`: `messages of the type "group" are not supported`,
	`{"batch":[7,{"userId":[1]},{"event":"e","userId":"1","sentAt":"x"}],"sentAt":"S"}`: `a message must be a JSON object | "userId" is an object or a list; give it one value | track e user=1 sent=S`,
	`{"type":"Track","event":"E","userId":"1"}`:                                         "track E user=1",
	`{"batch":[]}`: "",
}

var sensorsCases = map[string]string{
	`{"type":"TRACK","event":"E","distinct_id":"1"}`:                                                                                                          "track E user=1",
	`{"type":"track","event":"e","distinct_id":"a","anonymous_id":"a","time":5,"_flush_time":6,"_track_id":7}`:                                                "track e anon=a at=5 sent=6 id=7@5",
	`{"type":"track","event":"e","distinct_id":"u","login_id":"u","anonymous_id":"a"}`:                                                                        "track e user=u anon=a",
	`{"type":"track","event":"e","distinct_id":"u","properties":{"$is_login_id":true,"n":1}}`:                                                                 "track e user=u n:1",
	`{"type":"track","event":"e","distinct_id":"u","time":5,"_flush_time":6,"time_free":true}`:                                                                "track e anon=u at=5 unsure",
	`{"type":"track","event":"e","distinct_id":42}`:                                                                                                           "track e user=42",
	`{"type":"track","event":"e","distinct_id":"42","properties":{"$is_login_id":false}}`:                                                                     "track e anon=42",
	`{"type":"track_id_bind","event":"$BindID","distinct_id":"u","identities":{"$identity_login_id":"u","$identity_anonymous_id":"a","$identity_email":"x"}}`: "link user=u anon=a",
	`{"type":"track_signup","distinct_id":"42","original_id":"a"}`:                                                                                            "track $SignUp user=42 anon=a",
	`{"type":"track_signup","distinct_id":"u","original_id":"a"}`:                                                                                             "track $SignUp user=u anon=a | link user=u anon=u",
	`[{"type":"profile_set_once","distinct_id":"1","properties":{"a":"b"}},{"type":"profile_unset","distinct_id":"1","properties":{"a":true}}]`:               "once user=1 a:b | unset user=1 a:true",
	`[{"type":"profile_increment","distinct_id":"1"},{"distinct_id":"1"}]`:                                                                                    `messages of the type "profile_increment" are not supported | the message has no type`,
}

func TestMessagesBecomeCalls(t *testing.T) {
	for text, want := range segmentCases {
		if batch, err := Segment(text, "track"); err != nil || brief(batch.Calls) != want {
			t.Errorf("%s\ngives %s, %v\n want %s", text, brief(batch.Calls), err, want)
		}
	}
	for text, want := range sensorsCases {
		if batch, err := Sensors(text); err != nil || brief(batch.Calls) != want {
			t.Errorf("%s\ngives %s, %v\n want %s", text, brief(batch.Calls), err, want)
		}
		if calls, found := Find(nil, text); !found || brief(calls) != want {
			t.Errorf("%s is found as %s", text, brief(calls))
		}
	}
}

func TestOtherRecordsAreNotFound(t *testing.T) {
	for _, text := range []string{
		`{"user":"1","event":"e"}`, `{"userId":"1","event":"e"}`, `{"userId":"1","type":"click"}`, `{"distinct_id":"1","event":"e"}`, `{"type":"track","userId":"1"`,
	} {
		if calls, found := Find(nil, text); found {
			t.Errorf("%s is found as %s", text, brief(calls))
		}
	}
}

func TestLimits(t *testing.T) {
	const good = `{"event":"e","userId":"1","properties":{"a":1}}`
	list := func(item string, n int) string { return strings.TrimSuffix(strings.Repeat(item+",", n), ",") }
	if batch, err := Segment("["+list(good, MaxMessages)+"]", "track"); err != nil || brief(batch.Calls) != strings.ReplaceAll(list("track e user=1 a:1", MaxMessages), ",", " | ") {
		t.Errorf("a full batch gives %d calls and %v", len(batch.Calls), err)
	}
	if _, err := Segment("["+list(good, MaxMessages+1)+"]", "track"); err == nil || !strings.Contains(err.Error(), "up to 10000 messages") {
		t.Errorf("one message too many gives %v", err)
	}
	const depth = 500_000
	deep := strings.Repeat(`{"":`, depth) + "1" + strings.Repeat("}", depth)
	batch, err := Segment(fmt.Sprintf(`[{"properties":{%s}},{"context":%s,"properties":%[2]s},%s]`, list(`"a":1`, MaxFields+1), deep, good), "track")
	if err != nil || !strings.Contains(brief(batch.Calls[:1]), "more than 1000 properties") || batch.Calls[1].Flaw != nil || brief(batch.Calls[2:]) != "track e user=1 a:1" {
		t.Errorf("a wide and a deep message give %.200s, %v", brief(batch.Calls), err)
	}
}

func TestLongPathsCannotMultiplyARequest(t *testing.T) {
	nested := `{"properties":{"` + strings.Repeat("p", longestPath-1) + `":{"a":1` + strings.Repeat(`,"a":1`, MaxFields-1) + `}}}`
	body := "[" + nested + strings.Repeat(","+nested, 99) + "]"
	batch, err := Segment(body, "track")
	names := 0
	for _, call := range batch.Calls {
		for _, field := range call.Fields {
			names += len(field.Name)
		}
	}
	if err != nil || names > 3*len(body) || batch.Calls[0].Flaw != nil || batch.Calls[99].Flaw == nil {
		t.Errorf("%d bytes give names of %d, the last call %.100s, and %v", len(body), names, brief(batch.Calls[99:]), err)
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text)) // a buffer takes every write
	_ = writer.Close()
	return packed.String()
}

func escaped(data string) string {
	return url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(data)))
}

const formLimit = 1000

var formCases = map[string]string{
	"data=" + escaped(`{"a":"~~~"}`) + "&ext=crc%3D1":                        `{"a":"~~~"}`,
	"data=eyJhIjoifn5+In0":                                                   `{"a":"~~~"}`,
	"crc=1&gzip=1&data_list=" + escaped(gzipped("[]")):                       "[]",
	"gzip=1&data_list=" + escaped(gzipped(strings.Repeat(" ", formLimit+1))): "the data unpacks to more than 1.0 kB",
	"gzip=1&data_list=" + escaped(gzipped("[]")[:20]):                        "the data is not gzip",
	"gzip=9&data_list=W10":                                                   "gzip is 0 or 1",
	"data=%":                                                                 "the form cannot be read",
	"data={}":                                                                "the data is not base64",
	"token=x":                                                                "data or data_list is needed",
}

func TestSensorsData(t *testing.T) {
	for form, want := range formCases {
		got, err := SensorsData(form, formLimit)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%.60s gives %s, want %s", form, got, want)
		}
	}
}

// FuzzDecode holds the scanner to encoding/json: the two take the same texts, and all that a call quotes is JSON.
func FuzzDecode(f *testing.F) {
	for _, cases := range []map[string]string{segmentCases, sensorsCases} {
		for text := range cases {
			f.Add(text)
		}
	}
	for _, text := range []string{`[-0.1e+2,"\ud800\n",{"a":[[],{}]}]`, `[01]`, `[1.]`, `{"a":tru}`, `{"a":"\x"}`, `{"a":1,}`, `[{"a":[}]]`, `{"a"`, "{}\x00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 10_000 { // encoding/json refuses what is nested deeper
			t.Skip()
		}
		bare := strings.TrimPrefix(text, "\ufeff")
		valid := json.Valid([]byte(bare)) && Value(strings.TrimSpace(bare)).IsComposite()
		segment, segmentErr := Segment(text, "track")
		sensors, sensorsErr := Sensors(text)
		if (segmentErr == nil) != valid || (sensorsErr == nil) != valid {
			t.Fatalf("valid is %t, and the errors are %v and %v", valid, segmentErr, sensorsErr)
		}
		found, _ := Find(nil, text)
		for _, call := range append(append(segment.Calls, sensors.Calls...), found...) {
			if !json.Valid([]byte(call.Text)) {
				t.Errorf("a call has the text %q", call.Text)
			}
			for _, field := range call.Fields {
				if !json.Valid([]byte(field.Value)) {
					t.Errorf("the field %q has the value %q", field.Name, field.Value)
				}
			}
		}
	})
}

func FuzzSensorsData(f *testing.F) {
	for form := range formCases {
		f.Add(form)
	}
	f.Fuzz(func(t *testing.T, form string) {
		data, err := SensorsData(form, formLimit)
		if err != nil {
			return
		}
		if len(data) > formLimit {
			t.Fatalf("%d bytes passed the limit", len(data))
		}
		if again, err := SensorsData("gzip=1&data="+escaped(gzipped(data)), formLimit); again != data || err != nil {
			t.Errorf("%q comes back as %q, %v", data, again, err)
		}
	})
}
