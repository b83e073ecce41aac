package analysis

import (
	"encoding/binary"
	"slices"
	"sort"
	"sync"

	"rollcall/service/amount"
)

// userTotals holds a total for each of very many users, so that they can be ranked exactly. Each segment's are sorted
// and packed apart, as differences. That takes about a byte a user, and far less where totals repeat.
type userTotals struct {
	mutex sync.Mutex
	runs  []sortedRun

	users         int64
	sum, min, max amount.Amount
	// fractional says that some total is not a whole number.
	fractional bool
}

// sortedRun is ascending totals.
type sortedRun []block

// block is some neighbours in a run.
type block struct {
	first amount.Amount
	// before counts the totals of the run's earlier blocks, and size its own.
	before, size int32
	// steps has, as varints, how far each later total lies above the one before, in units of so many millionths.
	// Both are zero if the totals are all equal.
	unit  int64
	steps []byte
}

// blockSize bounds the steps that are read to find a place in a run.
const blockSize = 256

// add takes the totals of one segment, and sorts them. It may be called from several goroutines.
func (u *userTotals) add(totals []amount.Amount) {
	if len(totals) == 0 {
		return
	}
	sortTotals(totals)
	var (
		run        sortedRun
		sum        amount.Amount
		fractional bool
	)
	for done := 0; done < len(totals); {
		b := pack(totals[done:min(done+blockSize, len(totals))])
		b.before, done = int32(done), done+int(b.size)
		run, fractional = append(run, b), fractional || !b.first.Rat().IsInt() || !amount.Millionths(b.unit).Rat().IsInt()
	}
	for _, total := range totals {
		sum = sum.Plus(total)
	}
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if least := totals[0]; u.users == 0 || least.Compare(u.min) < 0 {
		u.min = least
	}
	if most := totals[len(totals)-1]; u.users == 0 || most.Compare(u.max) > 0 {
		u.max = most
	}
	u.runs, u.users, u.sum, u.fractional = append(u.runs, run), u.users+int64(len(totals)), u.sum.Plus(sum), u.fractional || fractional
}

// sortTotals sorts by the digits of each total's distance from the least, which is several times quicker than comparing them.
func sortTotals(totals []amount.Amount) {
	const (
		digitBits = 11
		mask      = 1<<digitBits - 1
	)
	least := slices.MinFunc(totals, amount.Amount.Compare)
	high, widest := slices.MaxFunc(totals, amount.Amount.Compare).Minus(least).Bits()
	if high != 0 {
		slices.SortFunc(totals, amount.Amount.Compare)
		return
	}
	distances, spare := make([]uint64, len(totals)), make([]uint64, len(totals))
	for i, total := range totals {
		_, distances[i] = total.Minus(least).Bits()
	}
	for shift := 0; widest>>shift != 0; shift += digitBits {
		var next [mask + 2]int32
		for _, distance := range distances {
			next[distance>>shift&mask+1]++
		}
		for digit := range mask {
			next[digit+1] += next[digit]
		}
		for _, distance := range distances {
			digit := distance >> shift & mask
			spare[next[digit]] = distance
			next[digit]++
		}
		distances, spare = spare, distances
	}
	for i, distance := range distances {
		totals[i] = least.Plus(amount.FromBits(0, distance))
	}
}

// pack makes a block of some sorted totals. It ends before a step that does not fit in 63 bits.
func pack(totals []amount.Amount) block {
	b, steps := block{first: totals[0]}, make([]int64, 0, blockSize)
	for i, total := range totals[1:] {
		high, low := total.Minus(totals[i]).Bits()
		step := int64(low)
		if high != 0 || step < 0 {
			break
		}
		steps = append(steps, step)
		for step != 0 { // Euclid's way to the greatest common divisor
			b.unit, step = step, b.unit%step
		}
	}
	if b.size = int32(1 + len(steps)); b.unit != 0 {
		packed := make([]byte, 0, blockSize*binary.MaxVarintLen64)
		for _, step := range steps {
			packed = binary.AppendUvarint(packed, uint64(step/b.unit))
		}
		b.steps = slices.Clone(packed)
	}
	return b
}

// below counts the totals that are less than a limit.
func (u *userTotals) below(limit amount.Amount) (n int64) {
	for _, run := range u.runs {
		if after := sort.Search(len(run), func(i int) bool { return run[i].first.Compare(limit) >= 0 }); after > 0 {
			n += int64(run[after-1].before + run[after-1].below(limit))
		}
	}
	return n
}

// below counts the totals that are less than a limit which lies above the first.
func (b block) below(limit amount.Amount) int32 {
	total, steps := b.first, b.steps
	for n := int32(1); len(steps) > 0; n++ {
		step, length := binary.Uvarint(steps)
		if total, steps = total.Plus(amount.Millionths(int64(step)*b.unit)), steps[length:]; total.Compare(limit) >= 0 {
			return n
		}
	}
	return b.size
}

// ranked is the total at a rank, counted from 1 for the least. That is the highest amount with fewer totals below it,
// which it finds a bit at a time.
func (u *userTotals) ranked(rank int64) amount.Amount {
	var powers []amount.Amount
	for power := amount.Millionths(1); power.Compare(u.max.Minus(u.min)) <= 0; power = power.Plus(power) {
		powers = append(powers, power)
	}
	total := u.min
	for _, power := range slices.Backward(powers) {
		if higher := total.Plus(power); u.below(higher) < rank {
			total = higher
		}
	}
	return total
}

// percentile is by nearest rank: the least total that so many of 100 users do not exceed.
func (u *userTotals) percentile(p int64) amount.Amount {
	return u.ranked(max(1, (p*u.users+99)/100))
}
