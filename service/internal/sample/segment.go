package sample

import (
	"math"

	"rollcall/service/internal/bitmap"
	"rollcall/service/period"
)

// Segment is the users of one segment.
type Segment struct {
	// All is every user.
	All bitmap.Set
	// Values has, for each of Dimensions and each position, the number of the
	// user's value from 1, or 0 for none. A user's Variant is there once Days has reached their first day.
	Values [len(Dimensions)][]uint32

	product *Product
	base    int // the id at position 0
	next    int // the id that registers next
	last    int
	dice    dice
	causes  dice // for cause.go alone
	staying []user
	events  [len(Events)]bitmap.Builder
	hours   [24]bitmap.Builder
	tags    [len(Tags)]bitmap.Builder
}

// Day is what the users of a segment did on one day.
type Day struct {
	Day    period.Day
	Events [len(Events)]bitmap.Set
	// SigninHours is by the hour of the clock, and empty unless the day is Hourly.
	SigninHours [24]bitmap.Set
}

// Segment draws the users of a segment, numbered from 0.
func (p *Product) Segment(number int) *Segment {
	base := number * bitmap.Size
	s := &Segment{product: p, base: base, next: max(1, base), last: min(p.users, base+bitmap.Size-1)}
	s.dice.Seed(p.seed, uint64(number)+1)
	s.causes.Seed(^p.seed, uint64(number)+1)
	for i := range s.Values {
		s.Values[i] = make([]uint32, s.last-base+1)
	}
	var all bitmap.Builder
	for position := s.next - base; position <= s.last-base; position++ {
		all.Add(uint32(position))
		for i := range Variant {
			s.Values[i][position] = uint32(pick(&s.dice, Dimensions[i].lots))
		}
	}
	s.All = all.Take()
	return s
}

// Days yields every day of the product, oldest first. It can be ranged over once.
func (s *Segment) Days(yield func(*Day) bool) {
	for today := range s.product.calendar {
		d := &s.product.calendar[today]
		staying := s.staying[:0]
		for _, u := range s.staying {
			if int(u.leaves) > today {
				s.live(&u, d, today)
				staying = append(staying, u)
			}
		}
		for ; s.next <= min(s.last, d.joined); s.next++ {
			u := s.newUser(uint32(s.next-s.base), today)
			if u.came = s.visit(&u, d, true); u.came {
				s.firstSteps(&u)
				staying = append(staying, u)
			}
		}
		s.staying = staying

		day := &Day{Day: d.day}
		for i := range s.events {
			day.Events[i] = s.events[i].Take()
		}
		for i := range s.hours {
			day.SigninHours[i] = s.hours[i].Take()
		}
		if !yield(day) {
			return
		}
	}
}

// Tag returns, once, those who have earned a tag in the days so far.
func (s *Segment) Tag(tag Tag) bitmap.Set { return s.tags[tag].Take() }

// user is one who has registered and not yet left for good. Days count from the launch.
type user struct {
	position       uint32
	habit          float32 // the chance of a visit on an ordinary day
	joined, leaves uint16
	channel        uint8
	orders         uint8
	shopper        bool
	came           bool // on the day before
}

const (
	devotedHabit = 0.985
	vipOrders    = 4
	outageBegins = 9 * 60
)

func (s *Segment) newUser(position uint32, today int) user {
	u := user{position: position, joined: uint16(today), channel: uint8(s.Values[Channel][position]), shopper: s.dice.chance(shoppers)}
	s.assignVariant(&u)
	from := &channels[u.channel]
	switch {
	case s.dice.chance(from.devoted):
		u.habit, u.leaves = devotedHabit, math.MaxUint16
		if u.shopper {
			s.tags[VIP].Add(position)
		}
	case s.dice.chance(0.004):
		u.habit, u.leaves = devotedHabit, u.joined+2
		s.tags[Blocked].Add(position)
	default:
		keenness := s.dice.fraction()
		stay := math.Exp(-math.Log(1-float64(s.dice.fraction())) / from.churn)
		u.habit, u.leaves = 0.04+0.66*keenness*keenness, uint16(min(float64(today)+stay, math.MaxUint16))
	}
	return u
}

// live takes a user through a day after their first.
func (s *Segment) live(u *user, d *date, today int) {
	likelihood := u.habit
	if u.habit < devotedHabit {
		novelty := 0.3 / float32(today-int(u.joined))
		likelihood = (u.habit + novelty) * d.mood
		if u.came {
			likelihood += (1 - likelihood) * 0.1
		}
	}
	u.came = s.dice.chance(likelihood) && s.visit(u, d, false)
}

// visit reports whether a user who wants to come gets in, and has by now.
func (s *Segment) visit(u *user, d *date, first bool) bool {
	if d.minutes != nil && !s.arrive(u, d, first) {
		return false
	}
	did := func(event Event, chance float32) bool {
		if !s.dice.chance(chance) {
			return false
		}
		s.events[event].Add(u.position)
		return true
	}
	s.events[Signin].Add(u.position)
	if first {
		s.events[Register].Add(u.position)
	}
	did(Home, 0.86)
	did(Read, 0.45+0.4*u.habit)
	interest := float32(0.2)
	if u.shopper {
		interest = 0.55
	}
	if !did(Item, interest) || !did(Cart, 0.8*interest) {
		return true
	}
	if s.dice.chance(0.15) {
		s.tags[Coupon].Add(u.position)
	}
	if did(Order, 0.48) && u.orders < vipOrders {
		if u.orders++; u.orders == vipOrders {
			s.tags[VIP].Add(u.position)
		}
	}
	return true
}

// arrive draws the times of a day's sign-ins, and reports whether any has succeeded.
func (s *Segment) arrive(u *user, d *date, first bool) (arrived bool) {
	lockedOut := d.outage && u.channel == wechat && !first && s.dice.chance(0.95)
	for again := true; again; again = s.dice.chance(0.3) {
		minute := int(pick(&s.dice, d.minutes))
		if minute < d.elapsed && (!lockedOut || minute < outageBegins) {
			s.hours[minute/60].Add(u.position)
			arrived = true
		}
	}
	return arrived
}
