// Package attach lets questions read the bitmaps that an application already writes. It discovers
// them, gives them names, archives their days, and copies and compares them. It never changes those keys.
package attach

import (
	"rollcall/service/internal/backend"
	"rollcall/service/internal/write"
)

// Service manages the attachments of one store.
type Service struct {
	*backend.Backend
	Writes   *write.Service
	archived archiveState
}
