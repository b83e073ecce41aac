package paths

import (
	"net/url"
	"strconv"
)

// The lists of saved reports and of dashboards, and the forms for new ones.
const (
	Reports      = "/reports"
	NewReport    = Reports + "/new"
	Dashboards   = "/dashboards"
	NewDashboard = Dashboards + "/new"
)

// StarterDashboard takes the form that makes a dashboard from what the store holds.
const StarterDashboard = Dashboards + "/starter"

// Report is the page of one report.
func Report(id string) string { return Reports + "/" + url.PathEscape(id) }

// ReportRun is the page of the run of a report that was scheduled for a Unix time.
func ReportRun(id string, scheduled int64) string {
	return Report(id) + RunsSuffix + "/" + strconv.FormatInt(scheduled, 10)
}

// Dashboard is the page of one dashboard.
func Dashboard(id string) string { return Dashboards + "/" + url.PathEscape(id) }

// What follows the path of one report or dashboard in the paths of its forms.
const (
	EditSuffix   = "/edit"
	CopySuffix   = "/copy"
	DeleteSuffix = "/delete"
	PlaceSuffix  = "/place"
	HomeSuffix   = "/home"
	RunsSuffix   = "/runs"
)

// Share lists and makes share links. RevokeLink is followed by a link's id, and Shared by its token.
const (
	Share      = "/share"
	RevokeLink = Share + "/revoke/"
	Shared     = "/s/"
)

// SharedLink is the page that a share link opens.
func SharedLink(token string) string { return Shared + token }

// TileFile is the name, below a share link's path, of the CSV of one tile. Tiles are counted from 0.
func TileFile(tile int) string { return strconv.Itoa(tile+1) + ".csv" }
