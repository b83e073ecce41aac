package sample

import (
	"slices"
	"testing"
)

func TestOrdersAreBelievable(t *testing.T) {
	users, days := history(100_000, 60, 1, afternoon)
	var prices []int64
	refunds, orderingDays, spent, members := 0, 0, map[uint32]float64{}, map[uint32]float64{}
	for _, day := range days {
		orderingDays += day.Events[Order].Len()
		for o := range users.Orders(day) {
			if spent[users.Values[Channel][o.Position]] += float64(o.Cents); o.Cents < 0 {
				refunds++
			} else {
				prices = append(prices, o.Cents)
			}
		}
	}
	for _, channel := range users.Values[Channel] {
		members[channel]++
	}
	slices.Sort(prices)
	median := float64(prices[len(prices)/2])
	between(t, "the median price", median/100, 30, 55)
	between(t, "the 99th percentile against it", float64(prices[len(prices)*99/100])/median, 5, 15)
	between(t, "the share of orders that are refunded", float64(refunds)/float64(len(prices)), 0.01, 0.03)
	between(t, "orders on a day with any", float64(len(prices))/float64(orderingDays), 1.1, 1.3)
	const ads, referral = 5, 6
	between(t, "the value of a referred user against one from ads", spent[referral]/members[referral]/(spent[ads]/members[ads]), 3, 10)
}

func TestVersionsRollOutAndPlatformsStay(t *testing.T) {
	users, days := history(50_000, 90, 1, afternoon)
	newest, phones := make([]float64, len(days)), map[uint32]Client{}
	for i, day := range days {
		clients, visits := users.product.Clients(day.Day), map[Occurrence]bool{}
		for o := range users.Visits(day) {
			if visits[o] = true; !slices.Contains(clients, o.Client) {
				t.Fatalf("%s has %v, which is not among %v", day.Day, o.Client, clients)
			}
			if o.Client.Version() == "5.1" {
				newest[i]++
			}
			if o.Client.platform == web {
				continue
			}
			if before, known := phones[o.Position]; known && (before.platform != o.Client.platform || before.release < o.Client.release) {
				t.Fatalf("user %d goes from %v to %v", o.Position, before, o.Client)
			}
			phones[o.Position] = o.Client
		}
		newest[i] /= float64(len(visits))
		between(t, "clients for each user", float64(len(visits))/float64(day.Events[Signin].Len()), 1, 1.08)
		for o := range users.Orders(day) {
			if !visits[Occurrence{Position: o.Position, Client: o.Client}] {
				t.Fatalf("%s: user %d orders with %v, and did not sign in with it", day.Day, o.Position, o.Client)
			}
		}
	}
	between(t, "the share of 5.1 before its release", newest[79], 0, 0)
	between(t, "on its first day", newest[80], 0.3, 0.6)
	between(t, "a week later", newest[87], 0.65, 0.9)
}
