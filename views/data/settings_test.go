package data

import (
	"testing"

	"rollcall/locale"
	"rollcall/service"
)

func TestALifetimeThatIsLeftAsShownIsNoChange(t *testing.T) {
	chinese, err := locale.All().Named("zh-CN")
	if err != nil {
		t.Fatal(err)
	}
	ctx := locale.With(t.Context(), chinese)
	for _, keep := range []string{"400d", "forever"} {
		name := service.Name{Name: "signin", Kind: service.EventKind, Keep: keep}
		for typed, changed := range map[string]bool{shownKeep(ctx, keep): false, keep: false, "90天": true} {
			if change := (TypedSettings{Keep: typed}).Respelled(ctx, name).Change(name); (change.Keep != nil) != changed {
				t.Errorf("%s in place of %s gives the change %+v", typed, keep, change)
			}
		}
	}
}
