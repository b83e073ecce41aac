package model_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/fault"
)

func export(ctx context.Context, svc *service.Service, request service.MembersRequest, format string, into io.Writer) error {
	e, err := svc.Export(ctx, request, format)
	if err != nil {
		return err
	}
	return e.Write(ctx, into)
}

// compareLines wants the text formats to hold the ids of the pages, in their order.
func (w *world) compareLines(t *rapid.T, s set, listed []string) {
	var text, sheet bytes.Buffer
	must(t, export(t.Context(), w.service, s.MembersRequest, "txt", &text))
	if got := strings.Fields(text.String()); !slices.Equal(got, listed) {
		t.Fatalf("txt has %q, want %q", got, listed)
	}
	must(t, export(t.Context(), w.service, s.MembersRequest, "csv", &sheet))
	rows, err := csv.NewReader(&sheet).ReadAll()
	must(t, err)
	if !slices.EqualFunc(rows[1:], listed, func(row []string, id string) bool { return strings.TrimPrefix(row[0], "'") == id }) {
		t.Fatalf("csv has %q, want %q", rows, listed)
	}
}

func (w *world) compareBitmaps(t *rapid.T, s set) {
	var packed bytes.Buffer
	redis, java := &bitReader{highFirst: true}, &bitReader{}
	for _, format := range []struct {
		name string
		into io.Writer
		last uint32
		read func() []uint32
	}{
		{"redis", redis, math.MaxUint32, func() []uint32 { return redis.ids }},
		{"bitset", java, math.MaxInt32, func() []uint32 { return java.ids }},
		{"roaring", &packed, math.MaxUint32, func() []uint32 {
			read := roaring.New()
			must(t, read.UnmarshalBinary(packed.Bytes()))
			return read.ToArray()
		}},
	} {
		err := export(t.Context(), w.service, s.MembersRequest, format.name, format.into)
		if len(s.text) > 0 || len(s.numeric) > 0 && slices.Max(s.numeric) > format.last {
			if err == nil || fault.From(err).Field != "format" {
				t.Fatalf("%s cannot hold the set, and gave the error %v", format.name, err)
			}
			continue
		}
		must(t, err)
		if got := format.read(); !slices.Equal(got, s.numeric) {
			t.Fatalf("%s has %v, want %v", format.name, got, s.numeric)
		}
	}
}

// bitReader keeps the ids of a plain bitmap, which may be 512 MB long.
type bitReader struct {
	highFirst bool
	bytes     int
	ids       []uint32
}

func (r *bitReader) Write(p []byte) (int, error) {
	if bytes.Count(p, []byte{0}) < len(p) {
		for i, b := range p {
			for bit := 0; b != 0 && bit < 8; bit++ {
				if r.highFirst && b&(0x80>>bit) != 0 || !r.highFirst && b&(1<<bit) != 0 {
					r.ids = append(r.ids, uint32((r.bytes+i)*8+bit))
				}
			}
		}
	}
	r.bytes += len(p)
	return len(p), nil
}
