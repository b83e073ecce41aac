package data

import (
	"strconv"
	"strings"

	"rollcall/service/importer"
)

// What the rows of a file become.
const (
	IntoEvents     = "events"
	IntoEvent      = "event"
	IntoTag        = "tag"
	IntoDimensions = "dimensions"
)

// ImportChoices is the preview's form. Its columns are positions.
type ImportChoices struct {
	// Into says which of the fields count. The others keep what was typed, unseen.
	Into string `form:"into,omitempty"`
	importer.Options
	// Names is what the dimensions are called, by position, where not after their headers.
	Names map[int]string `form:"name,omitempty"`
}

// Chosen is what the reader is told.
func (c ImportChoices) Chosen() importer.Options {
	o := c.Options
	o.Event, o.EventColumn, o.Tag, o.Date, o.DryRun = "", "", "", "", false
	switch c.Into {
	case IntoEvent:
		o.Event, o.Date = strings.TrimSpace(c.Event), strings.TrimSpace(c.Date)
	case IntoTag:
		o.Tag = strings.TrimSpace(c.Tag)
	case IntoDimensions:
	default:
		o.EventColumn, o.Date = c.EventColumn, strings.TrimSpace(c.Date)
	}
	o.Dimensions = nil
	for _, column := range c.Dimensions {
		if position, err := strconv.Atoi(column); err == nil && c.Names[position] != "" {
			column += "=" + c.Names[position]
		}
		o.Dimensions = append(o.Dimensions, column)
	}
	return o
}
