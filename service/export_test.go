package service_test

import (
	"math/bits"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func (f *fixture) export(request service.MembersRequest, format string) string {
	f.t.Helper()
	export, err := f.Export(f.t.Context(), request, format)
	f.must(err)
	var out strings.Builder
	f.must(export.Write(f.t.Context(), &out))
	return out.String()
}

func TestPlainBitmapsHaveTheBytesOfSETBIT(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, id := range []service.UserID{"0", "1", "7", "10", "999999", "1000000", "3000013"} {
		f.tag("chosen", "", id)
		f.must(f.redis.Client.Do(t.Context(), "SETBIT", "recipe", string(id), 1).Err())
	}
	want, err := f.redis.Client.Get(t.Context(), "recipe").Bytes()
	f.must(err)
	request := service.MembersRequest{Query: "chosen"}
	if got := f.export(request, "redis"); got != string(want) {
		t.Errorf("redis has %d bytes from %.2x, want %d from %.2x", len(got), got, len(want), want)
	}
	for i, b := range want {
		want[i] = bits.Reverse8(b)
	}
	if got := f.export(request, "bitset"); got != string(want) || got[:2] != "\x83\x04" {
		t.Errorf("bitset has %d bytes from %.2x, want %d from 8304", len(got), got, len(want))
	}
	if got := f.export(service.MembersRequest{Query: "not chosen"}, "redis"); got != "" {
		t.Errorf("an empty set has %d bytes", len(got))
	}
}

func TestAFormatThatCannotHoldASetIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	for _, format := range []string{"redis", "bitset", "roaring"} {
		_, err := f.Export(t.Context(), service.MembersRequest{Query: "all"}, format)
		f.expectFault(err, fault.InvalidInput, "has text ids")
		if f.export(service.MembersRequest{Query: "vip"}, format) == "" {
			t.Errorf("%s is empty for a numeric set, in a store with text ids", format)
		}
	}
	f.tag("large", "", "2147483647")
	_, err := f.Export(t.Context(), service.MembersRequest{Query: "large"}, "bitset")
	f.must(err)
	f.tag("large", "", "2147483648")
	_, err = f.Export(t.Context(), service.MembersRequest{Query: "large"}, "bitset")
	f.expectFault(err, fault.InvalidInput, "BitSet ends at 2147483647")
	_, err = f.Export(t.Context(), service.MembersRequest{Query: "vip"}, "xml")
	f.expectFault(err, fault.InvalidInput, "csv, xlsx, txt, redis, bitset or roaring")
}

func TestExportedIDsStayText(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, id := range []service.UserID{"张三", "=1+1", "a,b", "42"} {
		f.tag("odd", "", id)
	}
	for format, want := range map[string]string{"txt": "42\n张三\n=1+1\na,b\n", "csv": "\ufeffuser_id\n42\n张三\n'=1+1\n\"a,b\"\n"} {
		if got := strings.ReplaceAll(f.export(service.MembersRequest{Query: "odd"}, format), "\r\n", "\n"); got != want {
			t.Errorf("%s is %q, want %q", format, got, want)
		}
	}
}

func TestAListOverLostDaysNeedsPartial(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*fixture){
		"evicted": func(f *fixture) { f.lose("{0}:day:2026-12-22:signin") },
		"expired": func(f *fixture) { f.now = f.now.AddDate(0, 0, 400) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.record("signin", "2026-12-22", "1", "2")
			f.now = f.now.AddDate(0, 0, 2)
			f.record("signin", "2026-12-27", "2")
			request := service.MembersRequest{Query: "not signin[2026-12-22..2026-12-27]"}
			if got := f.export(request, "txt"); got != "" {
				t.Errorf("before the loss, the absent users are %q", got)
			}
			lose(f)
			_, err := f.Members(t.Context(), request)
			f.expectFault(err, fault.Conflict, "partial=true")
			_, err = f.Export(t.Context(), request, "roaring")
			f.expectFault(err, fault.Conflict, "partial=true")
			if request.Partial = true; f.export(request, "txt") != "1\n" {
				t.Errorf("with partial, the absent users are %q, want 1", f.export(request, "txt"))
			}
		})
	}
}
