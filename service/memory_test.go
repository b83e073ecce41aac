package service_test

import (
	"slices"
	"testing"

	"rollcall/service"
)

func TestMemoryAgreesWithRedis(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.record("signin", "2026-12-21", idsUpTo(5000)...)
	expect := func(what string, keys, bytes int64, patterns ...string) {
		t.Helper()
		var wantKeys, wantBytes int64
		for _, pattern := range patterns {
			for _, key := range f.keys(pattern) {
				wantKeys, wantBytes = wantKeys+1, wantBytes+f.redis.Client.MemoryUsage(t.Context(), key, 0).Val()
			}
		}
		if keys == 0 || keys != wantKeys || bytes != wantBytes {
			t.Errorf("%s has %d keys of %d bytes, want %d of %d", what, keys, bytes, wantKeys, wantBytes)
		}
	}
	result, err := f.Memory(t.Context(), service.MemoryRequest{})
	f.must(err)
	expect("the store", result.Keys, result.Bytes, "*")
	signin := result.Groups[0]
	expect("the largest group", signin.Keys, signin.Bytes, "*:day:*:signin", "*:hour:*:signin")
	if signin.Name != "signin" || signin.Expiring != signin.Keys {
		t.Errorf("the largest group is %s, and %d of its %d keys expire", signin.Name, signin.Expiring, signin.Keys)
	}
	city := result.Groups[slices.IndexFunc(result.Groups, func(g service.KeyGroup) bool { return g.Name == "city" })]
	expect("city", city.Keys, city.Bytes, "*:slice:*:city")

	result, err = f.Memory(t.Context(), service.MemoryRequest{Match: "*:vip"})
	f.must(err)
	expect("the match", result.Keys, result.Bytes, "*:vip")
}
