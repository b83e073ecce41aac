package sample

import "slices"

// Dimension is one that the users have.
type Dimension struct {
	Name   string
	Values []string
	// lots has each value's number, from 1, as often as it is likely. 0 is no value.
	lots []uint8
}

// The places in Dimensions.
const (
	City = iota
	Gender
	Channel
)

// Dimensions lists them all.
var Dimensions = [...]Dimension{
	City: dimension("city", 30, []share{
		{"北京", 140}, {"上海", 132}, {"深圳", 96}, {"广州", 88}, {"杭州", 70}, {"成都", 66}, {"武汉", 50}, {"重庆", 46},
		{"南京", 42}, {"西安", 38}, {"苏州", 32}, {"天津", 30}, {"长沙", 27}, {"郑州", 23}, {"青岛", 19}, {"厦门", 15},
		{"Singapore", 18}, {"Kuala Lumpur", 11}, {"Tokyo", 9}, {"New York", 8}, {"London", 6}, {"Sydney", 4},
	}),
	Gender:  dimension("gender", 6, []share{{"female", 50}, {"male", 44}}),
	Channel: dimension("channel", 2, channelShares()),
}

type share struct {
	value  string
	weight int
}

// channel is a way that users come, and how well they stay.
type channel struct {
	share
	// After n days, (1 + n)^-churn of the ordinary users are left.
	churn float64
	// devoted is the share who come nearly every day and never leave.
	devoted float32
}

// channels is indexed by a value's number.
var channels = [...]channel{
	{churn: 0.40, devoted: 0.015},
	wechat: {share{"wechat", 30}, 0.33, 0.025},
	{share{"app-store", 22}, 0.38, 0.02},
	{share{"douyin", 20}, 0.58, 0.008},
	{share{"search", 12}, 0.44, 0.015},
	{share{"ads", 8}, 0.80, 0.003},
	{share{"referral", 6}, 0.22, 0.05},
}

const wechat = 1

func channelShares() []share {
	var shares []share
	for _, c := range channels[1:] {
		shares = append(shares, c.share)
	}
	return shares
}

func dimension(name string, unknown int, shares []share) Dimension {
	d := Dimension{Name: name, lots: make([]uint8, unknown)}
	for _, s := range shares {
		d.Values = append(d.Values, s.value)
		d.lots = append(d.lots, slices.Repeat([]uint8{uint8(len(d.Values))}, s.weight)...)
	}
	return d
}
