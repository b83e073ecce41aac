package intake

import (
	"math"
	"net/netip"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"rollcall/internal/cache"
	"rollcall/service/fault"
)

const (
	// maxCollected is the most messages in one request of a collector.
	maxCollected = 1_000
	// A client gets this share of its token's rate, so that one alone cannot shut the others out.
	clientShare = 10
	// burstSeconds of a rate may be used at once.
	burstSeconds   = 10
	mostLimiters   = 100_000
	ipv6ClientBits = 64
)

// rates limits how fast collectors send to this process. The zero value is ready for use.
type rates struct {
	sync.Mutex
	limiters cache.Cache[limited, *rate.Limiter]
}

// limited is a token, or with a client those of its requests. A token that is made anew with another rate starts afresh.
type limited struct {
	token, client string
	perSecond     float64
}

// admit refuses a collector's request whole, so that its SDK can send the same again.
func (r *rates) admit(from Sender, messages int, now time.Time) error {
	allowance := from.Token.Allowance
	if allowance == nil {
		return nil
	}
	if messages > maxCollected {
		return fault.New(fault.TooLarge, "a request takes up to %d messages, and this one has more; send smaller batches", maxCollected)
	}
	r.Lock()
	defer r.Unlock()
	if r.limiters == nil {
		r.limiters = otter.Must(&otter.Options[limited, *rate.Limiter]{MaximumSize: mostLimiters})
	}
	var (
		cost, wait = max(messages, 1), 0.0
		perSecond  = float64(allowance.Rate)
		limiters   = [...]*rate.Limiter{
			r.of(limited{from.Token.Name, "", perSecond}), r.of(limited{from.Token.Name, clientOf(from.Address), perSecond / clientShare}),
		}
	)
	for _, limiter := range limiters {
		wait = max(wait, (float64(cost)-limiter.TokensAt(now))/float64(limiter.Limit()))
	}
	if wait > 0 {
		seconds := int(math.Ceil(wait))
		refusal := fault.New(fault.Throttled, "too many messages; try again in %d seconds", seconds)
		refusal.RetryAfter = seconds
		return refusal
	}
	for _, limiter := range limiters {
		limiter.ReserveN(now, cost)
	}
	return nil
}

func (r *rates) of(who limited) *rate.Limiter {
	limiter, _ := r.limiters.SetIfAbsent(who, rate.NewLimiter(rate.Limit(who.perSecond), max(maxCollected, int(who.perSecond*burstSeconds))))
	return limiter
}

// clientOf takes a network of IPv6 for one client, who may have all of its addresses.
func clientOf(address string) string {
	if parsed, err := netip.ParseAddr(address); err == nil && parsed.Unmap().Is6() {
		return netip.PrefixFrom(parsed, ipv6ClientBits).Masked().String()
	}
	return address
}
