package service_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/receivertest"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/internal/keyspace"
	"rollcall/service/report"
)

// format2 has backup.gz, keys.json.gz with each frozenKey, answers.json.gz with its answers, and logins.json. Its channels
// and feeds lead to ports that were once a test's, so a test gives them its own before anything is sent or read.
const format2 specimen = "format2"

// format2Frozen is the time on its clock.
var format2Frozen = time.Date(2026, 12, 25, 4, 1, 0, 0, time.UTC)

// frozenKey is a key in a form that any Redis can load.
type frozenKey struct {
	// Name lacks the prefix.
	Name string
	Type keyspace.Type
	TTL  time.Duration
	// Values is the string, the elements, the fields and values, or the scores and members.
	Values [][]byte
}

// frozenLogins is what the store has only digests of, or nothing.
type frozenLogins struct {
	Token, Collector  string
	Session, SignedOn account.Session
}

// specimenIdentity is another ann than the one who has a password.
var specimenIdentity = account.Identity{Issuer: "https://id.example.com", Subject: "248289761001", Names: []string{"ann"}, Role: account.Editor}

func (f *fixture) loadKeys(file []byte) {
	var keys []frozenKey
	f.must(json.Unmarshal(file, &keys))
	verbs := map[keyspace.Type]string{keyspace.String: "set", keyspace.List: "rpush", keyspace.Hash: "hset", keyspace.SortedSet: "zadd"}
	_, err := f.redis.Client.Pipelined(f.t.Context(), func(p redis.Pipeliner) error {
		for _, key := range keys {
			command := []any{verbs[key.Type], f.prefix + ":" + key.Name}
			for _, value := range key.Values {
				command = append(command, value)
			}
			if p.Do(f.t.Context(), command...); key.TTL > 0 {
				p.Expire(f.t.Context(), f.prefix+":"+key.Name, key.TTL)
			}
		}
		return nil
	})
	f.must(err)
}

var format2Loaders = map[string]func(*fixture, []byte){"keys.json.gz": (*fixture).loadKeys, "backup.gz": (*fixture).loadBackup}

func thawedFormat2(t *testing.T, file string) *fixture {
	f := newFixture(t)
	f.now = format2Frozen
	format2Loaders[file](f, f.thaw(format2, file))
	var err error
	f.Service, err = f.open(service.Config{Redis: f.redis.URL}) // the zone is the store's
	f.must(err)
	return f
}

// A kind of key that is newer than format 2 must be excepted here, and be in the specimen of its own format.
func TestTheSpecimenOfFormat2HasEveryKindOfKeyAndEveryEncoding(t *testing.T) {
	t.Parallel()
	var frozen []frozenKey
	f, keys, forms := &fixture{t: t}, storedKeys{}, map[string]bool{}
	f.must(json.Unmarshal(f.thaw(format2, "keys.json.gz"), &frozen))
	for _, key := range frozen {
		kind, err := rowFor(key.Name, key.Type)
		f.must(err)
		keys[key.Name] = storedKey{kind: kind}
		for _, form := range formsOf(kind, key.Values) {
			forms[form] = true
		}
	}
	keys.expectKinds(t, "the specimen has", func(*keyspace.Kind) bool { return true })
	for _, form := range []string{"a plain bitmap", "a list", "Roaring", "a tiny set", "open totals", "packed totals", "a set that lends"} {
		if !forms[form] {
			t.Errorf("the specimen lacks %s", form)
		}
	}
}

// formsOf names the encodings in a key, as docs/storage.md tells them apart.
func formsOf(kind *keyspace.Kind, values [][]byte) (forms []string) {
	switch {
	case kind == keyspace.TagSet && len(values[0]) == 125_000:
		return []string{"a plain bitmap"}
	case kind == keyspace.TagSet && values[0][0] < 0x10:
		return []string{"a list"}
	case kind == keyspace.TagSet:
		return []string{"Roaring"}
	case kind != keyspace.Index:
		return nil
	}
	for pair := range slices.Chunk(values, 2) {
		part, entry := string(pair[0]), strings.Split(string(pair[1]), ":")
		switch _, notDigits := strconv.Atoi(part); {
		case notDigits == nil:
			forms = append(forms, "a tiny set")
		case strings.HasPrefix(part, "totals:") && len(entry) > 6:
			forms = append(forms, "packed totals")
		case strings.HasPrefix(part, "totals:"):
			forms = append(forms, "open totals")
		case strings.HasPrefix(part, "day:") && entry[5] == "2":
			forms = append(forms, "a set that lends")
		}
	}
	return forms
}

func TestFormat2StillOpens(t *testing.T) {
	t.Parallel()
	for file := range format2Loaders {
		t.Run(file, func(t *testing.T) {
			f := thawedFormat2(t, file)
			var frozen answers
			f.must(json.Unmarshal(f.thaw(format2, "answers.json.gz"), &frozen))
			if file == "backup.gz" {
				maps.DeleteFunc(frozen, func(question string, _ json.RawMessage) bool { return slices.Contains(notInBackups, question) })
			}
			f.expectAnswers(frozen, f.answer(slices.Collect(maps.Keys(frozen))))
			f.expectNoProblems()
			collector := f.expectLogins()
			if file != "backup.gz" {
				f.expectRepeatsToAddNothing()
			}
			f.goOnWriting(collector)
			f.goOnSending()
			f.expectNoProblems()
		})
	}
}

func (f *fixture) expectLogins() (collector account.Token) {
	ctx, accounts := f.t.Context(), account.New(f.Service)
	var logins frozenLogins
	f.must(json.Unmarshal(f.thaw(format2, "logins.json"), &logins))
	_, err := accounts.Login(ctx, "here", "ann", specimenPassword)
	f.must(err)
	person, err := accounts.Resume(ctx, logins.Session)
	f.must(err)
	signedOn, err := accounts.Resume(ctx, logins.SignedOn)
	f.must(err)
	again, err := accounts.SignOn(ctx, specimenIdentity)
	if f.must(err); again.Name != logins.SignedOn.Name || again.Generation != logins.SignedOn.Generation {
		f.t.Errorf("%+v signs on again as %+v", logins.SignedOn, again)
	}
	bearer, err := accounts.Bearer(ctx, logins.Token)
	f.must(err)
	collector, err = accounts.TokenOf(ctx, logins.Collector)
	f.must(err)
	if got := fmt.Sprint(person.Role, " ", signedOn.Role, " ", bearer.Role, " ", collector.Role); got != "admin editor viewer collector" {
		f.t.Errorf("the sessions and the tokens have the roles %s", got)
	}
	return collector
}

// checkout is a message of Segment's SDK. The specimen has those of the ids 1, 2 and 3.
func checkout(id int, who, revenue string) string {
	return fmt.Sprintf(`{"type":"track","event":"checkout","messageId":"%d",%s,"timestamp":"2026-12-22T10:00:00Z","properties":{"revenue":%s,"os":"安卓"}}`, id, who, revenue)
}

func (f *fixture) receive(from account.Token, messages ...string) {
	f.t.Helper()
	batch, err := intake.SegmentMessages(`{"batch":[`+strings.Join(messages, ",")+`]}`, "")
	f.must(err)
	setAside, err := intake.New(f.Service).Receive(f.t.Context(), intake.Sender{Token: from}, batch)
	if f.must(err); setAside > 0 {
		f.t.Errorf("%d of %q were set aside", setAside, messages)
	}
}

// expectRepeatsToAddNothing is about tickets and receipts that expire, which a backup leaves out.
func (f *fixture) expectRepeatsToAddNothing() {
	f.receive(account.Token{}, checkout(3, `"userId":"李四"`, "-0.000001"))
	f.expectTotal("times(checkout)", "", "3 complete")
	if first, err := f.Once("retry").Record(f.t.Context(), service.Event{Event: "order", User: "张三"}); err != nil || !first[0] {
		f.t.Errorf("a repeat of the user's first order is told %v, %v", first, err)
	}
}

func (f *fixture) goOnWriting(collector account.Token) {
	// 张三 has paid 5, and twice 7 under an anonymous id whose merge waits.
	f.expectUsers("sum(pay[2026-12-22], revenue) = 14", "anon:a1")
	f.do(merging)
	f.expectUsers("sum(pay[2026-12-22], revenue) = 19", "张三")
	f.receive(collector, checkout(4, `"anonymousId":"phone"`, "0.1"))
	f.expectUsers("sum(checkout[2026-12-22], revenue) = 20", "1000001")

	f.do(importingPayments(service.AddTotals, twoDays[1], payers(300)...), paying(twoDays[1], payment{"300", 1, "ios"}, payment{"王五", 301, "ios"}))
	f.expectUsers("sum(pay[2026-12-23], revenue) > 299", "300 王五")
	f.record("visit", "2026-11-02", "2000001")
	f.expectUsers("visit[2026-11] and id in 2000000..2999999", "2000000 2000001")

	f.must(f.Erase(f.t.Context(), "anon:a1"))
	f.expectTotal(revenue, "", "20 complete")
	f.expect("trial:week", "2 complete")
	f.now = f.now.AddDate(0, 0, 8)
	f.must(f.Tidy(f.t.Context()))
	f.expect("trial:week", "null missing")
	f.now = format2Frozen.Add(time.Hour)
}

// goOnSending has the messages that wait in the outbox arrive.
func (f *fixture) goOnSending() {
	ctx, deliveries := f.t.Context(), delivery.New(f.Service, report.New(f.Service), delivery.Config{})
	channels, err := deliveries.Channels(ctx)
	f.must(err)
	receivers := map[string]*receivertest.Receiver{}
	for _, channel := range channels {
		receiver := receivertest.New(f.t, string(channel.Kind))
		receivers[channel.Name] = receiver
		_, err := deliveries.UpdateChannel(ctx, "ann", channel.ID, channel.Version, delivery.Setup{
			Name: channel.Name, URL: receiver.URL, Secret: receiver.Secret, Lang: channel.Lang, AllowIDs: channel.AllowIDs,
		})
		f.must(err)
	}
	f.must(deliveries.SendDue(ctx))
	for channel, words := range map[string]string{"503": "Trials", "运营群": "收入", "crm": `"1000001"`} {
		if got := receivers[channel].Messages(); len(got) != 1 || !strings.Contains(got[0].Body, words) {
			f.t.Errorf("%s was sent %+v, want one message with %s", channel, got, words)
		}
	}
}
