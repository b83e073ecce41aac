package analysis

import (
	"math"
	"strconv"
)

// heatLevels is the last level-N class of the stylesheet.
const heatLevels = 8

// shade is the classes that colour a cell of a heat table. A value of hottest or more gets the deepest colour.
func shade(rate *float64, hottest float64) string {
	if rate == nil {
		return ""
	}
	if *rate <= 0 || hottest <= 0 {
		return "shade level-0"
	}
	return "shade level-" + strconv.Itoa(int(math.Round(heatLevels*min(1, *rate/hottest))))
}
