package audit

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/table"
)

// CalculatorResult is estimates of the same users, stored in five ways.
type CalculatorResult struct {
	Users   int64    `json:"users"`
	Range   float64  `json:"range"`
	Days    int64    `json:"days"`
	Layouts []Layout `json:"layouts"`
	// Lost is how many of a day's users would share a bit with another, were ids hashed into HashRange.
	HashRange int64   `json:"hash_range"`
	Lost      int64   `json:"lost"`
	LostShare float64 `json:"lost_share"`
	// TotalsBytes is what Rollcall would add for the times, amounts and properties of all the days, if any were asked about.
	TotalsBytes int64 `json:"totals_bytes,omitempty"`
	analysis.Outcome

	said message.Said
}

// MessageOf is a note, or the Name or Remark of one of Layouts, as a value.
func (r *CalculatorResult) MessageOf(text string) message.Message {
	return recall(r.said, r.Outcome, text)
}

// Layout is one way to store a set of users for each day.
type Layout struct {
	// Kind is set, bitmap, segments, hyperloglog or rollcall.
	Kind string `json:"kind"`
	Name string `json:"name" said:""`
	// DayBytes and Bytes are nil where the ids do not fit.
	DayBytes *int64 `json:"day_bytes"`
	Bytes    *int64 `json:"bytes"`
	// Error is the standard error of its counts.
	Error  float64 `json:"error"`
	Remark string  `json:"remark" said:""`
}

const (
	maxOffsets         = 1 << 32
	maxCalculatorUsers = 10_000_000_000
	maxCalculatorDays  = 3700
	// keyBytes is a key's name, its place in the keyspace and its TTL.
	keyBytes = 100
	// segmentOverhead also has the segment's entry in its index.
	segmentOverhead  = 250
	dictionaryBytes  = 100
	plainAllocation  = 131_072
	hyperLogLogBytes = 14_336
	hyperLogLogError = 0.0081
	// A HyperLogLog stays sparse, at about two bytes a member, up to 3,000 bytes.
	maxSparseHyperLogLog = 1650
)

// Calculator estimates what an event would cost in each layout.
func (s *Service) Calculator(ctx context.Context, request analysis.CalculatorRequest) (*CalculatorResult, error) {
	users, usersErr := quantity("users", request.Users, 0, maxCalculatorUsers)
	ids, idsErr := quantity("range", request.Range, users, 1<<128)
	days, daysErr := quantity("days", request.Days, 30, maxCalculatorDays)
	slots, slotsErr := quantity("hash", request.Hash, min(ids, maxOffsets), maxOffsets)
	amounts, amountsErr := optionalQuantity("amounts", request.Amounts, store.MaxAmounts)
	combinations, combinationsErr := optionalQuantity("combinations", request.Combinations, store.MaxCombinations)
	if err := cmp.Or(usersErr, idsErr, daysErr, slotsErr, amountsErr, combinationsErr); err != nil {
		return nil, err
	}
	if ids < users {
		return nil, fault.Invalid("range", "%s must be at least the number of users, %s, since each has an id of their own",
			message.Field("range"), humanize.Commaf(users))
	}
	q, err := s.Analyses.Begin(ctx, analysis.Scope{})
	if err != nil {
		return nil, err
	}
	lost := math.Round(max(0, users-occupied(users, slots)))
	var said message.Said
	ways := layouts(users, ids, days, &said)
	notes := []message.Message{
		message.New("These are estimates, for ids spread evenly over their range. Ids in runs cost less in segments and in Rollcall."),
		message.New("Ids hashed into %s bits would collide, and each day's count would be short by %s. Rollcall hashes no ids.",
			humanize.Commaf(slots), humanize.Commaf(lost)),
	}
	totals := int64(days * dayOfTotals(users, ids, amounts, combinations))
	if totals > 0 {
		notes = append(notes, message.New("Times, amounts and properties would add about %s in Rollcall, for amounts of up to six digits and one combination for each user and day.",
			table.Bytes(totals).String()))
	}
	return &CalculatorResult{
		Users: int64(users), Range: ids, Days: int64(days), Layouts: ways, said: said,
		HashRange: int64(slots), Lost: int64(lost), LostShare: lost / users, TotalsBytes: totals,
		Outcome: q.Outcome(analysis.Complete, notes),
	}, nil
}

// optionalQuantity is 0 for a text that is blank or 0.
func optionalQuantity(field, text string, most float64) (float64, error) {
	if typed := input.Normalize(text); typed == "" || typed == "0" {
		return 0, nil
	}
	return quantity(field, text, 0, most)
}

// dayOfTotals follows ledger.Sheet: each user's row has the bits of its times, amounts and combination, and each segment
// spells out the combinations that it has.
func dayOfTotals(users, ids, amounts, combinations float64) float64 {
	const timesBits, amountBits, combinationBytes = 2, 20, 12
	if amounts+combinations == 0 {
		return 0
	}
	if ids > maxOffsets {
		ids = users // the dictionary numbers them
	}
	segments, _ := spread(users, ids)
	var bits, spelling float64
	if amounts > 0 {
		bits = timesBits + amounts*amountBits
	}
	if combinations > 0 {
		present := min(combinations, max(1, users/segments))
		bits, spelling = bits+math.Ceil(math.Log2(present)), present*combinationBytes
	}
	return users*bits/8 + segments*(segmentOverhead+spelling)
}

// quantity reads a whole number from 1 to most. A usual of 0 makes it required.
func quantity(field, text string, usual, most float64) (float64, error) {
	text = strings.NewReplacer(",", "", "_", "").Replace(input.Normalize(text))
	if text == "" && usual > 0 {
		return usual, nil
	}
	base, exponent, raised := strings.Cut(text, "^")
	n, err := strconv.ParseFloat(base, 64)
	if raised {
		power, powerErr := strconv.ParseUint(exponent, 10, 8)
		n, err = math.Pow(n, float64(power)), cmp.Or(err, powerErr)
	}
	if err != nil || n < 1 || n > most || n != math.Trunc(n) {
		limit := humanize.Commaf(most)
		if most > math.MaxInt64 {
			limit = "2^" + strconv.Itoa(math.Ilogb(most))
		}
		return 0, fault.Invalid(field, "%s must be a whole number from 1 to %s, written as 3000, 3,000 or 3e3", message.Field(field), limit)
	}
	return n, nil
}

// occupied is how many slots are hit when each of so many users takes one at random.
func occupied(users, slots float64) float64 {
	return -slots * math.Expm1(users*math.Log1p(-1/slots))
}

func layouts(users, ids, days float64, said *message.Said) []Layout {
	layout := func(kind string, name message.Message, day, once float64, remark message.Message) Layout {
		return Layout{Kind: kind, Name: said.Add(name), DayBytes: new(int64(day)), Bytes: new(int64(day*days + once)), Remark: said.Add(remark)}
	}
	plain := layout("bitmap", message.New("Plain bitmap"), keyBytes+ids/8*users/(users+1), 0,
		message.New("A bit for every id up to the highest, used or not."))
	day, everyone := packed(users, ids)
	rollcall := layout("rollcall", message.Text("Rollcall"), day, everyone,
		message.New("Each segment in its smallest encoding, and one list of all users."))
	if ids > maxOffsets {
		plain.DayBytes, plain.Bytes, plain.Remark = nil, nil, said.Add(message.New("Not possible: SETBIT takes offsets below 2^32."))
		day, everyone = packed(users, users)
		rollcall = layout("rollcall", message.Text("Rollcall"), day, everyone+users*dictionaryBytes,
			message.New("With the id dictionary, 100 bytes once for each user, if the same users come each day."))
	}
	segments, width := spread(users, ids)
	// The highest of a segment's n members lies n/(n+1) of the way along it.
	segmentBytes := keyBytes + width/8*users/(users+segments)
	estimatorBytes := float64(keyBytes + hyperLogLogBytes)
	if users <= maxSparseHyperLogLog {
		estimatorBytes = keyBytes + 2.5*users
	}
	estimator := layout("hyperloglog", message.Text("HyperLogLog"), estimatorBytes, 0,
		message.New("Counts are off by about 0.81%%, and it cannot say who, or who came back."))
	estimator.Error = hyperLogLogError
	return []Layout{
		layout("set", message.New("Redis set"), keyBytes+float64(setBytes(int64(users))), 0,
			message.New("Any ids, at a cost for each member.")),
		plain,
		layout("segments", message.New("Bitmap in segments"), segments*segmentBytes, 0,
			message.New("A key for each million ids that has a user.")),
		estimator,
		rollcall,
	}
}

// spread is how many segments have a user, and how many ids each covers.
func spread(users, ids float64) (segments, width float64) {
	all := math.Ceil(ids / bitmap.Size)
	return occupied(users, all), ids / all
}

// packed follows bitmap.Set.Packed: the least of a list, Roaring and a plain bitmap. A day may also be a tiny set, which a tag never is.
func packed(users, ids float64) (day, tag float64) {
	const containerIDs, containerHeader = 1 << 16, 8
	segments, width := spread(users, ids)
	members, containers := users/segments, math.Ceil(width/containerIDs)
	roaring := containers * (containerHeader + min(2*members/containers, containerIDs/8))
	if users == ids { // one run in each container
		roaring = containers * 2 * containerHeader
	}
	tag = segments * (segmentOverhead + min(3*members, roaring, plainAllocation))
	if members <= store.MaxTiny {
		return segments * (store.TinyOverhead + 3*members), tag
	}
	return tag, tag
}

// Table implements Result.
func (r *CalculatorResult) Table() table.Table {
	t := table.Headed("layout", "bytes a day", "bytes", "remark")
	for _, l := range r.Layouts {
		t.Add(table.Words(r.MessageOf(l.Name)), table.Maybe(table.Bytes, l.DayBytes), table.Maybe(table.Bytes, l.Bytes), table.Words(r.MessageOf(l.Remark)))
	}
	return t
}
