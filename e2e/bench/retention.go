package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/cli"
	"rollcall/service"
)

// retention is each day's users against each later day's: 435 cells for 30 days.
var retention = &race{
	name: "retention", work: "retention table", needs: []*dataset{active},
	baseline: cellByCell, question: retentionTable, warmUp: readDays("active"), states: []state{cold, ready, warm},
}

var retentionCommand = &race{
	name: "retention-command", work: "retention table, with the small cache of a command", needs: retention.needs,
	baseline: cellByCell, question: retentionTable, states: []state{cold},
	store: func(population) Store { return Store{CacheSize: cli.CommandCache} },
}

var retentionLua = &race{
	name: "retention-lua", work: "retention table", needs: []*dataset{segmented},
	baseline: &recipe{"the same from Lua, on 125 KB keys", retentionByLua}, question: retentionTable, warmUp: readDays("active"),
	states: []state{cold, warm},
}

var cellByCell = chained("`BITOP AND` and `BITCOUNT` per cell", func(c *chain, p population) { c.pairs(dayKeys("active", p.Days)) })

// pairs counts what each key has in common with each later one.
func (c *chain) pairs(keys []string) {
	for i, start := range keys {
		for _, back := range keys[i+1:] {
			c.count(c.bitop("AND", "cell", start, back))
		}
	}
}

func retentionRequest(p population) service.RetentionRequest {
	return service.RetentionRequest{Start: "active", Return: "active", Periods: strconv.Itoa(p.Days.Len() - 1), Scope: p.scope()}
}

func retentionTable(p population) question { return ask(retentionRequest(p)) }

const segmentBytes = 125_000

func segmentName(segment int) string { return fmt.Sprintf("segmented:{%d}", segment) }

// segmented is active cut into keys that are small enough to stay in the processor's cache.
var segmented = &dataset{name: "segmented", on: active, write: func(ctx context.Context, s *site) error {
	for day := s.Days.From; day <= s.Days.To; day++ {
		pipeline := s.plain.Pipeline()
		for segment, bits := range slices.Collect(slices.Chunk(s.quarter("active", day), segmentBytes)) {
			pipeline.Set(ctx, dayKey(segmentName(segment), day), bits, 0)
		}
		if _, err := pipeline.Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}}

// pairsScript is pairs for one segment. KEYS: the days, then a temporary key. Reply: the counts.
const pairsScript = `
local cells, days, cell = {}, #KEYS - 1, KEYS[#KEYS]
for start = 1, days do
	for back = start + 1, days do
		redis.call('BITOP', 'AND', cell, KEYS[start], KEYS[back])
		cells[#cells + 1] = redis.call('BITCOUNT', cell)
	end
end
return cells`

func retentionByLua(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
	pipeline := plain.Pipeline()
	var replies []*redis.Cmd
	for segment := 0; segment*segmentBytes < p.plainBytes(); segment++ {
		replies = append(replies, pipeline.Eval(ctx, pairsScript, append(dayKeys(segmentName(segment), p.Days), temporary("cell"))))
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return nil, err
	}
	cells := make([]int64, p.cells())
	for _, reply := range replies {
		counts, err := reply.Int64Slice()
		if err != nil {
			return nil, err
		}
		for i, count := range counts {
			cells[i] += count
		}
	}
	return cells, nil
}

func (p population) cells() int { return p.Days.Len() * (p.Days.Len() - 1) / 2 }

// againstRetention sets a warm trial, whose numbers must be those wanted, against the warm retention table of some days of active.
func (b *bench) againstRetention(ctx context.Context, name, work string, s *site, table population, t trial, want []int64) error {
	var usual, tested times
	for run := range b.runs {
		took, err := retention.once(ctx, b, s, table, warm, run)
		if err != nil {
			return err
		}
		got, err := b.spawn(ctx, s, name+"-warm", t)
		if err == nil {
			err = agree(want, got.Answers[0].Numbers)
		}
		if err != nil {
			return err
		}
		usual, tested = append(usual, took), append(tested, got.Answers[0].Took)
	}
	b.addPair(warm.goal(name), warm.label(work), "the retention table", usual, tested)
	return nil
}
