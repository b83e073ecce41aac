package sample

import (
	"slices"

	"rollcall/service/message"
)

// Dimension is one that the users have.
type Dimension struct {
	Name   message.Message
	Values []message.Message
	// lots has each value's number, from 1, as often as it is likely. 0 is no value. Variant has none.
	lots []uint8
}

// The places in Dimensions.
const (
	City = iota
	Gender
	Channel
	Variant
)

// Dimensions lists them all.
var Dimensions = [...]Dimension{
	City: dimension(message.Sense("sample name", "city"), 30, []share{
		{message.Text("北京"), 140}, {message.Text("上海"), 132}, {message.Text("深圳"), 96}, {message.Text("广州"), 88},
		{message.Text("杭州"), 70}, {message.Text("成都"), 66}, {message.Text("武汉"), 50}, {message.Text("重庆"), 46},
		{message.Text("南京"), 42}, {message.Text("西安"), 38}, {message.Text("苏州"), 32}, {message.Text("天津"), 30},
		{message.Text("长沙"), 27}, {message.Text("郑州"), 23}, {message.Text("青岛"), 19}, {message.Text("厦门"), 15},
		{message.Sense("sample name", "Singapore"), 18}, {message.Sense("sample name", "Kuala Lumpur"), 11},
		{message.Sense("sample name", "Tokyo"), 9}, {message.Sense("sample name", "New York"), 8},
		{message.Sense("sample name", "London"), 6}, {message.Sense("sample name", "Sydney"), 4},
	}),
	Gender: dimension(message.Sense("sample name", "gender"), 6, []share{
		{message.Sense("sample name", "female"), 50}, {message.Sense("sample name", "male"), 44},
	}),
	Channel: dimension(message.Sense("sample name", "channel"), 2, channelShares()),
	Variant: {Name: message.Sense("sample name", "variant"), Values: []message.Message{message.Text("A"), message.Text("B")}},
}

type share struct {
	value  message.Message
	weight int
}

// channel is a way that users come, how well they stay, and how much they spend.
type channel struct {
	share
	// After n days, (1 + n)^-churn of the ordinary users are left.
	churn float64
	// devoted is the share who come nearly every day and never leave.
	devoted float32
	// spending scales the price of an order.
	spending float64
}

// channels is indexed by a value's number.
var channels = [...]channel{
	{churn: 0.40, devoted: 0.015, spending: 1},
	wechat: {share{message.Sense("sample name", "wechat"), 30}, 0.33, 0.025, 1},
	{share{message.Sense("sample name", "app-store"), 22}, 0.38, 0.02, 1.1},
	{share{message.Sense("sample name", "douyin"), 20}, 0.58, 0.008, 0.8},
	{share{message.Sense("sample name", "search"), 12}, 0.44, 0.015, 1.7},
	{share{message.Sense("sample name", "ads"), 8}, 0.80, 0.003, 0.7},
	{share{message.Sense("sample name", "referral"), 6}, 0.22, 0.05, 1.3},
}

const wechat = 1

func channelShares() []share {
	var shares []share
	for _, c := range channels[1:] {
		shares = append(shares, c.share)
	}
	return shares
}

func dimension(name message.Message, unknown int, shares []share) Dimension {
	d := Dimension{Name: name, lots: make([]uint8, unknown)}
	for _, s := range shares {
		d.Values = append(d.Values, s.value)
		d.lots = append(d.lots, slices.Repeat([]uint8{uint8(len(d.Values))}, s.weight)...)
	}
	return d
}
