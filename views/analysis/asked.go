package analysis

import (
	"context"

	"rollcall/internal/wording"
	"rollcall/views/ui"
)

// ParamValue is a value of a question's parameter, for the reader.
func ParamValue(ctx context.Context, param, value string) string {
	if param == "from" || param == "to" || param == "compare" && comparesWithDay(value) {
		return ui.TypedDate(ctx, value)
	}
	return ui.In(ctx, wording.ParamValue(param, value))
}
