package conn

import (
	"context"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

const slotCount = 16384

// slotOf is a key's Cluster slot: the CRC-16 (XMODEM) of its hash tag, or of all of it. go-redis does not export its own.
func slotOf(key string) int {
	if _, rest, opened := strings.Cut(key, "{"); opened {
		if tag, _, closed := strings.Cut(rest, "}"); closed && tag != "" {
			key = tag
		}
	}
	var crc uint16
	for _, b := range []byte(key) {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
	}
	return int(crc % slotCount)
}

// holding is the slots that a master owns, and those whose keys it is being given.
type holding struct{ owned, arriving [slotCount]bool }

// readHolding reads a master's own line of CLUSTER NODES, the only place that shows a move under way.
func readHolding(ctx context.Context, node *redis.Client) (*holding, error) {
	text, err := node.ClusterNodes(ctx).Result()
	h := &holding{}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) < 8 || !strings.Contains(fields[2], "myself") {
			continue
		}
		for _, field := range fields[8:] { // 5, 0-5460, [5-<-FROM] or [5->-TO]
			if slot, _, arriving := strings.Cut(field[1:], "-<-"); arriving {
				n, _ := strconv.Atoi(slot)
				h.arriving[n%slotCount] = true
			} else if field[0] != '[' {
				from, _, _ := strings.Cut(field, "-")
				first, _ := strconv.Atoi(from)
				last, _ := strconv.Atoi(field[strings.LastIndex(field, "-")+1:])
				for n := first; n <= min(last, slotCount-1); n++ {
					h.owned[n] = true
				}
			}
		}
	}
	return h, err
}

// gainedSince is the slots that may have been given keys since an earlier reading, which is nil for a new master.
func (h *holding) gainedSince(earlier *holding) map[int]bool {
	gained := map[int]bool{}
	for n := range slotCount {
		if h.arriving[n] || h.owned[n] && (earlier == nil || !earlier.owned[n]) {
			gained[n] = true
		}
	}
	return gained
}
