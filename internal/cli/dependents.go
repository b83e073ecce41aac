package cli

import (
	"rollcall/service/fault"
	"rollcall/service/report"
)

// noteDependents names what depends on a name, if its removal had no error or was refused for their sake.
func (a *app) noteDependents(dependents report.Dependents, err error) {
	if err == nil || fault.From(err).Code == fault.Conflict {
		a.note(dependents.Notes()...)
	}
}
