package ui

import (
	"context"

	"rollcall/service/message"
)

// Found is what a picker's search has found.
type Found struct {
	Groups []Group
	// Best is the value that Enter takes, if any.
	Best string
	// Exact says that the text spells Best in full.
	Exact bool
	// Status says how many choices there are, and whether there are more.
	Status message.Message
}

// Reply is a Found as the picker's script reads it.
type Reply struct {
	Groups []replyGroup
	Best   string
	Exact  bool
	Status string
}

type replyGroup struct {
	Label   string
	Options []replyOption
}

type replyOption struct{ Value, Label string }

// Reply words what was found in the reader's language.
func (f Found) Reply(ctx context.Context) Reply {
	reply := Reply{Best: f.Best, Exact: f.Exact, Status: In(ctx, f.Status)}
	for _, group := range f.Groups {
		worded := replyGroup{Label: In(ctx, group.Label)}
		for _, option := range group.Options {
			worded.Options = append(worded.Options, replyOption{option.Value, In(ctx, option.Label)})
		}
		reply.Groups = append(reply.Groups, worded)
	}
	return reply
}

// mostSuggestions bounds the choices that each picker carries for a browser without scripts.
const mostSuggestions = 30

// suggestions takes the first few choices of each group.
func suggestions(groups []Group) (options []Option) {
	for place := range mostSuggestions {
		for _, group := range groups {
			if place < len(group.Options) && len(options) < mostSuggestions {
				options = append(options, group.Options[place])
			}
		}
	}
	return options
}
