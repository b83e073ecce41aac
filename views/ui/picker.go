package ui

// Found is the reply to a picker's search.
type Found struct {
	Groups []Group
	// Best is the value that Enter takes, if any.
	Best string
	// Exact says that the text spells Best in full.
	Exact bool
	// Status says how many choices there are, and whether there are more.
	Status string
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
