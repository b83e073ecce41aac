// Package intake takes the data that arrives by itself: the messages of SDKs, and the rows of feeds. Each is read into
// arrivals, which are written together. What cannot be taken is set aside with its reason.
package intake

import (
	"rollcall/service"
	"rollcall/service/internal/document"
)

// Intake is the intake of one store. It is safe for concurrent use, and all that processes share is in the store.
type Intake struct {
	service *service.Service
	home    document.Home
	noted   notedFields
	rates   rates
}

// New returns the intake of a service's store.
func New(svc *service.Service) *Intake {
	return &Intake{service: svc, home: svc.Home()}
}
