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
	return "shade level-" + strconv.Itoa(min(heatLevels, int(math.Round(heatLevels**rate/hottest))))
}
