package fault_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"rollcall/internal/kafkatest"
	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/intake"
)

// kafkaTrial puts sales in a topic as Segment's messages, half of them with an id, and some of those twice.
func kafkaTrial(t *testing.T, r *redistest.Redis) feedTrial {
	const partitions = 3
	topic, n := kafkatest.New(t, partitions), 0
	put := func(sales []sale) {
		var records []*kgo.Record
		for _, s := range sales {
			user, anonymous, _ := strings.Cut(s.user, service.AnonymousPrefix)
			id := ""
			if n++; n%2 == 0 {
				id = fmt.Sprint("m", n)
			}
			message := fmt.Appendf(nil, `{"type":"track","event":"pay","messageId":%q,"userId":%q,"anonymousId":%q,"timestamp":"%sT10:00:00Z","properties":{"revenue":%s,"platform":%q}}`,
				id, strings.TrimSuffix(user, "+"), anonymous, s.day, cents(s.cents), s.platform)
			if records = append(records, &kgo.Record{Partition: int32(n % partitions), Value: message}); n%500 == 0 {
				records = append(records, &kgo.Record{Partition: int32(n % partitions), Value: message})
			}
		}
		topic.PutRecords(records...)
	}
	return feedTrial{redis: r, setup: intake.FeedSetup{Name: "sales", URL: topic.URL}, put: put, logins: true, bury: func(id string) { topic.Expel("rollcall-" + id) }}
}

func TestAKafkaFeedIsKilled(t *testing.T) {
	t.Parallel()
	trial := kafkaTrial(t, redistest.Single(t))
	trial.job, trial.kills, trial.seed = "follow", 3, 1
	trial.run(t)
}
