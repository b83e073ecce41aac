package kafka

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"rollcall/service/message"
)

// survey is what a topic has at one time.
type survey struct {
	topic identity
	// starts and ends have, for each partition, its first offset and the one after its last committed record.
	starts, ends []int64
	// id and leaders are what a request for records needs.
	id      [16]byte
	leaders map[int32]int32
}

// identity tells a topic from one that had its name before.
type identity struct {
	Name string `json:"topic"`
	// ID is empty before Kafka 2.8.
	ID string `json:"id,omitempty"`
}

func identify(name string, id [16]byte) identity {
	if id == [16]byte{} {
		return identity{Name: name}
	}
	return identity{name, hex.EncodeToString(id[:])}
}

func (i identity) is(other identity) bool {
	return i.Name == other.Name && (i.ID == other.ID || i.ID == "" || other.ID == "")
}

const surveyTimeout = 10 * time.Second

// The timestamps that ask for the ends of a partition, and the isolation level that stops at an open transaction.
const (
	earliest      = -2
	latest        = -1
	readCommitted = 1
)

func (s *source) survey(ctx context.Context, client *kgo.Client) (found survey, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, surveyTimeout, message.Errorf("no broker has answered for %d seconds", int(surveyTimeout.Seconds())))
	defer cancel()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if errors.Is(err, io.EOF) {
			err = message.Errorf("the broker closed the connection; check the user, the password, and the options sasl and tls")
		}
	}()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &s.topic}}
	metadata, err := request.RequestWith(ctx, client)
	if err != nil {
		return survey{}, err
	}
	if len(metadata.Topics) != 1 || metadata.Topics[0].ErrorCode == kerr.UnknownTopicOrPartition.Code {
		return survey{}, message.Errorf("there is no such topic")
	}
	topic := metadata.Topics[0]
	if err := kerr.ErrorForCode(topic.ErrorCode); err != nil {
		return survey{}, err
	}
	found.topic, found.id, found.leaders = identify(s.topic, topic.TopicID), topic.TopicID, map[int32]int32{}
	for _, partition := range topic.Partitions {
		found.leaders[partition.Partition] = partition.Leader
	}
	if found.starts, err = s.offsets(ctx, client, len(topic.Partitions), earliest); err != nil {
		return survey{}, err
	}
	found.ends, err = s.offsets(ctx, client, len(topic.Partitions), latest)
	return found, err
}

// offsets asks the leader of each partition for the offset at a timestamp.
func (s *source) offsets(ctx context.Context, client *kgo.Client, partitions int, timestamp int64) ([]int64, error) {
	asked := kmsg.ListOffsetsRequestTopic{Topic: s.topic}
	for n := range partitions {
		partition := kmsg.NewListOffsetsRequestTopicPartition()
		partition.Partition, partition.Timestamp = int32(n), timestamp
		asked.Partitions = append(asked.Partitions, partition)
	}
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel, request.Topics = readCommitted, []kmsg.ListOffsetsRequestTopic{asked}
	response, err := request.RequestWith(ctx, client)
	if err != nil {
		return nil, err
	}
	answered := map[int32]int64{}
	for _, topic := range response.Topics {
		for _, partition := range topic.Partitions {
			if err := kerr.ErrorForCode(partition.ErrorCode); err != nil {
				return nil, message.Errorf("partition %d: %w", partition.Partition, err)
			}
			answered[partition.Partition] = partition.Offset
		}
	}
	offsets := make([]int64, partitions)
	for n := range offsets {
		offset, ok := answered[int32(n)]
		if !ok || offset < 0 {
			return nil, message.Errorf("the broker gave no offset for partition %d", n)
		}
		offsets[n] = offset
	}
	return offsets, nil
}
