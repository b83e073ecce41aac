package service_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rollcall/service"
)

func (f *fixture) discover() *service.Discovery {
	f.t.Helper()
	found, err := f.Discover(f.t.Context(), nil)
	f.must(err)
	return found
}

// proposed words each proposal: its name, its readings, its keys and its newest count.
func proposed(d *service.Discovery) (lines []string) {
	for _, p := range d.Proposals {
		choices := p.Choices
		if p.Question == "" {
			choices = []service.Choice{{Attachment: p.Attachment}}
		}
		words := []string{p.Name}
		for _, c := range choices {
			reading := c.Pattern
			if n := c.SegmentSize + int64(c.FirstDayBit); n > 0 {
				reading = fmt.Sprint(c.Pattern, "/", n)
			}
			words = append(words, reading)
		}
		if words = append(words, fmt.Sprintf("keys=%d", p.Keys)); p.Newest != nil {
			words = append(words, fmt.Sprintf("%s=%d", p.Newest.Of, p.Newest.Count))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestDiscoveryReadsEachLayout(t *testing.T) {
	t.Parallel()
	type keys map[string][]int64
	for name, c := range map[string]struct {
		keys keys
		want []string
	}{
		"days": {
			keys{"sign:2026-12-01": {9}, "sign:2026-12-24": {9, 70}, "app:{dau}:20261201": {900}},
			[]string{"app:dau app:{dau}:<yyyyMMdd> keys=1 2026-12-01=1", "sign sign:<yyyy-MM-dd> keys=2 2026-12-24=2"},
		},
		"hours":             {keys{"pv:2026122409": {9}, "pv:2026122410": {9, 70}}, []string{"pv pv:<yyyyMMddHH> keys=2 2026-12-24 10:00=2"}},
		"printable by luck": {keys{"a:20261223": {2, 3}, "a:20261224": {90}, "b:20261224": {1, 2}}, []string{"a a:<yyyyMMdd> keys=2 2026-12-24=1", "b b:<yyyyMMdd> keys=1 2026-12-24=2"}},
		"day or month":      {keys{"a:01-12-2026": {90}}, []string{"a a:<dd-MM-yyyy> a:<MM-dd-yyyy> keys=1 2026-12-01=1"}},
		"one key":           {keys{"vip_users": {7, 900}, "\xff\x00": {90}}, []string{"keys <xFF><x00> keys=1 =1", "vip_users vip_users keys=1 =2"}},
		"tags":              {keys{"page_uv:home": {7, 90}, "page_uv:pricing": {90}}, []string{"page_uv page_uv:<name> keys=2 home=2"}},
		"tags or dimension": {keys{"city:北京": {7, 90}, "city:上海": {91}}, []string{"city city:<name> city:<value> keys=2 上海=1"}},
		"tags beside days": {
			keys{"s:20261224": {90}, "s:ban": {90}, "s:vip": {90}},
			[]string{"s s:<yyyyMMdd> keys=1 2026-12-24=1", "s:ban s:ban keys=1 =1", "s:vip s:vip keys=1 =1"},
		},
		"full segments": {
			keys{"a:2026-12-24:0": {65_500}, "a:2026-12-24:1": {65_400}, "a:2026-12-24:2": {90}},
			[]string{"a a:<yyyy-MM-dd>:<segment>/65536 keys=3 2026-12-24=3"},
		},
		"segments or pages": {
			keys{"a:0": {999_990}, "a:1": {999_000}},
			[]string{"a a:<segment>/1000000 a:<name> a:<value> keys=2 =2"},
		},
		"unknown segment size": {
			keys{"a:20261224:0": {700_000}, "a:20261224:30": {90}},
			[]string{"a a:<yyyyMMdd>:<segment>/1000000 a:<yyyyMMdd>:<segment>/1048576 a:<yyyyMMdd>:<segment>/2000000 a:<yyyyMMdd>:<name> keys=2 2026-12-24=2"},
		},
		"day 1 at bit 0":    {keys{"s:7:202612": {0, 23}, "s:8:202612": {23}}, []string{"s s:<user>:<yyyyMM> keys=2 2026-12-24=2"}},
		"day 1 at bit 1":    {keys{"s:7:202611": {30}, "s:8:202612": {23}}, []string{"s s:<user>:<yyyyMM>/1 keys=2 2026-12-23=1"}},
		"day 1 at either":   {keys{"s:ann:2026": {40}, "s:bob:2026": {300}}, []string{"s s:<user>:<yyyy>/1 s:<user>:<yyyy> keys=2"}},
		"months of users":   {keys{"mau:202612": {900}, "mau:ios:202612": {900}, "mau:web:202612": {900}}, nil},
		"temporary results": {keys{"tmp:and:20261224": {900}}, nil},
		"bitmapist": {
			keys{
				"trackist_song_played_2026-1-5": {90}, "trackist_song_played_2026-12-24": {90, 91}, "trackist_song_played_W2026-2": {90},
				"trackist_song_played_2026-1": {90}, "trackist_song_played_2026-12-24-9": {90}, "bitmapist_paid_u": {90},
				"trackist_bitop_AND_trackist_a_2026-1-5-trackist_b_2026-1-5": {90}, "bitmapist_a_2026-12-24": {90},
			},
			[]string{
				"a bitmapist_a_<yyyy-M-d> keys=1 2026-12-24=1", "song_played trackist_song_played_<yyyy-M-d> keys=2 2026-12-24=2",
				"song_played_hourly trackist_song_played_<yyyy-M-d-H> keys=1 2026-12-24 09:00=1", "paid bitmapist_paid_u keys=1 =1",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			for key, offsets := range c.keys {
				f.setBits(key, 0, offsets...)
			}
			found := f.discover()
			if diff := cmp.Diff(c.want, proposed(found)); diff != "" {
				t.Error(diff)
			}
			for _, p := range found.Proposals {
				for _, choice := range append(p.Choices, service.Choice{Attachment: p.Attachment}) {
					_, err := f.Attach(t.Context(), choice.Attachment)
					f.must(err)
				}
			}
			for _, p := range f.discover().Proposals {
				if !p.Attached {
					t.Errorf("%s is not shown as attached", p.Pattern)
				}
			}
		})
	}
}

func TestDiscoveryProposesOnlyBitmaps(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ctx, client, dice := t.Context(), f.redis.Client, rand.New(rand.NewPCG(1, 2))
	var gzipped, deflated bytes.Buffer
	for _, w := range []io.WriteCloser{gzip.NewWriter(&gzipped), zlib.NewWriter(&deflated)} {
		_, _ = fmt.Fprint(w, dice.Perm(500))
		f.must(w.Close())
	}
	for name, value := range map[string]string{
		"json": `{"id":7,"name":"张三"}`, "empty": "[]", "counter": "42", "digit": "7", "flag": "ok", "html": strings.Repeat("<p>你好</p>\n", 200),
		"java": "\xac\xed\x00\x05t\x00\x01a", "pickle": "\x80\x02K\x07.", "msgpack": "\x82\xa4name\xa5alice\xa3age\x07", "php": `a:1:{i:0;i:7;}`,
		"gzip": gzipped.String(), "zlib": deflated.String(),
	} {
		for _, key := range []string{name, name + ":2026-12-23", name + ":2026-12-24", "app:" + name, name + "s:1:202612", name + "s:2:202612"} {
			if name != "pickle" || !strings.HasSuffix(key, "202612") {
				f.must(client.Set(ctx, key, value, 0).Err())
			}
		}
	}
	f.must(client.PFAdd(ctx, "uv:2026-12-24", 1, 2, 3).Err())
	f.must(client.SAdd(ctx, "set:2026-12-24", 1).Err())
	f.setBits("app:vip", 0, 90)
	f.setBits("dense:2026-12-24", 0, 90)
	for i, b := range []byte("a dense day") {
		for bit := range 8 {
			f.must(client.SetBit(ctx, "dense:2026-12-23", int64(8*i+bit), int(b>>(7-bit)&1)).Err())
		}
	}
	want := []string{"dense dense:<yyyy-MM-dd> keys=2 2026-12-24=1", "app:vip app:vip keys=1 =1"}
	if diff := cmp.Diff(want, proposed(f.discover())); diff != "" {
		t.Error(diff)
	}
}

func TestAcceptingAttachesWhatIsClearAndArchivesWhatExpires(t *testing.T) {
	t.Parallel()
	for archive, afterwards := range map[bool]string{true: "2 complete", false: "null missing"} {
		f := newFixture(t)
		f.tag("sign", "", "1")
		f.setBits("sign:2026-12-24", 48*hour, 7, 90)
		f.setBits("town:北京", 0, 7)
		f.setBits("town:上海", 0, 90)
		var err error
		f.Service, err = f.open(service.Config{Redis: f.redis.URL, Source: f.redis.ReadOnlyURL(t), Timezone: "Asia/Shanghai"})
		f.must(err)
		found := f.discover()
		if p := found.Proposals[0]; !p.Archive || p.ArchiveBytesPerDay != 256 {
			t.Errorf("archiving is not proposed with its cost: %+v", p)
		}
		f.must(f.Accept(t.Context(), found, archive, nil))
		attached, err := f.Attachments(t.Context())
		f.must(err)
		if diff := cmp.Diff([]service.Attachment{{Name: "sign_2", Pattern: "sign:<yyyy-MM-dd>", Archive: archive}}, attached); diff != "" {
			t.Error(diff)
		}
		f.must(f.redis.Client.Del(t.Context(), "sign:2026-12-24").Err())
		f.Refresh()
		f.expect("sign_2[2026-12-24]", afterwards)
	}
}
