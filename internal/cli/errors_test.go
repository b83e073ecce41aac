package cli

import (
	"errors"
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/message"
)

func TestAnErrorIsReportedUnderItsFlag(t *testing.T) {
	unit := fault.Invalid("unit", "%s is day or week", message.Field("unit"))
	for _, c := range []struct {
		line string
		err  error
		want string
	}{
		{"trend signin", unit, "--unit is day or week"},
		{"trend signin", errors.Join(unit, nil), "--unit is day or week"},
		{"count signin", unit, "unit is day or week"},
		{"count signin", fault.Invalid("to", "no such day"), "--to: no such day"},
		{"count signin", fault.InField("where", fault.At(3, "no such name")), "no such name"},
		{"count signin", fault.Invalid("timezone", "no such zone"), "no such zone"},
		{"count signin", errors.New("no such luck"), "no such luck"},
		{"members vip", fault.Invalid("format", "the set has text ids"), "--format: the set has text ids"},
		{"configure keep", fault.Invalid("keep", "%s has expired", "keep"), "--keep: keep has expired"},
		{"delete signin", fault.Invalid("to", "give the last day"), "--to: give the last day"},
		{"tag add vip", fault.Invalid("keep", "too long"), "--keep: too long"},
		{"tag save vip signin", fault.Invalid("keep", "too long"), "--keep: too long"},
		{"import log.csv", fault.Invalid("tag", "a file goes into either a tag or events"), "a file goes into either a tag or events"},
	} {
		line, err := testParser(t).Parse(strings.Fields(c.line))
		if err != nil {
			t.Fatal(err)
		}
		if got := (&app{blamable: blamableFlags(line)}).errorWords(c.err).String(); got != c.want {
			t.Errorf("%s says %q, want %q", c.line, got, c.want)
		}
	}
}
