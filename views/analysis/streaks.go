package analysis

import (
	"rollcall/service"
	"rollcall/views/ui"
)

// StreaksPage is the form, and the users by the length of their streak.
type StreaksPage struct {
	Question
	Asked  service.StreaksRequest
	Result *service.Distribution
}

// streakBars keeps a few long streaks from squeezing all the others into a corner.
const streakBars = 30

func (p *StreaksPage) query() ui.Field { return p.Field("q", "Event", p.Asked.Query, "") }

func (p *StreaksPage) lastDay() ui.Field {
	f := p.to()
	f.Label = "Last day"
	return f
}
