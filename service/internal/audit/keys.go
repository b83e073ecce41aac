package audit

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/source"
	"rollcall/service/message"
)

// KeyUse is one key. Its name has <xFF> for each byte that is not text.
type KeyUse struct {
	Key     string `json:"key"`
	Pattern string `json:"pattern"`
	Server  string `json:"server"`
	// Type is as TYPE gives it. It is "none" for a key that has vanished since the scan, and empty if it is not known.
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`
	// TTL is in seconds at the time of the audit: -1 for no expiry, and nil if it may not be asked.
	TTL *int64 `json:"ttl"`
	// The rest is for bitmaps. Density is the share of the key's bits that are set.
	Members *int64   `json:"members"`
	Highest *int64   `json:"highest"`
	Density *float64 `json:"density"`
	// Bands counts the members in each run of BandWidth offsets.
	Bands     []int64 `json:"bands,omitempty"`
	BandWidth int64   `json:"band_width,omitempty"`
}

// LargestKeys looks into the keys that an audit found largest in one of its groups.
func (s *Service) LargestKeys(ctx context.Context, group KeyGroup) (keys []KeyUse, notes []message.Message, err error) {
	var inspector keyInspector
	keys, err = inspector.describe(ctx, group.largest)
	return keys, inspector.notes, err
}

// keyInspector reads each key once, and goes on without the source if that fails.
type keyInspector struct {
	details map[[2]string]keyscan.Detail
	notes   []message.Message
}

func (k *keyInspector) inspect(ctx context.Context, key keyscan.Key) (keyscan.Detail, error) {
	id := [2]string{string(key.Family.Role), key.Key}
	if detail, ok := k.details[id]; ok {
		return detail, nil
	}
	if k.details == nil {
		k.details = map[[2]string]keyscan.Detail{}
	}
	detail, err := key.Inspect(ctx)
	if err != nil && key.Family.Own() {
		return keyscan.Detail{}, err
	} else if err != nil {
		return keyscan.Detail{}, k.noteUnavailable(err)
	}
	k.details[id] = detail
	return detail, nil
}

// noteUnavailable turns the failure of a Redis with an application's keys into a note.
func (k *keyInspector) noteUnavailable(err error) error {
	if fault.From(err).Code != fault.Unavailable {
		return err
	}
	k.notes = []message.Message{message.New("Some keys could not be looked into, because %s.", err)}
	return nil
}

func (k *keyInspector) describe(ctx context.Context, keys []keyscan.Key) ([]KeyUse, error) {
	uses := make([]KeyUse, len(keys))
	for i, key := range keys {
		detail, err := k.inspect(ctx, key)
		if err != nil {
			return nil, err
		}
		use := &uses[i]
		*use = KeyUse{Key: source.Spell(key.Key), Pattern: key.Family.Pattern, Server: string(key.Family.Role), Type: detail.Type, Bytes: key.Bytes}
		if key.TTL == conn.Lasting {
			use.TTL = new(int64(-1))
		} else if key.TTL > 0 {
			use.TTL = new(int64(key.TTL.Seconds()))
		}
		if b := detail.Bits; b != nil {
			use.Members, use.Density, use.Bands, use.BandWidth = &b.Members, analysis.Ratio(&b.Members, &b.Span), b.Bands, b.BandWidth
			if b.Highest >= 0 {
				use.Highest = &b.Highest
			}
		}
	}
	return uses, nil
}
