// Package sample simulates the users of an imaginary reading app with a shop,
// from its launch to now. It does no I/O. Each segment of users is simulated on
// its own, a day at a time, so memory depends on neither the users nor the days.
//
// Names and values are messages, so that a catalog gives a language its own. The numbers are the same in all.
//
// The data holds one incident to find: yesterday from 09:00, most users of the
// wechat channel could not sign in. It also holds causes to find, which cause.go lists.
package sample

import (
	"math/rand/v2"
	"time"

	"rollcall/service/internal/bitmap"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Event indexes Events.
type Event int

// The events. A user reaches Cart only by way of Item, and Order by way of Cart.
const (
	Register Event = iota
	Signin
	Home
	Read
	Item
	Cart
	Order
	Tutorial
	Follow
	Crash
)

// Events names each Event.
var Events = [...]message.Message{
	Register: message.Sense("sample name", "register"),
	Signin:   message.Sense("sample name", "signin"),
	Home:     message.Sense("sample name", "page:/home"),
	Read:     message.Sense("sample name", "read"),
	Item:     message.Sense("sample name", "page:/product"),
	Cart:     message.Sense("sample name", "page:/cart"),
	Order:    message.Sense("sample name", "order"),
	Tutorial: message.Sense("sample name", "tutorial"),
	Follow:   message.Sense("sample name", "follow"),
	Crash:    message.Sense("sample name", "crash"),
}

// Tag indexes Tags.
type Tag int

// The tags.
const (
	VIP Tag = iota
	Blocked
	Coupon
)

// Tags names each Tag.
var Tags = [...]message.Message{
	VIP:     message.Sense("sample name", "vip"),
	Blocked: message.Sense("sample name", "blocked"),
	Coupon:  message.Sense("sample name", "coupon:618"),
}

// hourlyDays is how many of the last days have sign-ins by the hour.
const hourlyDays = 7

// Product is the users with ids from 1, numbered in the order they register. The
// seed and today's date settle every earlier day, whatever the time. Today stops
// at the present minute, so the last few users have not registered yet.
type Product struct {
	users    int
	seed     uint64
	calendar []date
}

// date is what all users share on one day.
type date struct {
	day period.Day
	// joined is the highest id that has registered by the end of the day.
	joined int
	// mood scales the chance of a visit.
	mood float32
	// minutes is equally likely minutes of the day. It is nil if the day has no hours kept.
	minutes []uint16
	// elapsed is how many minutes of the day have begun.
	elapsed int
	outage  bool
}

// New returns a product whose last day is that of now, in now's location.
func New(users, days int, seed uint64, now time.Time) *Product {
	p := &Product{users: users, seed: seed, calendar: make([]date, days)}
	random := rand.New(rand.NewPCG(seed, 0))
	arrived := make([]float64, days)
	total := 0.0
	for i := range p.calendar {
		ago := days - 1 - i
		d := date{day: period.DayOf(now) - period.Day(ago), elapsed: minutesPerDay, outage: ago == 1}
		weekday := weekRhythm[d.day.UTC().Weekday()]
		d.mood = float32(weekday * (0.98 + 0.04*random.Float64()))
		if ago < hourlyDays {
			d.minutes = likelyMinutes(d.day.Hours(now.Location()))
		}
		if ago == 0 {
			d.elapsed = 60*now.Hour() + now.Minute() + 1
		}
		total += (1 + growth*float64(i)/float64(days)) * weekday * (0.93 + 0.14*random.Float64())
		p.calendar[i], arrived[i] = d, total
	}
	for i := range p.calendar {
		p.calendar[i].joined = int(float64(users) * (arrived[i] / total))
	}
	return p
}

// Days runs from the launch to today.
func (p *Product) Days() period.Range {
	return period.Range{From: p.calendar[0].day, To: p.calendar[len(p.calendar)-1].day}
}

// Hourly reports whether the sign-ins of a day are also given by the hour.
func (p *Product) Hourly(day period.Day) bool { return day > p.Days().To-hourlyDays }

// Segments is the number of segments that have users.
func (p *Product) Segments() int { return p.users/bitmap.Size + 1 }
