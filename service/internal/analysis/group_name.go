package analysis

import "strings"

// name is what a result calls the dimension or the property of a split that has some groups. It is empty without a split.
func (s Split) name(groups []group) string {
	if len(groups) > 0 {
		return groups[0].by()
	}
	return strings.TrimSpace(s.By)
}
