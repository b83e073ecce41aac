package intake

import (
	"context"
	"slices"
	"strconv"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/internal/write"
	"rollcall/service/period"
)

// keepAllowed leaves out what a collector may not write. It may always link ids, or no page could tell of a login.
func (r *receipt) keepAllowed() {
	allowance := r.from.Token.Allowance
	forbid := func(call int, name string) {
		r.refuse(call, fault.New(fault.Forbidden, "%q is not among the names that this collector may write", name))
	}
	r.filter(func(a *write.Arrival, call int) bool {
		if a.Event != "" && !allowance.Allows(a.Event) {
			if !r.calls[call].Login {
				forbid(call, a.Event)
				return false
			}
			*a = write.Arrival{User: a.User, Alias: a.Alias}
		}
		forbidden := func(v write.DimensionValue) bool { return !allowance.Allows(v.Dimension) }
		if i := slices.IndexFunc(a.Values, forbidden); i >= 0 {
			forbid(call, a.Values[i].Dimension)
			a.Values = slices.DeleteFunc(a.Values, forbidden)
		}
		return a.Event != "" || a.Alias != "" || len(a.Values) > 0
	})
}

// capNewIDs leaves out the arrivals with an id that is new, once the collector has had its share of those for the day.
func (in *Intake) capNewIDs(ctx context.Context, r *receipt) error {
	var ids []string
	unknown := map[string]bool{}
	for _, a := range r.arrivals {
		for _, id := range [...]string{a.User, a.Alias} {
			if id != "" && !unknown[id] {
				ids, unknown[id] = append(ids, id), true
			}
		}
	}
	known, err := in.service.Arrivals().Known(ctx, ids)
	if err != nil {
		return err
	}
	var fresh []string
	for i, id := range ids {
		if !known[i] {
			fresh = append(fresh, id)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	granted, err := in.grantNewIDs(ctx, r.from, len(fresh))
	if err != nil {
		return err
	}
	over := map[string]bool{}
	for _, id := range fresh[granted:] {
		over[id] = true
	}
	r.filter(func(a *write.Arrival, call int) bool {
		if !over[a.User] && !over[a.Alias] {
			return true
		}
		r.refuse(call, fault.New(fault.OverLimit, "the message has a new id, and this collector has brought its %d for today", r.from.Token.Allowance.NewIDs))
		// A known user's event does not need the link.
		a.Alias, a.UnderAlias = "", false
		return !over[a.User]
	})
	return nil
}

// grantScript counts a collector's new ids of today, up to its cap. The field with no name has the day that is being counted.
//
// KEYS: the counts. ARGV: today, the token's name, the ids wanted, the cap. Reply: how many are granted.
var grantScript = conn.NewScript(`
if (redis.call('HGET', KEYS[1], '') or '') < ARGV[1] then
	redis.call('DEL', KEYS[1])
	redis.call('HSET', KEYS[1], '', ARGV[1])
	redis.call('EXPIRE', KEYS[1], 2 * 86400)
end
local left = tonumber(ARGV[4]) - tonumber(redis.call('HGET', KEYS[1], ARGV[2]) or '0')
local granted = string.format('%d', math.max(0, math.min(left, tonumber(ARGV[3]))))
redis.call('HINCRBY', KEYS[1], ARGV[2], granted)
return {granted}
`)

func (in *Intake) grantNewIDs(ctx context.Context, from Sender, wanted int) (int, error) {
	now, err := in.service.Now(ctx)
	if err != nil {
		return 0, err
	}
	call := &conn.Call{
		Script: grantScript, Keys: []string{keyspace.NewIDs.Key(in.home.Store.Prefix())},
		Args: []any{period.DayOf(now).String(), from.Token.Name, wanted, from.Token.Allowance.NewIDs},
	}
	if err := in.home.Redis.Run(ctx, call); err != nil {
		return 0, err
	}
	return strconv.Atoi(call.Reply[0])
}
