package sample

import (
	"slices"
	"testing"
	"time"

	"rollcall/service/internal/bitmap"
	"rollcall/service/message"
)

var afternoon = time.Date(2026, 12, 25, 15, 30, 0, 0, time.UTC) // a Friday

func history(users, days int, seed uint64, now time.Time) (*Segment, []*Day) {
	segment := New(users, days, seed, now).Segment(0)
	return segment, slices.Collect(segment.Days)
}

func both(a, b bitmap.Set) bitmap.Set { return a.Without(a.Without(b)) }

func part(of, in bitmap.Set) float64 { return float64(both(of, in).Len()) / float64(of.Len()) }

func same(a, b bitmap.Set) bool { return slices.Equal(a.Members(), b.Members()) }

func (s *Segment) with(dimension int, value string) bitmap.Set {
	number := uint32(slices.Index(message.Strings(Dimensions[dimension].Values), value) + 1)
	var users bitmap.Builder
	for _, position := range s.All.Members() {
		if s.Values[dimension][position] == number {
			users.Add(position)
		}
	}
	return users.Take()
}

func between(t *testing.T, what string, got, least, most float64) {
	t.Helper()
	if !(got >= least && got <= most) {
		t.Errorf("%s is %.3f, want %g to %g", what, got, least, most)
	}
}

func TestTheProductIsBelievable(t *testing.T) {
	users, days := history(200_000, 120, 1, afternoon)
	ratio := func(event Event, a, b int) float64 {
		return float64(days[a].Events[event].Len()) / float64(days[b].Events[event].Len())
	}
	between(t, "growth of registrations over 15 weeks", ratio(Register, 112, 7), 1.7, 2.7)
	between(t, "a Saturday against the Tuesday after", ratio(Signin, 113, 116), 1.08, 1.3)

	retained := func(among bitmap.Set, offset int) (mean float64) {
		for start := 40; start < 68; start++ {
			mean += part(both(days[start].Events[Register], among), days[start+offset].Events[Signin]) / 28
		}
		return mean
	}
	between(t, "day 1 retention", retained(users.All, 1), 0.4, 0.55)
	between(t, "day 7 retention", retained(users.All, 7), 0.13, 0.22)
	between(t, "day 30 retention", retained(users.All, 30), 0.06, 0.12)
	between(t, "day 7 retention of referral against ads",
		retained(users.with(Channel, "referral"), 7)/retained(users.with(Channel, "ads"), 7), 2.5, 5)

	streak := users.All
	for _, day := range days[57:117] {
		streak = both(streak, day.Events[Signin])
	}
	between(t, "users with a streak of 60 days", float64(streak.Len()), 100, 2000)
	between(t, "orders per sign-in", part(days[110].Events[Signin], days[110].Events[Order]), 0.02, 0.08)
	between(t, "evening against night", float64(days[117].SigninHours[21].Len())/float64(days[117].SigninHours[4].Len()), 10, 40)
	for tag, name := range Tags {
		between(t, "the share of "+name.String(), part(users.All, users.Tag(Tag(tag))), 0.002, 0.15)
	}
	for i, dimension := range Dimensions[:Variant] {
		between(t, "the share with no "+dimension.Name.String(), part(users.All, users.with(i, "")), 0.01, 0.08)
	}
}

func TestOneChannelDroppedYesterday(t *testing.T) {
	users, days := history(200_000, 120, 1, afternoon)
	for _, name := range message.Strings(Dimensions[Channel].Values) {
		channel := users.with(Channel, name)
		change := part(channel, days[118].Events[Signin]) / part(channel, days[117].Events[Signin])
		if name == "wechat" {
			between(t, name, change, 0.2, 0.5)
		} else {
			between(t, name, change, 0.85, 1.2)
		}
	}
}

func TestEventsFollowFromEachOther(t *testing.T) {
	newYork, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	// Two days after the clocks skipped the hour from 02:00.
	_, days := history(50_000, 10, 1, time.Date(2026, 3, 10, 9, 5, 0, 0, newYork))
	var registered bitmap.Set
	for i, day := range days {
		if both(registered, day.Events[Register]).Len() > 0 {
			t.Errorf("%s: some register twice", day.Day)
		}
		registered = bitmap.Union(registered, day.Events[Register])
		if day.Events[Signin].Without(registered).Len() > 0 {
			t.Errorf("%s: some sign in before they register", day.Day)
		}
		for event, before := range map[Event]Event{Register: Signin, Home: Signin, Read: Signin, Item: Signin, Cart: Item, Order: Cart} {
			if part(day.Events[event], day.Events[before]) != 1 {
				t.Errorf("%s: %s is empty, or comes without %s", day.Day, Events[event], Events[before])
			}
		}
		if i >= 3 && !same(bitmap.Union(day.SigninHours[:]...), day.Events[Signin]) {
			t.Errorf("%s: the hours do not add up to the day", day.Day)
		}
		for clock, members := range day.SigninHours {
			if want := i >= 3 && (i != 7 || clock != 2) && (i != 9 || clock <= 9); members.Len() > 0 != want {
				t.Errorf("%s has %d sign-ins at %02d:00", day.Day, members.Len(), clock)
			}
		}
	}
}

func TestTheSeedSettlesFinishedDays(t *testing.T) {
	_, days := history(5000, 12, 1, afternoon)
	_, later := history(5000, 12, 1, afternoon.Add(5*time.Hour))
	_, other := history(5000, 12, 2, afternoon)
	for i, day := range days[:11] {
		for event, members := range day.Events {
			if !same(members, later[i].Events[event]) || same(members, other[i].Events[event]) {
				t.Errorf("%s on %s does not follow from the seed alone", Events[event], day.Day)
			}
		}
	}
}

func TestEveryIDRegistersAcrossSegments(t *testing.T) {
	for users, want := range map[int][]int{1: {1}, bitmap.Size - 1: {bitmap.Size - 1}, bitmap.Size: {bitmap.Size - 1, 1}} {
		product := New(users, 2, 1, time.Date(2026, 12, 25, 23, 59, 0, 0, time.UTC))
		var got []int
		for number := range product.Segments() {
			segment := product.Segment(number)
			var registered bitmap.Set
			for day := range segment.Days {
				registered = bitmap.Union(registered, day.Events[Register])
			}
			if !same(registered, segment.All) {
				t.Errorf("segment %d of %d users: %d of %d registered", number, users, registered.Len(), segment.All.Len())
			}
			got = append(got, segment.All.Len())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d users fill segments with %v, want %v", users, got, want)
		}
	}
}
