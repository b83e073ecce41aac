package delivery

import (
	"context"
	"strconv"
	"time"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/courier"
	"rollcall/service/internal/jobs"
	"rollcall/service/internal/keyspace"
)

const (
	// paceMargin widens each of a service's windows, since it counts a message when that arrives.
	paceMargin = 250 * time.Millisecond
	// longestTurn is the longest that a sender waits in order to keep a rate. After that it leaves the channel for a later round.
	longestTurn = 3 * time.Second
)

// paceScript takes a turn to send, if all processes together have kept a channel's rates. The list has the times of the last turns.
//
// KEYS: channels, the list. ARGV: the time, then each rate's count and window, all times in milliseconds. Reply: how long to wait, or 0.
var paceScript = conn.NewScript(conn.EvenIfFull + `
local now, wait, most, longest = tonumber(ARGV[1]), 0, 0, 0
for a = 2, #ARGV, 2 do
	local count, window = tonumber(ARGV[a]), tonumber(ARGV[a + 1])
	wait = math.max(wait, tonumber(redis.call('LINDEX', KEYS[2], count - 1) or 0) + window - now)
	most, longest = math.max(most, count), math.max(longest, window)
end
if wait == 0 then
	redis.call('LPUSH', KEYS[2], ARGV[1])
	redis.call('LTRIM', KEYS[2], 0, most - 1)
	redis.call('PEXPIRE', KEYS[2], longest)
end
return {tostring(wait)}
`)

// awaitTurn waits until a channel's service takes another message. It reports false if that would be too long.
// A service goes by the real time, whatever the store's clock says.
func (d *Deliveries) awaitTurn(ctx context.Context, to storedChannel) (bool, error) {
	rates := courier.Rates(to.Kind)
	for len(rates) > 0 {
		call := &conn.Call{Script: paceScript, Keys: []string{d.channels.Key, keyspace.Pace.Key(d.prefix, to.ID)}, Args: []any{time.Now().UnixMilli()}}
		for _, rate := range rates {
			call.Args = append(call.Args, rate.Count, (rate.Per + paceMargin).Milliseconds())
		}
		if err := d.home.Redis.Run(ctx, call); err != nil {
			return false, err
		}
		milliseconds, _ := strconv.Atoi(call.Reply[0]) // the script has written it
		wait := time.Duration(milliseconds) * time.Millisecond
		if wait == 0 || wait > longestTurn {
			return wait == 0, nil
		}
		if err := jobs.Pause(ctx, wait); err != nil {
			return false, err
		}
	}
	return true, nil
}
