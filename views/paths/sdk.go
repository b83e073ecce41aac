package paths

import "strings"

// The routes that SDKs send to: the prefix of Segment's, and those of Sensors Analytics, whose browser SDK turns the first into the second.
const (
	Segment      = "/v1"
	Sensors      = "/sa"
	SensorsImage = "/sa.gif"
)

// IsSDK reports whether a path is one that SDKs send to. Pages of any site may, so these never read a cookie.
func IsSDK(path string) bool {
	return strings.HasPrefix(path, Segment+"/") || path == Sensors || path == SensorsImage
}
