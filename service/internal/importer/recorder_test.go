package importer

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

// testNow is in a zone eight hours ahead of UTC.
var testNow = time.Date(2026, 12, 25, 12, 0, 0, 0, time.FixedZone("", 8*60*60))

// recorder is a batch that shows what was put into it.
type recorder struct {
	added   []string
	values  map[string]string
	keeping service.Keeping
	// fingerprints has one for each occurrence.
	fingerprints []uint64
}

func (r *recorder) Keep(keeping service.Keeping) error {
	r.keeping = keeping
	return nil
}

func (r *recorder) Counts(string) bool { return r.keeping.Times }

// Add shows only the user, and then each amount and property.
func (r *recorder) Add(o service.Occurrence) error {
	shown := []string{o.User}
	for _, value := range o.Amounts {
		if value == nil {
			shown = append(shown, "none")
		} else {
			shown = append(shown, value.String())
		}
	}
	for i, value := range o.Properties {
		shown = append(shown, r.keeping.Properties[i]+"="+value)
	}
	r.fingerprints = append(r.fingerprints, o.Fingerprint)
	return r.add("%s", strings.Join(shown, " "))
}

func (r *recorder) AddDay(event, user string, day period.Day) error {
	return r.add("%s %s %s", user, event, day)
}

func (r *recorder) AddHour(event, user string, hour period.Hour) error {
	return r.add("%s %s %s", user, event, hour)
}

func (r *recorder) AddTag(tag, user string) error { return r.add("%s #%s", user, tag) }

func (r *recorder) SetValue(dimension, user, value string) error {
	r.values[user+" "+dimension] = value
	return nil
}

func (r *recorder) add(format string, args ...any) error {
	r.added = append(r.added, fmt.Sprintf(format, args...))
	return nil
}

// shown is the events and tags in the file's order, then the values.
func (r *recorder) shown() []string {
	shown := slices.Clone(r.added)
	for _, key := range slices.Sorted(maps.Keys(r.values)) {
		shown = append(shown, key+"="+r.values[key])
	}
	return shown
}

func readFrom(t testing.TB, file io.Reader, options Options) ([]string, *Summary, error) {
	into, summary := &recorder{values: map[string]string{}}, newSummary(options.DryRun)
	err := read(t.Context(), only(file), options, testNow, into, new(logs), summary)
	return into.shown(), summary, err
}

func wantRead(t *testing.T, file string, options Options, want ...string) *Summary {
	t.Helper()
	got, summary, err := readFrom(t, strings.NewReader(file), options)
	if err != nil {
		t.Fatalf("%q was refused: %v", shorten(file), err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%q (-want +got):\n%s", shorten(file), diff)
	}
	return summary
}

func wantRefused(t *testing.T, file string, options Options, words string) {
	t.Helper()
	got, _, err := readFrom(t, strings.NewReader(file), options)
	if err == nil {
		t.Fatalf("%q was read as %q; want an error with %q", shorten(file), got, words)
	}
	if !strings.Contains(err.Error(), words) || !fault.From(err).Code.BadInput() {
		t.Errorf("got %s %q; want bad input with %q", fault.From(err).Code, err, words)
	}
}

func wantNote(t *testing.T, summary *Summary, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(summary.Notes, "\n"), words) {
		t.Errorf("the notes %q lack %q", summary.Notes, words)
	}
}
