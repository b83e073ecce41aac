package paths

import "net/url"

// Annotations lists the notes on charts, and takes a new one. Its parameter back is the page of the chart to return to.
const Annotations = "/annotations"

// Annotation begins the paths of one annotation's forms.
func Annotation(id string) string { return Annotations + "/" + url.PathEscape(id) }
