package analysis

import (
	"rollcall/service"
	"rollcall/views/ui"
)

// StickinessPage is the form, and the users by their number of active days.
type StickinessPage struct {
	Question
	Asked  service.StickinessRequest
	Result *service.Distribution
}

func (p *StickinessPage) query() ui.Field { return p.Field("q", "Event", p.Asked.Query, "") }
