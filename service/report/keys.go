package report

// keys spells the keys of reports, after the store's prefix. They share a hash tag, so one script may touch several.
type keys string

func (k keys) reports() string              { return string(k) + "{reports}:reports" }
func (k keys) dashboards() string           { return string(k) + "{reports}:dashboards" }
func (k keys) homePage() string             { return string(k) + "{reports}:home" }
func (k keys) links() string                { return string(k) + "{reports}:links" }
func (k keys) frozen(link string) string    { return string(k) + "{reports}:frozen:" + link }
func (k keys) runs(report string) string    { return string(k) + "{reports}:runs:" + report }
func (k keys) answers(report string) string { return string(k) + "{reports}:answers:" + report }
func (k keys) failures() string             { return string(k) + "{reports}:failures" }
