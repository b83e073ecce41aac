package analysis

import (
	"slices"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// notes is the list's notes, which say if it leaves out users whom the count has. With no list, it is the count's.
func (p *MembersPage) notes() []message.Message {
	if p.Result != nil {
		return p.Result.NoteMessages()
	}
	return p.Count.NoteMessages()
}

// Download is one way to take a whole set away.
type Download struct {
	Format       service.ExportFormat
	title, about message.Message
	// Refusal is why the format cannot hold the set, if it cannot.
	Refusal message.Message
	// Warning says that the format changes ids of the set, if it does.
	Warning message.Message
}

// Downloads lists every format.
func Downloads() []Download {
	return []Download{
		{Format: service.XLSXFormat, title: message.New("Excel (xlsx)"), about: message.New("For Excel: every id is a text cell, and stays as it is.")},
		{Format: service.TextFormat, title: message.New("Text (txt)"), about: message.New("For other tools: an id on each line, exactly as it is.")},
		{Format: service.CSVFormat, title: message.Text("CSV"), about: message.New("One column of ids, under a header.")},
		{Format: service.RedisFormat, title: message.New("Redis bitmap"), about: message.New("Bits as SETBIT orders them, for redis-cli -x SET.")},
		{Format: service.BitSetFormat, title: message.Text("Java BitSet"), about: message.New("Bytes as BitSet.valueOf reads them.")},
		{Format: service.RoaringFormat, title: message.New("Roaring bitmap"), about: message.New("Compressed, in the portable 32-bit format.")},
	}
}

// CountRequest is the request that counts the users who are listed.
func (p *MembersPage) CountRequest() service.CountRequest {
	return service.CountRequest{Query: p.Asked.Query, Scope: p.Asked.Scope}
}

// WholeSet asks for the set from its start, whichever page is shown.
func (p *MembersPage) WholeSet() service.MembersRequest {
	return service.MembersRequest{Query: p.Asked.Query, Partial: p.Asked.Partial, Scope: p.Asked.Scope}
}

func (p *MembersPage) query() ui.Field {
	return p.Field("q", message.New("Query"), p.Asked.Query, message.Message{})
}

// listRefused reports whether lost data is all that keeps the list back.
func (p *MembersPage) listRefused() bool { return p.Problem != nil && p.Problem.Field == "partial" }

func (p *MembersPage) pageAfterURL(id string) string {
	request := p.Asked
	request.After = id
	return p.Ask(paths.Members, &request)
}

func (p *MembersPage) partialListURL() string {
	request := p.Asked
	request.Partial = true
	return p.Ask(paths.Members, &request)
}

func (p *MembersPage) downloadURL(format service.ExportFormat) string {
	params := service.Params(new(p.WholeSet()))
	params.Set("format", string(format))
	return p.To(paths.API+paths.Members, params)
}

// hasLongID reports whether some id, such as a UUID, needs a wider column than a number does.
func hasLongID(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return len(id) > 9 })
}
