package importer

import (
	"math"
	"strconv"
	"strings"
)

// latest remembers when each user last had a value in each dimension, so that
// the latest row wins however the file is sorted.
type latest struct {
	dimensions int
	// Numeric ids are kept as numbers, in a quarter of the memory.
	numbers map[uint32]uint32
	texts   map[string]uint32
	// pages holds a time for each user and dimension. Unlike one slice, it grows without copying.
	pages [][]int64
}

const usersPerPage = 1 << 12

func newLatest(dimensions int) *latest {
	return &latest{dimensions: dimensions, numbers: map[uint32]uint32{}, texts: map[string]uint32{}}
}

// of gives a user's times, one for each dimension, for the caller to update.
func (l *latest) of(user string) []int64 {
	next := uint32(len(l.numbers) + len(l.texts))
	var index uint32
	var known bool
	if number, ok := smallNumber(user); ok {
		if index, known = l.numbers[number]; !known {
			l.numbers[number] = next
		}
	} else if index, known = l.texts[user]; !known {
		l.texts[strings.Clone(user)] = next // the id is part of a line, which must not be kept
	}
	if !known {
		index = next
		if index%usersPerPage == 0 {
			page := make([]int64, usersPerPage*l.dimensions)
			for i := range page {
				page[i] = math.MinInt64
			}
			l.pages = append(l.pages, page)
		}
	}
	return l.pages[index/usersPerPage][int(index%usersPerPage)*l.dimensions:][:l.dimensions]
}

// smallNumber leaves out 007, which is another user than 7.
func smallNumber(id string) (uint32, bool) {
	if len(id) > 10 || !allDigits(id) || id[0] == '0' {
		return 0, false
	}
	number, err := strconv.ParseUint(id, 10, 32)
	return uint32(number), err == nil
}
