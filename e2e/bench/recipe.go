package main

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/period"
)

// recipe answers a question with Redis's own commands, on keys of equal length.
type recipe struct {
	name string
	run  func(context.Context, *redis.Client, population) ([]int64, error)
}

func (r *recipe) String() string { return r.name }

func (r *recipe) answer(ctx context.Context, s *site, p population) (answer, error) {
	began := time.Now()
	numbers, err := r.run(ctx, s.plain, p)
	if err != nil {
		return answer{}, err
	}
	got := answer{numbers, time.Since(began)}
	return got, s.deleteKeys(ctx, temporary("*"))
}

func temporary(name string) string { return "temporary:" + name }

func dayKey(event string, day period.Day) string { return event + ":" + day.String() }

func dayKeys(event string, days period.Range) []string {
	var keys []string
	for day := days.From; day <= days.To; day++ {
		keys = append(keys, dayKey(event, day))
	}
	return keys
}

// chain is a list of commands, whose result is that of each BITCOUNT.
type chain [][]any

// bitop returns the key that it writes.
func (c *chain) bitop(operation, into string, keys ...string) string {
	command := []any{"BITOP", operation, temporary(into)}
	for _, key := range keys {
		command = append(command, key)
	}
	*c = append(*c, command)
	return temporary(into)
}

func (c *chain) count(key string) { *c = append(*c, []any{"BITCOUNT", key}) }

// send uses one pipeline, so it pays for no round trips.
func (c *chain) send(ctx context.Context, plain *redis.Client) ([]int64, error) {
	return c.sendBy(ctx, plain, len(*c))
}

// sendBy waits for the replies after every so many commands.
func (c *chain) sendBy(ctx context.Context, plain *redis.Client, commands int) ([]int64, error) {
	var counts []int64
	for part := range slices.Chunk(*c, commands) {
		pipeline, replies := plain.Pipeline(), make([]*redis.IntCmd, len(part))
		for i, command := range part {
			replies[i] = redis.NewIntCmd(ctx, command...)
			_ = pipeline.Process(ctx, replies[i]) // it only queues
		}
		if _, err := pipeline.Exec(ctx); err != nil {
			return nil, err
		}
		for i, reply := range replies {
			if part[i][0] == "BITCOUNT" {
				counts = append(counts, reply.Val())
			}
		}
	}
	return counts, nil
}

// chained is the recipe whose answer is the counts of a chain.
func chained(name string, build func(*chain, population)) *recipe {
	return &recipe{name, func(ctx context.Context, plain *redis.Client, p population) ([]int64, error) {
		var c chain
		build(&c, p)
		return c.send(ctx, plain)
	}}
}
