package intake

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"rollcall/internal/kafkatest"
	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/feed"
)

// shop is a store with a topic of orders. Its clock stands still, ahead by what the test says.
type shop struct {
	*Intake
	t     *testing.T
	redis *redistest.Redis
	topic *kafkatest.Topic
	ahead atomic.Int64
	id    string
}

var orderColumns = FeedColumns{Event: "order", Amounts: []string{"total"}, Properties: []string{"os"}}

func newShop(t *testing.T, topic *kafkatest.Topic) *shop {
	s := &shop{t: t, redis: redistest.Single(t), topic: topic}
	s.Intake = s.open()
	return s
}

func (s *shop) config() service.Config {
	now := func() time.Time {
		return time.Date(2037, 12, 10, 4, 0, 0, 0, time.UTC).Add(time.Duration(s.ahead.Load()))
	}
	return service.Config{Redis: s.redis.URL, Timezone: "UTC", Now: now}
}

func (s *shop) open() *Intake {
	svc, err := service.Open(s.t.Context(), s.config())
	s.must(err)
	s.t.Cleanup(func() { _ = svc.Close() })
	return New(svc)
}

func (s *shop) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) add(url string) *shop {
	s.t.Helper()
	added, err := s.AddFeed(s.t.Context(), "ann", FeedSetup{Name: "orders", URL: url, FeedColumns: orderColumns})
	s.must(err)
	s.id = added.ID
	return s
}

// orders is one order of 1.5 by each user from first up to end.
func orders(first, end int) (records []string) {
	for user := first; user < end; user++ {
		records = append(records, fmt.Sprintf(`{"user_id":%d,"time":"2037-12-09 10:00","total":1.5,"os":"ios"}`, user))
	}
	return records
}

func (s *shop) catchUp() FeedStatus {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	s.must(s.CatchUp(ctx, s.id))
	return s.status()
}

func (s *shop) status() FeedStatus {
	s.t.Helper()
	status, err := s.Feed(s.t.Context(), s.id)
	s.must(err)
	return status
}

func (s *shop) metric(metric string) string {
	s.t.Helper()
	result, err := s.service.Metric(s.t.Context(), service.MetricRequest{Metric: metric, Scope: service.Scope{From: "2037-12-09", To: "2037-12-09"}})
	s.must(err)
	return result.Value.String()
}

func (s *shop) wantOrders(n int) {
	s.t.Helper()
	if got, want := s.metric("times(order)")+" "+s.metric("sum(order{os = ios}, total)"), fmt.Sprint(n, 1.5*float64(n)); got != want {
		s.t.Errorf("the orders and their sum are %s, want %s", got, want)
	}
}

func (s *shop) awaitTaken(n int64) {
	s.t.Helper()
	redistest.Await(s.t, fmt.Sprint(n, " rows"), func() bool { return s.status().Taken >= n })
}

// serve follows the feeds as a server of its own does, until stop or the end of the test.
func (s *shop) serve() (stop func()) {
	in := s.open()
	ctx, cancel := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	running.Go(func() { in.FollowFeeds(ctx, func(job string, err error) { s.t.Log(job, err) }) })
	stop = func() { cancel(); running.Wait() }
	s.t.Cleanup(stop)
	return stop
}

func (s *shop) awaitMembers(n int) {
	s.t.Helper()
	redistest.Await(s.t, fmt.Sprint(n, " members with partitions"), func() bool {
		group := s.topic.GroupInfo("rollcall-" + s.id)
		return group != nil && len(group.Members) == n && !slices.ContainsFunc(group.Members, func(m kfake.GroupMember) bool { return m.NumAssigned() == 0 })
	})
}

// rewind has the feed forget its position, as if every server had stopped between writing rows and noting that.
func (s *shop) rewind() { s.must(s.redis.Client.HDel(s.t.Context(), s.progress().Key, s.id).Err()) }

func TestAFeedCatchesUp(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 3))
	s.topic.Put(0, orders(0, 25_000)...)
	s.topic.Put(2, orders(1_000_000, 1_000_010)...)
	s.add(s.topic.URL).ahead.Add(int64(time.Hour))
	if status := s.status(); status.State != FeedIdle || status.LagSeconds != 3600 || status.Behind != nil || s.topic.GroupInfo("rollcall-"+s.id) != nil {
		t.Errorf("before its first run the feed is %+v", status)
	}
	if status := s.catchUp(); status.State != FeedRunning || status.LagSeconds != 0 || status.Taken != 25_010 || *status.Behind != 0 || status.Rate != 25_010.0/60 {
		t.Errorf("after its first run the feed is %+v", status)
	}
	s.wantOrders(25_010)
	if commits := s.topic.GroupInfo("rollcall-" + s.id).Commits[kafkatest.Name]; commits[0].Offset != 25_000 || commits[2].Offset != 10 {
		t.Errorf("the group has committed %+v", commits)
	}

	s.ahead.Add(int64(5 * time.Hour))
	if status := s.status(); status.State != FeedIdle || status.LagSeconds != 5*3600 || status.Rate != 0 {
		t.Errorf("without a server the feed is %+v", status)
	}
	s.topic.Put(1, orders(0, 5)...)
	s.rewind()
	s.catchUp()
	s.wantOrders(25_015)
}

func TestAFeedThatIsAddedAgainStartsAfresh(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.topic.Put(0, append(orders(0, 4), "{")...)
	s.add(s.topic.URL).catchUp()
	if _, err := s.AddFeed(t.Context(), "ann", FeedSetup{Name: "Orders", URL: s.topic.URL}); err == nil || fault.From(err).Code != fault.Conflict {
		t.Errorf("a second feed of the name gave %v", err)
	}
	_, err := s.RemoveFeed(t.Context(), s.id)
	s.must(err)
	for _, glob := range []string{"*" + s.id + "*", "*{intake}:feeds", "*{intake}:progress"} {
		if left, err := s.redis.Keys(t.Context(), glob); err != nil || len(left) > 0 {
			t.Errorf("the feed has left %q, %v", left, err)
		}
	}
	s.add(s.topic.URL).catchUp()
	s.wantOrders(8)
}

func TestAFeedStartsAtTheLatestRecord(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.topic.Put(0, orders(0, 9)...)
	s.add(s.topic.URL + "?start=latest&group=ours").catchUp()
	s.topic.Grow(2)
	s.topic.Put(0, orders(0, 1)...)
	s.topic.Put(1, orders(0, 2)...)
	s.catchUp()
	if s.wantOrders(3); s.topic.GroupInfo("ours") == nil {
		t.Error("the feed has not joined the group of its URL")
	}
}

func TestPoisonRecordsAreSetAsideOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	poison := []string{
		"", "\x00\x00\x00\x00\x07\xff", `{"user_id":1,"time":"soon"}`, `{"user_id":1,"time":"2037-12-09","total":"many"}`,
		`{"user_id":"` + strings.Repeat("x", 300) + `","time":"2037-12-09"}`, "[" + strings.Join(orders(0, feed.MaxEvents+1), ",") + "]",
	}
	s.topic.Put(0, poison...)
	added, err := s.AddFeed(t.Context(), "ann", FeedSetup{Name: "orders", URL: s.topic.URL, FeedColumns: orderColumns})
	if s.must(err); !strings.Contains(added.Warning, "partition 0, offset 0") {
		t.Errorf("a feed that can use no row has the warning %q", added.Warning)
	}
	s.id = added.ID
	s.topic.Put(0, orders(0, 1)[0], "["+strings.Join(orders(0, feed.MaxEvents), ",")+"]", orders(0, 1)[0])
	for range 2 {
		status := s.catchUp()
		lists, err := s.Aside(t.Context())
		if s.must(err); status.Taken != 3 || status.SetAside != 6 || len(lists) != 1 || lists[0].Count != 6 {
			t.Fatalf("the feed is %+v, and has set aside %+v", status, lists)
		}
		if last := lists[0].Rows[0]; last.Where != "partition 0, offset 5" || !strings.Contains(last.Reason, "more than 1024 events") {
			t.Errorf("the last row set aside is at %s: %s", last.Where, last.Reason)
		}
		s.wantOrders(feed.MaxEvents + 2)
		s.rewind()
	}
}

func TestOnlyCommittedRecordsAreTaken(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	producer := s.topic.Client(kgo.TransactionalID("shop"))
	begin := func(n int) {
		s.must(producer.BeginTransaction())
		for _, order := range orders(0, n) {
			s.must(producer.ProduceSync(t.Context(), kgo.StringRecord(order)).FirstErr())
		}
	}
	begin(2)
	s.must(producer.EndTransaction(t.Context(), kgo.TryCommit))
	begin(5)
	s.add(s.topic.URL).catchUp()
	s.must(producer.EndTransaction(t.Context(), kgo.TryAbort))
	if status := s.catchUp(); status.Taken != 2 || status.SetAside != 0 || *status.Behind != 0 {
		t.Errorf("the feed is %+v", status)
	}
	s.wantOrders(2)
}

func TestACompactedTopic(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.topic.Remake(1, map[string]string{"cleanup.policy": "compact"})
	put := func(key string, value []byte) { s.topic.PutRecords(&kgo.Record{Key: []byte(key), Value: value}) }
	order := []byte(orders(0, 1)[0])
	put("a", order)
	s.add(s.topic.URL).catchUp()
	for _, key := range []string{"b", "b", "c", "b", "d"} {
		put(key, order)
	}
	put("c", nil)
	put("e", nil)
	s.topic.Compact()
	if status := s.catchUp(); status.SetAside != 0 || status.LastLoss != nil {
		t.Errorf("the feed is %+v", status)
	}
	if times := s.metric("times(order)"); times != "3" && times != "4" { // kfake spares the last batch, as Kafka does its last segment
		t.Errorf("%s orders were taken", times)
	}
}

// Kafka leaves an empty batch where it has removed the last record of a partition. kfake removes no last record.
func TestAPartitionThatEndsInARemovedRecord(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.topic.Put(0, orders(0, 3)...)
	s.add(s.topic.URL).catchUp()
	s.topic.Put(0, orders(0, 1)...)
	empty := (&kmsg.RecordBatch{FirstOffset: 3, Length: 49, Magic: 2, ProducerID: -1}).AppendTo(nil)
	binary.BigEndian.PutUint32(empty[17:], crc32.Checksum(empty[21:], crc32.MakeTable(crc32.Castagnoli)))
	s.topic.ControlKey(kmsg.Fetch.Int16(), func(r kmsg.Request) (kmsg.Response, error, bool) {
		s.topic.KeepControl()
		request, response := r.(*kmsg.FetchRequest), r.ResponseKind().(*kmsg.FetchResponse)
		if len(request.Topics) == 0 || request.Topics[0].Partitions[0].FetchOffset != 3 {
			return nil, nil, false
		}
		answer := kmsg.NewFetchResponseTopicPartition()
		answer.HighWatermark, answer.LastStableOffset, answer.RecordBatches = 4, 4, empty
		response.Topics = []kmsg.FetchResponseTopic{{Topic: kafkatest.Name, TopicID: request.Topics[0].TopicID, Partitions: []kmsg.FetchResponseTopicPartition{answer}}}
		return response, nil, true
	})
	if status := s.catchUp(); status.Taken != 3 || *status.Behind != 0 {
		t.Errorf("the feed is %+v", status)
	}
}

// After an unclean election, offsets that have been read come again with other records.
func TestAPartitionThatKafkaHasCutShort(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.topic.Put(0, orders(0, 4)...)
	s.add(s.topic.URL).catchUp()
	s.topic.Put(0, orders(0, 2)...)
	s.topic.ControlKey(kmsg.OffsetForLeaderEpoch.Int16(), func(r kmsg.Request) (kmsg.Response, error, bool) {
		response := r.ResponseKind().(*kmsg.OffsetForLeaderEpochResponse)
		response.Topics = []kmsg.OffsetForLeaderEpochResponseTopic{{Topic: kafkatest.Name, Partitions: []kmsg.OffsetForLeaderEpochResponseTopicPartition{{EndOffset: 1}}}}
		return response, nil, true
	})
	s.catchUp()
	s.wantOrders(4 + 5)
	s.wantLoss("goes on from offset 1")
}

func TestAMessageThatIsInATopicTwiceIsTakenOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.must(s.service.Configure(t.Context(), "order", service.NameSettings{Amounts: &service.NameList{"total"}, Properties: &service.NameList{"os"}}))
	track := func(id string) string {
		return `{"type":"track","messageId":"` + id + `","anonymousId":"a1","event":"order","timestamp":"2037-12-09T10:00:00Z","properties":{"total":1.5,"os":"ios","coupon":"x"}}`
	}
	added, err := s.AddFeed(t.Context(), "ann", FeedSetup{Name: "app", URL: s.topic.URL})
	s.must(err)
	s.id = added.ID
	s.topic.Put(0, track("m1"), track("m1"), track("m2"), `{"type":"identify","messageId":"m3","anonymousId":"a1","userId":"42"}`)
	s.catchUp()
	s.topic.Put(0, track("m2"), track("m4"))
	s.catchUp()
	s.ahead.Add(int64(24 * time.Hour))
	s.rewind()
	s.catchUp()
	if s.wantOrders(3); s.metric("users(order and id = 42)") != "1" || s.metric("users(order)") != "1" {
		t.Error("the anonymous user has not been merged")
	}
	if fields, err := s.SeenFields(t.Context()); err != nil || !strings.Contains(fmt.Sprint(fields), "coupon") {
		t.Errorf("the fields seen are %v, %v", fields, err)
	}
}

func (s *shop) wantLoss(words string) {
	s.t.Helper()
	if loss := s.status().LastLoss; loss == nil || !strings.Contains(loss.Message, words) {
		s.t.Errorf("the last loss is %+v, want %q", loss, words)
	}
}

func TestRecordsThatKafkaHasDeletedAreReported(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 2))
	s.topic.Put(1, orders(0, 4)...)
	s.add(s.topic.URL).catchUp()
	s.topic.Put(1, orders(0, 6)...)
	s.must(s.topic.DeleteRecords(kafkatest.Name, 1, 7))
	s.catchUp()
	s.wantOrders(7)
	s.wantLoss("offsets 4 to 6 of partition 1")
}

func TestATopicThatIsMadeAgainIsReadFromItsStart(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 2))
	s.topic.Put(0, orders(0, 4)...)
	s.add(s.topic.URL).catchUp()
	s.topic.Remake(1, nil)
	s.topic.Put(0, orders(0, 6)...)
	s.catchUp()
	s.wantOrders(10)
	s.wantLoss("made again")

	s.serve()
	s.awaitMembers(1)
	s.topic.Remake(1, nil)
	s.topic.Put(0, orders(0, 10)...)
	s.awaitTaken(20)
	s.wantOrders(20)
}

func TestServersShareATopic(t *testing.T) {
	t.Parallel()
	s, n := newShop(t, kafkatest.New(t, 4)), 0
	put := func() {
		for partition := range int32(4) {
			s.topic.Put(partition, orders(999_900, 1_000_100)...)
			n += 200
		}
	}
	stopFirst := s.add(s.topic.URL).serve()
	put()
	s.awaitMembers(1)
	s.serve()
	put()
	s.awaitMembers(2)
	put()
	s.topic.Expel("rollcall-" + s.id) // each goes on for a moment with partitions that are no longer its own
	put()
	stopFirst()
	put()
	s.catchUp()
	s.wantOrders(n)
}

func TestAServerNoticesChanges(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.serve()
	s.add(s.topic.URL).awaitMembers(1)
	s.topic.Grow(2)
	s.topic.Put(1, orders(0, 3)...)
	s.awaitTaken(3)

	_, err := s.PauseFeed(t.Context(), s.id, true)
	s.must(err)
	s.awaitMembers(0)
	s.topic.Put(0, orders(0, 2)...)
	if status := s.status(); status.State != FeedPaused || status.Taken != 3 {
		t.Errorf("the feed is %+v", status)
	}
	_, err = s.PauseFeed(t.Context(), s.id, false)
	s.must(err)
	s.awaitTaken(5)
	s.wantOrders(5)

	_, err = s.RemoveFeed(t.Context(), s.id)
	s.must(err)
	s.awaitMembers(0)
}

func TestAFeedOutlastsAFailure(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.add(s.topic.URL)
	s.must(s.topic.DeleteTopic(kafkatest.Name))
	if err := s.CatchUp(t.Context(), s.id); err == nil || !strings.Contains(err.Error(), s.topic.URL+": there is no such topic") {
		t.Errorf("catching up gave %v", err)
	}
	if status := s.status(); status.State != FeedFailing || !strings.Contains(status.LastError.Message, "no such topic") {
		t.Errorf("the feed is %+v", status)
	}
	s.ahead.Add(int64(time.Minute))
	before := s.status().LastError.At
	s.serve()
	redistest.Await(t, "the server to fail", func() bool { return s.status().LastError.At.After(before) })
	s.must(s.topic.CreateTopic(kafkatest.Name, 1, nil))
	s.topic.Put(0, orders(0, 2)...)
	s.awaitTaken(2)
	if status := s.status(); status.State != FeedRunning || status.LastError == nil {
		t.Errorf("the feed is %+v", status)
	}
}

func TestARestoredFeedResumesFromItsOwnPosition(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 1))
	s.topic.Put(0, orders(0, 4)...)
	s.add(s.topic.URL).catchUp()
	var file bytes.Buffer
	s.must(s.service.Backup(t.Context(), &file, nil))
	s.topic.Put(0, orders(0, 3)...)
	s.catchUp()

	restored := &shop{t: t, redis: redistest.Single(t), topic: s.topic, id: s.id}
	s.must(service.Restore(t.Context(), restored.config(), bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
	restored.Intake = restored.open()
	restored.catchUp()
	restored.wantOrders(7)
}

func TestLogins(t *testing.T) {
	t.Parallel()
	const password = "hunter/2@"
	options := []kfake.Opt{kfake.EnableSASL()}
	for _, method := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		options = append(options, kfake.Superuser(method, strings.ToLower(method), password))
	}
	s := newShop(t, kafkatest.New(t, 1, options...))
	s.topic.ClientOptions = []kgo.Opt{kgo.SASL(plain.Auth{User: "plain", Pass: password}.AsMechanism())}
	as := func(method, password string) string {
		return fmt.Sprintf("kafka://%s@%s/%s?sasl=%s", url.UserPassword(method, password), s.topic.Host, kafkatest.Name, method)
	}
	s.add(as("plain", password))
	for i, method := range []string{"plain", "scram-sha-256", "scram-sha-512"} {
		_, err := s.UpdateFeed(t.Context(), "ann", s.id, i+1, FeedSetup{URL: as(method, "hunter3")})
		if err == nil || fault.From(err).Field != "url" || !strings.Contains(err.Error(), "check the user, the password") {
			t.Errorf("a wrong password for %s gave %v", method, err)
		}
		_, err = s.UpdateFeed(t.Context(), "ann", s.id, i+1, FeedSetup{URL: as(method, password)})
		s.must(err)
		s.topic.Put(0, orders(0, 1)...)
		if shown, _ := json.Marshal(s.catchUp()); bytes.Contains(shown, []byte("hunter")) {
			t.Errorf("the feed shows %s", shown)
		}
		s.wantOrders(i + 1)
	}
}

func TestADriversErrorIsMasked(t *testing.T) {
	source, err := storedFeed{URL: "kafka://ann:hunter%2F2@broker.test/events"}.source(time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	want := "cannot read kafka://broker.test:9092/events: refused *** and ***"
	if got := explain(source, errors.New("refused hunter/2 and hunter%2F2")); got.Error() != want {
		t.Errorf("got %v", got)
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	caFile, certFile, keyFile := redistest.Certificates(t)
	read := func(file string) []byte {
		pem, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return pem
	}
	own, _ := tls.X509KeyPair(read(certFile), read(keyFile))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(read(caFile))
	config := &tls.Config{Certificates: []tls.Certificate{own}, RootCAs: trusted, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert}
	s := newShop(t, kafkatest.New(t, 1, kfake.TLS(config)))
	s.topic.ClientOptions = []kgo.Opt{kgo.DialTLSConfig(config)}
	s.topic.Put(0, orders(0, 2)...)

	client := "&cert=" + base64.StdEncoding.EncodeToString(read(certFile)) + "&key=" + base64.StdEncoding.EncodeToString(read(keyFile))
	for query, want := range map[string]string{"?tls=true" + client: "unknown authority", "?ca=" + url.QueryEscape(caFile): "no file is read"} {
		if _, err := s.PreviewFeed(t.Context(), FeedSetup{URL: s.topic.URL + query}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s.add(s.topic.URL + "?ca=" + url.QueryEscape(string(read(caFile))) + client).catchUp()
	s.wantOrders(2)
}

func TestAPreviewWritesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t, kafkatest.New(t, 2))
	s.topic.Put(1, append(orders(0, 30), "{")...)
	preview, err := s.PreviewFeed(t.Context(), FeedSetup{URL: s.topic.URL, FeedColumns: orderColumns})
	if s.must(err); len(preview.Rows) != previewRows {
		t.Fatalf("the preview has %d rows", len(preview.Rows))
	}
	first, last := preview.Rows[0], preview.Rows[previewRows-1]
	if got := fmt.Sprint(first.Where, " ", first.User, " ", first.At, first.Amounts, first.Properties); got != "partition 1, offset 11 11 2037-12-09T10map[total:1.5] map[os:ios]" || last.Problem == "" {
		t.Errorf("the preview begins with %q, and ends with %+v", got, last)
	}
	if keys := s.redis.Client.DBSize(t.Context()).Val(); keys > 0 {
		t.Errorf("the preview has written %d keys", keys)
	}
}

func TestAFeedKeepsWhatItsPositionRestsOn(t *testing.T) {
	table := storedFeed{Feed{Name: "orders", FeedTable: FeedTable{Query: "SELECT 1", Cursor: "id"}}, "mysql://ann@db.test/shop"}
	for field, setup := range map[string]FeedSetup{
		"name": {Name: "sales"}, "url": {URL: "kafka://broker.test/events"}, "cursor": {FeedTable: FeedTable{Cursor: "at"}},
		"key": {FeedTable: FeedTable{Key: "id"}}, "query": {FeedTable: FeedTable{Query: "SELECT 2"}}, "": {FeedColumns: orderColumns},
	} {
		if err := new(table).apply(setup); err == nil || fault.From(err).Field != field {
			t.Errorf("%+v gave %v", setup, err)
		}
	}
}
