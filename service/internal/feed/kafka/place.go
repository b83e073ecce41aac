package kafka

import (
	"encoding/json"

	"github.com/twmb/franz-go/pkg/kgo"

	"rollcall/service/internal/feed"
	"rollcall/service/message"
)

// place is where a partition resumes. Its JSON is the State of its mark.
type place struct {
	identity
	// Epoch is the leader's epoch of the last record, by which the client finds that the log has been cut short, or noEpoch.
	Epoch int32 `json:"epoch"`
	// era rises whenever offsets that were read may come again with other records. Each era is a stream of its own.
	era  int
	next int64
}

const noEpoch = -1

func placeOf(mark feed.Mark) (place, error) {
	p := place{era: mark.Era, next: mark.Position}
	if err := json.Unmarshal([]byte(mark.State), &p); err != nil {
		return p, message.Errorf("the feed's stored position is damaged: %w", err)
	}
	return p, nil
}

func (p place) mark() feed.Mark {
	state, _ := json.Marshal(p) // it is plain data
	return feed.Mark{Era: p.era, Position: p.next, State: string(state)}
}

func (p place) offset() kgo.Offset { return kgo.NoResetOffset().At(p.next).WithEpoch(p.Epoch) }

// within is the place itself if the partition still has it. Otherwise it is the place to go on from, with what has been lost.
func (p place) within(found survey, partition int) (place, message.Message) {
	start, end := found.starts[partition], found.ends[partition]
	switch {
	case !p.is(found.topic) || p.next > end && found.topic.ID == "":
		return place{found.topic, noEpoch, p.era + 1, start},
			message.New("The topic has been made again, or is another one, so it is read from its start. Any records of the old one that had not been read are lost.")
	case p.next > end:
		return p.cutAt(end, partition)
	case p.next < start:
		return place{p.identity, noEpoch, p.era, start},
			message.New("Kafka deleted offsets %d to %d of partition %d before they were read.", p.next, start-1, partition)
	}
	return p, message.Message{}
}

// cutAt is the place after the brokers have lost the end of the log.
func (p place) cutAt(offset int64, partition int) (place, message.Message) {
	return place{p.identity, noEpoch, p.era + 1, offset},
		message.New("Kafka has lost the end of partition %d, which had been read up to offset %d. Reading goes on from offset %d.", partition, p.next, offset)
}
