package write

import (
	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// refuseAttached refuses a write to an attached name. A bulk load may go into an event's archive.
func refuseAttached(settings store.Settings, name string, kind store.Kind, bulk bool) error {
	a, attached := settings.Attached.Of(name)
	if attached && a.Rebuild.Discarding() && name != store.All {
		return ErrDiscarding(a.Name)
	}
	if !attached || name == store.All || bulk && kind == store.Event && a.Kind == store.Event {
		return nil
	}
	return fault.New(fault.Conflict, "%s is attached to the keys %s, which Rollcall only reads; write to those, or detach it",
		query.Quote(name), a.Pattern)
}

// ErrDiscarding refuses work on an attachment whose archive is being emptied.
func ErrDiscarding(name string) error {
	return fault.New(fault.Conflict, "the archive of %s is being rebuilt; if that was stopped, attach it again in the same way", query.Quote(name))
}
