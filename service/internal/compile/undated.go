package compile

import "rollcall/service/internal/store"

// UndatedOnPastDays lists the tags and dimensions that the question names, also through families and saved
// audiences, if the sets that were judged rest on days before today too.
func (c *Compiler) UndatedOnPastDays() (names []string) {
	if !c.judgedPast {
		return nil
	}
	for name, record := range c.records {
		if record != nil && name != store.All && (record.Kind == store.Tag || record.Kind == store.Dimension) {
			names = append(names, name)
		}
	}
	return names
}
