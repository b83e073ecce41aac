package paths

import "net/url"

// The list of events, tags and dimensions, and the pages that manage them. The name is a parameter.
const (
	Data       = "/data"
	Name       = Data + "/name"
	EditTag    = Data + "/name/ids"
	DeleteName = Data + "/delete"
	DeleteDays = Data + "/delete-days"
	NewTag     = Data + "/new-tag"
	Snapshot   = Data + "/save-tag"
	KeepField  = Data + "/keep-field"
	Erase      = Data + "/erase"
)

// Import is the page that takes a file.
const Import = "/import"

// Upload is the page of one uploaded file.
func Upload(id string) string { return Import + "/" + url.PathEscape(id) }

// What follows the path of an upload in the paths of its buttons.
const (
	CancelSuffix = "/cancel"
	RemoveSuffix = "/remove"
)

// The page of attached keys, and its forms.
const (
	Attached = "/attached"
	Discover = Attached + "/discover"
	Archive  = Attached + "/archive"
	Detach   = Attached + "/detach"
	Refresh  = Attached + "/refresh"
)

// The memory audit, the keys of one family in it, and the calculator.
const (
	Memory     = "/memory"
	KeyFamily  = Memory + "/family"
	Calculator = "/calculator"
)

// APIPage is the page that explains the API.
const APIPage = "/api"
