package main

import (
	"context"
	"fmt"

	"rollcall/service"
	"rollcall/service/period"
)

const (
	usersOfPage = 100
	furtherDays = 3
)

// memoryPages weighs days that are all tiny sets. It leaves out the first day, which pays for the indexes.
var memoryPages = measurement{name: "memory-pages", take: func(ctx context.Context, b *bench) error {
	return b.scratch(ctx, func(s *site) error {
		pages := numbered("page:%d", s.Users/10_000)
		first := period.Range{From: s.Days.From, To: s.Days.From}
		further := period.Range{From: first.To + 1, To: first.To + furtherDays}
		write := func(days period.Range) error {
			return s.loadPages(ctx, len(pages), func(batch *service.Batch, page int) error {
				for day := days.From; day <= days.To; day++ {
					for _, user := range s.usersOfPage(page, day) {
						if err := batch.AddDay(pages[page], idOf(user), day); err != nil {
							return err
						}
					}
				}
				return nil
			})
		}
		added, err := s.weighSteps(ctx,
			func() error { return s.prime(ctx, s.everyone) },
			func() error { return write(first) },
			func() error { return write(further) })
		if err != nil {
			return err
		}
		for _, page := range []int{0, len(pages) - 1} {
			distinct := map[uint32]bool{}
			for day := further.From; day <= further.To; day++ {
				for _, user := range s.usersOfPage(page, day) {
					distinct[user] = true
				}
			}
			if err := s.counts(ctx, pages[page], population{s.Users, further}.scope(), len(distinct)); err != nil {
				return err
			}
		}
		data, plain := fmt.Sprintf("%s pages with %d users each", comma(len(pages)), usersOfPage), inBytes(int64(len(pages))*int64(s.plainBytes()))
		b.add(memoryTable, verdict{}, "a first day of "+data+", and their indexes", plain, inBytes(added[0]), inBytes(added[1]))
		b.addMemory("memory-pages", "each further closed day of "+data, plain, inBytes(added[0]), added[2]/furtherDays)
		return nil
	})
}}

// usersOfPage is random. On the first day it has a user in every segment, so that no later day begins an index.
func (p population) usersOfPage(page int, day period.Day) []uint32 {
	users, width := make([]uint32, usersOfPage), p.Users/usersOfPage
	for i := range users {
		if n := page*usersOfPage + i; day == p.Days.From {
			users[i] = uint32(i*width + draw(n, int(day), width))
		} else {
			users[i] = uint32(draw(n, int(day), p.Users))
		}
	}
	return users
}
