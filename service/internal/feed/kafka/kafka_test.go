package kafka

import (
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
)

func TestAnAddressHasNoCredentials(t *testing.T) {
	for url, want := range map[string]string{
		"kafka://k1/events": "kafka://k1:9092/events",
		"KAFKA://ann:hunter%2F2@k1:9093,[::1],k3/a.b_c-d?sasl=SCRAM-SHA-512&tls=true&group=g&start=latest": "kafka://k1:9093,[::1]:9092,k3:9092/a.b_c-d",
	} {
		if s, err := New(feed.Config{URL: url}); err != nil || s.Address() != want {
			t.Errorf("%s gave %v, %v", url, s, err)
		}
	}
}

var badURLs = map[string]string{
	"kafka://ann:hunter2@k1":                                 "topic's name",
	"kafka://ann:hunter2@k1/a/b":                             "topic's name",
	"kafka://ann:hunter2@/events":                            "needs a host",
	"kafka://ann:hunter2/events":                             "needs a host",
	"kafka://ann:hunter2@k1,/events":                         "needs a host",
	"kafka://ann:hunter2@k1:99999/events":                    "needs a port",
	"kafka://ann:1/hunter2@k1/events":                        "malformed",
	"kafka://ann:1?hunter2@k1/events":                        "malformed",
	"kafka://ann:hunter2%zz@k1/events":                       "malformed",
	"kafka://hunter2@k1/events":                              "both a user and a password",
	"kafka://k1/events?sasl=plain":                           "both a user and a password",
	"kafka://ann:x@k1/events?sasl=hunter2":                   "sasl must be",
	"kafka://k1/events?start=hunter2":                        "start must be",
	"kafka://k1/events?tls=hunter2":                          "tls must be",
	"kafka://k1/events?tls=true&tls=false":                   "tls twice",
	"kafka://k1/events?password=hunter2":                     "unknown option password",
	"kafka://k1/events?ssl.ca.location=ca.pem":               "ssl.ca.location is refused",
	"kafka://k1/events?ssl.truststore.location=trust.jks":    "ssl.truststore.location is refused",
	"kafka://k1/events?sasl.kerberos.keytab=rollcall.keytab": "sasl.kerberos.keytab is refused",
	"kafka://k1/events?ca=ca.pem":                            "no file is read",
	"kafka://k1/events?cert=client.pem&key=hunter2":          "no file is read",
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	for url, want := range badURLs {
		_, err := New(feed.Config{URL: url})
		if err == nil || fault.From(err).Field != "url" || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v, want %q", url, err, want)
		}
	}
	if _, err := New(feed.Config{URL: "kafka://k1/events", Cursor: "id"}); err == nil || fault.From(err).Field != "cursor" {
		t.Errorf("a cursor gave %v", err)
	}
}

// FuzzURL checks that nothing before an @ gets into the address, which is shown. It connects to nothing.
func FuzzURL(f *testing.F) {
	for url := range badURLs {
		f.Add(url)
	}
	f.Fuzz(func(t *testing.T, url string) {
		s, err := New(feed.Config{URL: url})
		if err != nil && fault.From(err).Field != "url" || err == nil && strings.ContainsAny(s.Address(), "@?") {
			t.Errorf("%q gave %v, %v", url, s, err)
		}
	})
}

func TestAPlaceOutsideItsPartition(t *testing.T) {
	old, remade, unnamed := identity{"events", "01"}, identity{"events", "02"}, identity{Name: "events"}
	for _, c := range []struct {
		was, is   identity
		next      int64
		era       int
		from      int64
		wantWords string
	}{
		{old, old, 10, 0, 10, ""},
		{old, old, 20, 0, 20, ""},
		{unnamed, old, 15, 0, 15, ""},
		{old, old, 4, 0, 10, "deleted offsets 4 to 9"},
		{old, old, 25, 1, 20, "lost the end"},
		{old, remade, 15, 1, 10, "made again"},
		{unnamed, unnamed, 25, 1, 10, "made again"},
		{identity{Name: "other"}, unnamed, 15, 1, 10, "another one"},
	} {
		got, loss := place{identity: c.was, next: c.next}.within(survey{topic: c.is, starts: []int64{10}, ends: []int64{20}}, 0)
		if got.era != c.era || got.next != c.from || loss.IsZero() != (c.wantWords == "") || !strings.Contains(loss.String(), c.wantWords) {
			t.Errorf("%+v gave %+v, %q", c, got, loss)
		}
	}
}
