// Package kafkatest gives a test a topic on kfake, franz-go's imitation of Kafka's brokers, which runs in the test's own process.
package kafkatest

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Name is that of the topic.
const Name = "events"

// Topic is a topic on a broker of its own.
type Topic struct {
	*kfake.Cluster
	// Host is the broker's address, and URL that of a feed without a login.
	Host, URL string
	// ClientOptions are what the test's own clients need to log in. Set them before the first Put.
	ClientOptions []kgo.Opt

	t        testing.TB
	producer *kgo.Client
}

// New starts a broker with an empty topic.
func New(t testing.TB, partitions int32, options ...kfake.Opt) *Topic {
	t.Helper()
	topic := &Topic{t: t}
	cluster, err := kfake.NewCluster(append([]kfake.Opt{kfake.NumBrokers(1), kfake.SeedTopics(partitions, Name)}, options...)...)
	topic.must(err)
	t.Cleanup(cluster.Close)
	topic.Cluster, topic.Host = cluster, cluster.ListenAddrs()[0]
	topic.URL = "kafka://" + topic.Host + "/" + Name
	return topic
}

func (p *Topic) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Client makes a client that writes each record to the partition that it names.
func (p *Topic) Client(options ...kgo.Opt) *kgo.Client {
	p.t.Helper()
	options = append(options, kgo.SeedBrokers(p.Host), kgo.DefaultProduceTopic(Name), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	client, err := kgo.NewClient(append(options, p.ClientOptions...)...)
	p.must(err)
	p.t.Cleanup(client.Close)
	return client
}

func (p *Topic) own() *kgo.Client {
	if p.producer == nil {
		p.producer = p.Client()
	}
	return p.producer
}

// Put writes some values to a partition.
func (p *Topic) Put(partition int32, values ...string) {
	p.t.Helper()
	records := make([]*kgo.Record, len(values))
	for i, value := range values {
		records[i] = &kgo.Record{Partition: partition, Value: []byte(value)}
	}
	p.PutRecords(records...)
}

// PutRecords writes some records.
func (p *Topic) PutRecords(records ...*kgo.Record) {
	p.t.Helper()
	p.must(p.own().ProduceSync(p.t.Context(), records...).FirstErr())
}

// Remake deletes the topic, and makes an empty one of the same name.
func (p *Topic) Remake(partitions int32, configs map[string]string) {
	p.t.Helper()
	p.must(p.DeleteTopic(Name))
	p.must(p.CreateTopic(Name, partitions, configs))
	p.producer = nil
}

// Grow gives the topic more partitions.
func (p *Topic) Grow(partitions int32) {
	p.t.Helper()
	request := kmsg.NewPtrCreatePartitionsRequest()
	request.Topics = []kmsg.CreatePartitionsRequestTopic{{Topic: Name, Count: partitions}}
	_, err := request.RequestWith(p.t.Context(), p.own())
	p.must(err)
	p.producer = nil
}

// Expel takes every member out of a group, which spares a test the time in which the session of a killed one runs out.
func (p *Topic) Expel(group string) {
	p.t.Helper()
	info := p.GroupInfo(group)
	if info == nil {
		return
	}
	request := kmsg.NewPtrLeaveGroupRequest()
	request.Group = group
	for _, member := range info.Members {
		request.Members = append(request.Members, kmsg.LeaveGroupRequestMember{MemberID: member.MemberID})
	}
	_, err := request.RequestWith(p.t.Context(), p.own())
	p.must(err)
}
