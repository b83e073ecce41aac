package sample

import (
	"fmt"
	"iter"
	"math"
	"sort"

	"rollcall/service/message"
	"rollcall/service/period"
)

// The amount of an order, and the properties of an order and of a sign-in.
var (
	Revenue  = message.Sense("sample name", "revenue")
	Platform = message.Sense("sample name", "platform")
	Version  = message.Sense("sample name", "version")
)

// Client is the program that a user came with.
type Client struct {
	platform uint8
	// release counts back from the newest.
	release uint8
}

// The platforms.
const (
	android = iota
	ios
	web
)

// Platform is android, ios or web.
func (c Client) Platform() string {
	return [...]string{android: "android", ios: "ios", web: "web"}[c.platform]
}

// Version is such as 5.1.
func (c Client) Version() string {
	number := newestVersion - int(c.release)
	return fmt.Sprintf("%d.%d", number/10, number%10)
}

const (
	newestVersion = 51
	// The newest version came out newestAge days ago, and each other one releaseEvery days before the next.
	newestAge    = 9
	releaseEvery = 21
	// longestDelay is the most days that a user puts an update off.
	longestDelay = 50
)

// releaseOn is the newest on a day, which counts from the launch.
func (p *Product) releaseOn(day int) uint8 {
	ago := len(p.calendar) - 1 - max(day, 0)
	return uint8(max(0, ago-newestAge+releaseEvery-1) / releaseEvery)
}

// Clients lists all that a user can have on a day. The web has only the newest version.
func (p *Product) Clients(day period.Day) []Client {
	today := int(day - p.Days().From)
	clients := []Client{{web, p.releaseOn(today)}}
	for release := p.releaseOn(today); release <= p.releaseOn(today-longestDelay); release++ {
		clients = append(clients, Client{android, release}, Client{ios, release})
	}
	return clients
}

// Occurrence is one sign-in or order.
type Occurrence struct {
	Position uint32
	Client   Client
	// Cents is the price of an order, or less than 0 for its refund.
	Cents int64
}

// Visits yields a sign-in for each client that a user came with on a day.
func (s *Segment) Visits(day *Day) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		for _, position := range day.Events[Signin].Members() {
			v := s.visitOf(position, day.Day)
			if !yield(Occurrence{Position: position, Client: v.client}) || v.also != v.client && !yield(Occurrence{Position: position, Client: v.also}) {
				return
			}
		}
	}
}

// Orders yields those of a day, and their refunds.
func (s *Segment) Orders(day *Day) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		for _, position := range day.Events[Order].Members() {
			v := s.visitOf(position, day.Day)
			for again := true; again; again = v.dice.chance(0.15) {
				cents := v.price(channels[s.Values[Channel][position]].spending)
				if !yield(Occurrence{position, v.client, cents}) || v.dice.chance(0.02) && !yield(Occurrence{position, v.client, -cents}) {
					return
				}
			}
		}
	}
}

// visit is the details of one user's day. It has dice of its own, so that the sets are the same with details and without.
type visit struct {
	// also is the client unless the user came with a second one.
	client, also Client
	// wealth is from 0 to 1, and the same on every day.
	wealth float32
	dice   dice
}

func (s *Segment) visitOf(position uint32, day period.Day) (v visit) {
	p, id, today := s.product, s.base+int(position), int(day-s.product.Days().From)
	v.dice.seedFor(p.seed, id, 0)
	device, patience := v.dice.fraction(), v.dice.fraction()
	v.wealth = v.dice.fraction()
	v.dice.seedFor(p.seed, id, 1+today)

	browser := Client{web, p.releaseOn(today)}
	if v.client, v.also = browser, browser; device < 0.14 {
		return v
	}
	joined := sort.Search(len(p.calendar), func(i int) bool { return p.calendar[i].joined >= id })
	delay := int(longestDelay * patience * patience * patience)
	phone := Client{android, p.releaseOn(max(joined, today-delay))}
	if device > 0.63 {
		phone.platform = ios
	}
	if where := v.dice.fraction(); where > 0.06 {
		v.client, v.also = phone, phone
	} else if where > 0.03 {
		v.client = phone
	}
	return v
}

// price draws that of an order: most are near 40, and a few are twenty times that. Each ends in .90.
func (v *visit) price(spending float64) int64 {
	if v.client.platform == ios {
		spending *= 1.25
	}
	normal := func(fraction float32) float64 { return math.Sqrt2 * math.Erfinv(0.9999*(2*float64(fraction)-1)) }
	return 100*int64(36*spending*math.Exp(0.55*normal(v.wealth)+0.7*normal(v.dice.fraction()))) + 90
}
