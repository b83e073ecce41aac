package main

import (
	"context"
	"encoding/binary"
	"math/rand/v2"

	"github.com/redis/go-redis/v9"

	"rollcall/service"
	"rollcall/service/period"
)

// active is an event that a random quarter of the users do each day, which no encoding can shrink.
var active = &dataset{name: "active", write: writeActive}

func activeKey(day period.Day) string { return "active:" + day.String() }

func writeActive(ctx context.Context, plain *redis.Client, svc *service.Service, s size) error {
	for day := s.days().From; day <= s.days().To; day++ {
		bits := randomQuarter(s.Users, uint64(day))
		if err := plain.Set(ctx, activeKey(day), bits, 0).Err(); err != nil {
			return err
		}
		batch, err := svc.NewBatch(ctx)
		if err != nil {
			return err
		}
		if err := batch.AddBitmap("active", day, bits); err != nil {
			return err
		}
		if err := batch.Commit(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// randomQuarter returns a bitmap, in the order of SETBIT, of ids below users.
func randomQuarter(users int, seed uint64) []byte {
	random := rand.NewPCG(seed, 0)
	length := (users + 7) / 8
	bits := make([]byte, 0, length+8)
	for len(bits) < length {
		one, other := random.Uint64(), random.Uint64()
		bits = binary.LittleEndian.AppendUint64(bits, one&other)
	}
	bits[length-1] &= 0xFF << (8*length - users)
	return bits[:length]
}
