package family

import (
	"cmp"
	"slices"
	"strings"
)

// many is how many texts in one place make it a <name>, where a few would be events of their own.
const many = 20

// Families merges the groups so far, and sorts them by pattern. Each group is in exactly one family.
func (g *Grouper) Families() []Family {
	var families []Family
	for _, settled := range settle(g.groups) {
		families = append(families, settled.family())
	}
	for at := maxParts; at >= 0; at-- {
		families = mergeAt(families, at)
	}
	finishAll(families)
	return families
}

func finishAll(families []Family) {
	for i := range families {
		f := &families[i]
		f.Pattern, f.Segmented, f.Swapped = finish(f.Pattern), finish(f.Segmented), finish(f.Swapped)
		finishAll(f.Parts)
	}
	slices.SortFunc(families, func(a, b Family) int { return cmp.Compare(a.Pattern, b.Pattern) })
}

// mergeAt joins the families that differ only in one part, if enough of them do.
func mergeAt(families []Family, at int) []Family {
	var merged []Family
	alike := map[string][]Family{}
	for _, f := range families {
		pattern := blank(f.Pattern, at)
		alike[pattern] = append(alike[pattern], f)
	}
	for pattern, parts := range alike {
		if len(parts) < enough(pattern, at, parts) {
			merged = append(merged, parts...)
			continue
		}
		whole := Family{Pattern: pattern, Segmented: blank(parts[0].Segmented, at), Lowest: parts[0].Lowest}
		for _, f := range parts {
			whole.Keys, whole.Groups, whole.Lowest = whole.Keys+f.Keys, append(whole.Groups, f.Groups...), min(whole.Lowest, f.Lowest)
			if whole.Parts = append(whole.Parts, f.Parts...); f.Parts == nil {
				whole.Parts = append(whole.Parts, f)
			}
			if blank(f.Segmented, at) != whole.Segmented || !strings.Contains(whole.Segmented, "<segment>") {
				whole.Segmented = ""
			}
		}
		merged = append(merged, whole)
	}
	return merged
}

// blank puts <name> for a part of a pattern, unless that part is a date or the only thing to know it by.
func blank(pattern string, at int) string {
	parts := strings.Split(pattern, ":")
	if _, library := Bitmapist(pattern); library || at >= len(parts) || dated.MatchString(parts[at]) {
		return pattern
	}
	switch part := parts[at]; {
	case len(parts) == 1:
		parts[at] = stem(part) + anyText
	case at == 0:
		if !slices.Contains(parts[1:], anyText) && !daily.MatchString(pattern) {
			parts[at] = anyText
		}
	case strings.HasPrefix(part, "{") && strings.HasSuffix(part, "}"):
		parts[at] = "{" + anyText + "}"
	default:
		parts[at] = anyText
	}
	return strings.Join(parts, ":")
}

// enough is how many families it takes to merge into a pattern.
func enough(pattern string, at int, parts []Family) int {
	segmented := !slices.ContainsFunc(parts, func(f Family) bool { return f.Segmented == "" || f.Lowest > 0 })
	switch {
	case at == 0 || daily.MatchString(pattern):
		return many
	case at == strings.Count(pattern, ":") || perUser(pattern) && strings.Count(pattern, anyText) == 1 || segmented:
		return 2
	}
	return many
}
