package delivery

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"time"

	"rollcall/internal/dates"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyscan"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/service/table"
)

const (
	// quietHour is how long Redis has to go without an eviction for that alert to end.
	quietHour = time.Hour
	// catchingUp is how long CheckDue gives an archive that it finds behind, as one is when a server starts.
	catchingUp = 20 * time.Minute
)

// relief is the part of its threshold that memory has to fall to for that alert to end.
var relief = big.NewRat(95, 100)

// sighting is what an alert on Redis remembers between its judgings.
type sighting struct {
	// Counters has each master's count of evictions, by the id of its run. Evicted adds up those of this episode.
	Counters map[string]int64 `json:"counters,omitempty"`
	Evicted  int64            `json:"evicted,omitempty"`
	// Addresses is where those masters were.
	Addresses []string `json:"addresses,omitempty"`
	// At is when an eviction was last seen, or when an archive was first seen behind, or a feed in trouble.
	At time.Time `json:"at,omitzero"`
	// Findings is those of the last audit, and New the ones among them that have appeared since the alert began.
	Findings []keyscan.Mark `json:"findings,omitempty"`
	New      []keyscan.Mark `json:"new,omitempty"`
}

// judgeRedis judges an alert on Redis, and notes what it has seen.
func (d *Deliveries) judgeRedis(ctx context.Context, w *watch) (o outcome, err error) {
	switch w.Redis {
	case RedisFindings:
		stored, err := d.home.Store.Audits(ctx)
		if err != nil {
			return o, err
		}
		return w.judgeFindings(keyscan.Decode(stored)), nil
	case RedisArchive:
		lag, err := d.service.Pages().ArchiveLag(ctx)
		if err != nil {
			return o, err
		}
		return w.judgeArchive(lag, d.now()), nil
	}
	servers, err := d.service.Pages().Servers(ctx, w.Redis == SourceMemory || w.Redis == SourceEvictions)
	if err != nil {
		return o, err
	} else if w.Redis.IsMemory() {
		return outcome{judgement: w.judgeMemory(servers)}, nil
	}
	return outcome{judgement: w.judgeEvictions(servers, d.now())}, nil
}

func counted[N int | int64](status AlertStatus, n N) judgement {
	return judgement{Status: status, Value: analysis.ValueOf(big.NewRat(int64(n), 1))}
}

// judgeMemory goes by the fullest master.
func (w *watch) judgeMemory(servers []conn.Server) judgement {
	if slices.ContainsFunc(servers, func(s conn.Server) bool { return s.OnDisk && analysis.OrZero(s.Max) == 0 }) {
		return judgement{Status: NoData}.because(message.New("Kvrocks keeps its data on disk, and has no limit there. Set max-db-size."))
	}
	servers = slices.DeleteFunc(servers, func(s conn.Server) bool { return s.Used == nil || analysis.OrZero(s.Max) == 0 })
	if len(servers) == 0 {
		return judgement{Status: NoData}.because(message.New("Redis has no memory limit, or does not tell it. Set maxmemory."))
	}
	part := func(s conn.Server) *big.Rat { return big.NewRat(*s.Used, *s.Max) }
	fullest, most := slices.MaxFunc(servers, func(a, b conn.Server) int { return part(a).Cmp(part(b)) }), w.Above.Rat()
	if w.Last.Status == Firing {
		most.Mul(most, relief)
	}
	j := judgement{Status: OK, Value: analysis.ValueOf(Threshold(part(fullest).FloatString(4)).Rat())}
	if part(fullest).Cmp(most) > 0 {
		j.Status = Firing
	}
	return j.because(message.New("Redis uses %s of its limit of %s.", table.Bytes(*fullest.Used).String(), table.Bytes(*fullest.Max).String()))
}

func (w *watch) judgeEvictions(servers []conn.Server, now time.Time) judgement {
	seen := *cmp.Or(w.Seen, new(sighting))
	if now.Sub(seen.At) >= quietHour && w.Last.Status != Firing {
		seen.Evicted = 0
	}
	counters, addresses := map[string]int64{}, []string(nil)
	for _, s := range servers {
		if s.Evicted == nil {
			continue
		}
		run := cmp.Or(s.RunID, s.Addr)
		more := *s.Evicted - seen.Counters[run] // a server that has restarted is another run, and counts from 0
		if counters[run] = *s.Evicted; more < 0 {
			more = *s.Evicted // its statistics were reset
		}
		// What a server has evicted before it is first seen is no news, as on the one that a backup is restored to.
		_, known := seen.Counters[run]
		if addresses = append(addresses, s.Addr); more > 0 && (known || slices.Contains(seen.Addresses, s.Addr)) {
			seen.Evicted, seen.At = seen.Evicted+more, now
		}
	}
	if len(counters) == 0 {
		return judgement{Status: NoData}.because(message.New("Redis does not tell how many keys it has evicted."))
	}
	if seen.Counters, seen.Addresses, w.Seen = counters, addresses, &seen; now.Sub(seen.At) >= quietHour {
		return counted(OK, 0).because(message.New("No eviction has been seen in the last hour."))
	}
	return counted(Firing, seen.Evicted).because(message.Plural(seen.Evicted,
		"Redis has evicted %d key to make room, so data may be lost.", "Redis has evicted %d keys to make room, so data may be lost."))
}

// judgeFindings fires for as long as any new finding is left.
func (w *watch) judgeFindings(history keyscan.History) (o outcome) {
	var found []keyscan.Mark
	if len(history) > 0 {
		found = history[len(history)-1].Findings
	} else if w.Seen != nil {
		found = w.Seen.Findings // a history that is lost has mended nothing
	}
	seen, kinds := sighting{Findings: found}, map[keyscan.Kind]int{}
	for _, mark := range found {
		fresh := w.Seen != nil && !slices.Contains(w.Seen.Findings, mark)
		if o.news = o.news || fresh; fresh || w.Seen != nil && slices.Contains(w.Seen.New, mark) {
			seen.New = append(seen.New, mark)
			kinds[mark.Kind]++
		}
	}
	if w.Seen = &seen; len(seen.New) == 0 {
		return outcome{judgement: counted(OK, 0).because(message.New("The memory audit has no new finding."))}
	}
	var counts []message.Message
	for _, kind := range keyscan.Kinds {
		if kinds[kind] > 0 {
			counts = append(counts, message.Sense("kind of finding and count", "%s (%d)", kind.Words(), kinds[kind]))
		}
	}
	o.judgement = counted(Firing, len(seen.New)).because(message.New("New findings of the memory audit: %s.", message.List(counts)))
	return o
}

func (w *watch) judgeArchive(lag analysis.ArchiveLag, now time.Time) outcome {
	if len(lag.Days) == 0 {
		if w.Seen = nil; lag.Archives == 0 {
			return outcome{judgement: judgement{Status: NoData}.because(message.New("No attached keys are archived."))}
		}
		return outcome{judgement: counted(OK, 0).because(message.New("Every archive is up to date."))}
	}
	w.Seen = cmp.Or(w.Seen, &sighting{At: now})
	names := make([]string, len(lag.Behind))
	for i, name := range lag.Behind {
		names[i] = query.Quote(name)
	}
	return outcome{certain: w.Seen.At.Add(catchingUp), judgement: counted(Firing, len(lag.Days)).because(
		message.Plural(len(lag.Days), "%d finished day, %s, is not archived, and is lost if its keys go.",
			"%d finished days, from %s on, are not archived, and are lost if their keys go.", dates.Day(lag.Days[0])),
		message.New("Archives that are behind: %s.", message.List(names)))}
}
