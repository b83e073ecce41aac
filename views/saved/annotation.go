package saved

import (
	"net/url"

	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// annotationsSection has no entry in the sidebar: charts lead to it.
var annotationsSection = layout.Section{
	Path:  paths.Annotations,
	Title: message.New("Annotations"),
	Lead:  message.New("Notes of releases, holidays and the like, on every chart that has their days."),
}

// AnnotationsPage is the list of annotations with the form for another, or a form about one.
type AnnotationsPage struct {
	layout.Form
	// Back is the path and the query of the chart that led here, if one did.
	Back   string
	Listed []report.Annotation
	// Saved is the one that is edited or deleted.
	Saved report.Annotation
	Typed TypedAnnotation
}

// TypedAnnotation is the form of an annotation.
type TypedAnnotation struct {
	report.Annotating
	Version int `form:"version"`
}

// BackParams carries the chart to return to from one page of annotations to the next.
func BackParams(back string) url.Values {
	if back == "" {
		return nil
	}
	return url.Values{"back": {back}}
}

func (p *AnnotationsPage) listURL() string { return p.To(paths.Annotations, BackParams(p.Back)) }

func (p *AnnotationsPage) formURL(a report.Annotation, suffix string) string {
	return p.To(paths.Annotation(a.ID)+suffix, BackParams(p.Back))
}
