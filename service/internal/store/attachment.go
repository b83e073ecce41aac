package store

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// Attachment maps a pattern of an application's own keys to a name. Its JSON is part of the format.
type Attachment struct {
	Name    string `json:"name"`
	Pattern string `json:"pattern"`
	Kind    Kind   `json:"kind"`
	// Family says that the attachment stands for many names. Each is Name, a colon and a piece of the key.
	Family      bool  `json:"family,omitempty"`
	SegmentSize int64 `json:"segment_size,omitempty"`
	FirstDayBit int   `json:"first_day_bit,omitempty"`
	Archive     bool  `json:"archive,omitempty"`
	// First is the oldest day that had a key when it was attached, and Expires says that some key had a TTL.
	First   period.Day `json:"first"`
	Expires bool       `json:"expires,omitempty"`
	// Generation counts the times that its archive has been discarded.
	Generation int `json:"generation,omitempty"`
	Extension  `json:"-"`
}

// Claims reports whether a name is the attachment's.
func (a Attachment) Claims(name string) bool {
	if a.Family {
		return strings.HasPrefix(name, a.Name+":")
	}
	return name == a.Name
}

// Attachments is sorted by name.
type Attachments []Attachment

// Of returns the attachment that claims a name, if one does.
func (list Attachments) Of(name string) (Attachment, bool) {
	return list.find(func(a Attachment) bool { return a.Claims(name) })
}

// Named returns the attachment that was made under a name, if there is one.
func (list Attachments) Named(name string) (Attachment, bool) {
	return list.find(func(a Attachment) bool { return a.Name == name })
}

func (list Attachments) find(wanted func(Attachment) bool) (Attachment, bool) {
	if at := slices.IndexFunc(list, wanted); at >= 0 {
		return list[at], true
	}
	return Attachment{}, false
}

// attachmentsAt is the attachments as they were under one stamp of the meta key.
type attachmentsAt struct {
	stamp string
	list  Attachments
}

// attachments reads the list only when its stamp has changed, since every request needs it.
func (s *Store) attachments(ctx context.Context, stamp string) (Attachments, error) {
	if stamp == "" {
		return nil, nil
	}
	if known := s.attached.Load(); known != nil && known.stamp == stamp {
		return known.list, nil
	}
	stored, err := s.redis.HVals(ctx, keyspace.Attachments.Key(s.prefix)).Result()
	if err != nil {
		return nil, s.redis.Explain(err)
	}
	list := make(Attachments, len(stored))
	for i, text := range stored {
		if list[i], err = parseAttachment(text); err != nil {
			return nil, fault.New(fault.Unavailable, "the key %s is damaged: %w", keyspace.Attachments.Key(s.prefix), err)
		}
	}
	slices.SortFunc(list, func(a, b Attachment) int { return strings.Compare(a.Name, b.Name) })
	s.attached.Store(&attachmentsAt{stamp, list})
	return list, nil
}

// attachScript writes an attachment, or deletes it if its text is "".
//
// KEYS: meta, attachments, meta's copy. ARGV: a new stamp, name, text. Reply: nothing.
var attachScript = conn.NewScript(`
if ARGV[3] == '' then redis.call('HDEL', KEYS[2], ARGV[2]) else redis.call('HSET', KEYS[2], ARGV[2], ARGV[3]) end
redis.call('HSET', KEYS[1], 'attached', ARGV[1])
redis.call('HSET', KEYS[3], 'attached', ARGV[1])
return {}
`)

// Attach makes or replaces an attachment, in a store whose settings are fixed.
func (s *Store) Attach(ctx context.Context, attachment Attachment) error {
	return s.putAttachment(ctx, attachment.Name, attachment.text())
}

// Detach forgets an attachment.
func (s *Store) Detach(ctx context.Context, name string) error {
	return s.putAttachment(ctx, name, nil)
}

func (s *Store) putAttachment(ctx context.Context, name string, text []byte) error {
	return s.redis.Run(ctx, &conn.Call{
		Script: attachScript, Keys: []string{keyspace.Meta.Key(s.prefix), keyspace.Attachments.Key(s.prefix), keyspace.MetaCopy.Key(s.prefix)}, Args: []any{newStamp(), name, string(text)},
	})
}

// MarkGaps marks as missing the days that an archive lacks between its first day and its last. Once the attachment is
// gone, they would otherwise read as zero.
func (s *Store) MarkGaps(ctx context.Context, record *Record) error {
	var changes []any
	gap := Term{Created: s.now(), Marks: Written | Deleted | Fragment}
	copied := func(d Day) bool { return d.Has(Fragment | Sealed) }
	first := slices.IndexFunc(record.Days, copied)
	for i := first + 1; first >= 0 && i < len(record.Days); i++ {
		for day := record.Days[i-1].Day + 1; day < record.Days[i].Day; day++ {
			changes = append(changes, fieldDay+day.String(), "", gap.String())
		}
	}
	if changes == nil {
		return nil
	}
	return s.redis.Run(ctx, s.amendCall(record, changes))
}

// Unseal makes questions read some archived days together with the application's keys again, until those days are next
// archived whole.
func (s *Store) Unseal(ctx context.Context, name string, days []period.Day) error {
	_, err := s.revise(ctx, name, func(r *Record) (*Record, error) {
		next := *r
		next.Days = slices.Clone(r.Days)
		for i, day := range next.Days {
			if day.Has(Sealed) && slices.Contains(days, day.Day) {
				next.Days[i].Marks = day.Marks&^Sealed | Fragment
			}
		}
		return &next, nil
	})
	return err
}
