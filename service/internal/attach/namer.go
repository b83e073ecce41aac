package attach

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollcall/service/internal/family"
	"rollcall/service/internal/input"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
)

// Namer finds names that nothing else has.
type Namer struct {
	stored   map[string]store.Kind
	attached store.Attachments
}

// NewNamer knows the names that the store has, and those that its attachments claim.
func NewNamer(stored map[string]store.Kind, attached store.Attachments) *Namer {
	return &Namer{stored: stored, attached: slices.Clone(attached)}
}

var (
	// variable is a placeholder, with the braces and signs around it.
	variable = regexp.MustCompile(`[-_:./| ]*(<[^<>]*>T?[-_:./| ]*)+`)
	braces   = strings.NewReplacer("{", "", "}", "")
)

// Free makes a name of the fixed words of a pattern, and will not give it again. With many, it keeps the names under NAME: free too.
func (n *Namer) Free(form source.Pattern, many bool) string {
	base := form.String()
	if event, ok := family.Bitmapist(base); ok {
		base = strings.TrimSuffix(event, "_u")
	}
	base = strings.Trim(variable.ReplaceAllString(braces.Replace(base), ":"), ": ")
	base = cmp.Or(strings.ToValidUTF8(base[:min(len(base), input.MaxNameBytes/2)], ""), "keys")
	if base == store.All && form.String() != store.All {
		base += "_keys"
	}
	a := store.Attachment{Name: base, Family: many}
	if form.Hourly() && n.taken(a) {
		a.Name = base + "_hourly"
	}
	for number := 2; n.taken(a); number++ {
		a.Name = base + "_" + strconv.Itoa(number)
	}
	n.attached = append(n.attached, a)
	return a.Name
}

func (n *Namer) taken(a store.Attachment) bool {
	for name := range n.stored {
		if (name == a.Name || a.Claims(name)) && name != store.All {
			return true
		}
	}
	return slices.ContainsFunc(n.attached, func(other store.Attachment) bool {
		return other.Name == a.Name || other.Claims(a.Name) || a.Claims(other.Name)
	})
}
