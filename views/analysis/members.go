package analysis

import (
	"slices"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// notes is those of the list, which may leave out users whom the count has, or else those of the count.
func (p *MembersPage) notes() []message.Message {
	if p.Result != nil {
		return p.Result.NoteMessages()
	}
	return p.Count.NoteMessages()
}

// Download is one way to take a whole set away.
type Download struct {
	Format       service.ExportFormat
	title, about string
	// Refusal is why the format cannot hold the set, if it cannot.
	Refusal string
}

// Downloads lists every format.
func Downloads() []Download {
	return []Download{
		{Format: service.CSVFormat, title: "CSV", about: "One column of ids, for Excel or a mailing tool."},
		{Format: service.TextFormat, title: "Text", about: "An id on each line and nothing else, for scripts."},
		{Format: service.RedisFormat, title: "Redis bitmap", about: "Bits as SETBIT orders them, for redis-cli -x SET."},
		{Format: service.BitSetFormat, title: "Java BitSet", about: "Bytes as BitSet.valueOf reads them."},
		{Format: service.RoaringFormat, title: "Roaring bitmap", about: "Compressed, in the portable 32-bit format."},
	}
}

// Who asks for the count of the users that are listed.
func (p *MembersPage) Who() service.CountRequest {
	return service.CountRequest{Query: p.Asked.Query, Scope: p.Asked.Scope}
}

// Whole asks for the set from its start, whichever page is shown.
func (p *MembersPage) Whole() service.MembersRequest {
	return service.MembersRequest{Query: p.Asked.Query, Partial: p.Asked.Partial, Scope: p.Asked.Scope}
}

func (p *MembersPage) query() ui.Field { return p.Field("q", "Query", p.Asked.Query, "") }

// refused reports whether lost data is all that keeps the list back.
func (p *MembersPage) refused() bool { return p.Problem != nil && p.Problem.Field == "partial" }

func (p *MembersPage) after(id string) string {
	request := p.Asked
	request.After = id
	return p.Ask(paths.Members, &request)
}

func (p *MembersPage) anyway() string {
	request := p.Asked
	request.Partial = true
	return p.Ask(paths.Members, &request)
}

func (p *MembersPage) file(format service.ExportFormat) string {
	params := service.Params(new(p.Whole()))
	params.Set("format", string(format))
	return p.To(paths.API+paths.Members, params)
}

// hasLongID reports whether some id, such as a UUID, needs a wider column than a number does.
func hasLongID(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return len(id) > 9 })
}
