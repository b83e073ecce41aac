package layout

import (
	"testing"

	"rollcall/service"
)

func TestACountWhoseQueryIsWithheldLeadsNowhere(t *testing.T) {
	var l Links
	l.TotalsOnly = true
	if got := l.UsersURL(service.Number{Count: new(int64(2))}); got != "" {
		t.Errorf("it leads to %q", got)
	}
}
