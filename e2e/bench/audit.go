package main

import (
	"context"
	"fmt"
	"time"

	"rollcall/service"
)

// manyKeys is what an application might keep: a small bitmap per user and month, sessions, and hashes.
var manyKeys = &dataset{
	name:       "many keys",
	population: func(s size) population { return past(size{s.Users / 100, s.Days}) },
	write: func(ctx context.Context, s *site) error {
		return inParallel(ctx, s.Users, 10_000, func(ctx context.Context, from, to int) error {
			pipeline := s.plain.Pipeline()
			for n := from; n < to; n++ {
				switch n % 4 {
				case 0:
					pipeline.Set(ctx, fmt.Sprintf("session:%d", n), `{"theme":"dark"}`, 24*time.Hour)
				case 1:
					pipeline.HSet(ctx, fmt.Sprintf("profile:%d", n), "level", n%50)
				default:
					pipeline.SetBit(ctx, fmt.Sprintf("sign:%d:202301", n), int64(n%31), 1)
				}
			}
			_, err := pipeline.Exec(ctx)
			return err
		})
	},
}

var audit = measurement{"audit", []*dataset{manyKeys}, func(ctx context.Context, b *bench) error {
	s := b.sites[manyKeys]
	began := time.Now()
	output, err := outputOf(b.tool(ctx, s, "redis-cli", "--memkeys"))
	if err != nil {
		return err
	}
	theirs := times{time.Since(began)} // once, since it is slow and steady
	keys, err := numberAfter(output, "\nSampled ")
	if err != nil {
		return err
	}
	ours, err := b.repeat(func(int) (time.Duration, error) {
		got, err := b.spawn(ctx, s, "audit", trial{State: cold, Ask: []question{ask(service.MemoryRequest{})}})
		if err != nil {
			return 0, err
		}
		return got.Answers[0].Took, agree([]int64{keys}, got.Answers[0].Numbers)
	})
	if err == nil {
		b.addSpeed("audit", fmt.Sprintf("memory audit of %s keys", comma(s.Users)), "`redis-cli --memkeys`", theirs, ours)
	}
	return err
}}
