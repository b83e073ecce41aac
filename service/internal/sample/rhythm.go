package sample

import "rollcall/service/period"

// growth is how much faster users register today than at the launch.
const growth = 1.5

const minutesPerDay = 24 * 60

// weekRhythm begins on Sunday, as time.Weekday does.
var weekRhythm = [7]float64{1.12, 0.97, 0.94, 0.95, 0.97, 1.03, 1.16}

// dayRhythm weighs the hours: the way to work, lunch, and the evening.
var dayRhythm = [24]int{26, 14, 8, 5, 4, 7, 18, 42, 62, 54, 46, 50, 72, 60, 44, 42, 45, 52, 62, 74, 90, 96, 78, 48}

// likelyMinutes lists the minutes of some hours, each as often as its hour weighs.
func likelyMinutes(hours []period.Hour) []uint16 {
	var minutes []uint16
	for _, hour := range hours {
		for i := range 60 * dayRhythm[hour.Clock] {
			minutes = append(minutes, uint16(60*hour.Clock+i%60))
		}
	}
	return minutes
}
