package importer

import (
	"rollcall/service/fault"
	"rollcall/service/message"
)

// advise refuses a file, and tells the reader what to do about an option. The
// format names flags. The import page words each topic with its own controls,
// from the same arguments.
func advise(option, topic, format string, args ...any) *fault.Error {
	return fault.Invalid(option, "%s", message.Advice(option, topic, format, args...))
}

// badValue refuses what was given for an option. A page shows the cause beside
// the control, so it needs no flag before it.
func badValue(option string, cause message.Message) *fault.Error {
	return advise(option, "bad value", "%s: %s", message.Flag(option), cause)
}
