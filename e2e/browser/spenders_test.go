package browser_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// writeOrders makes a file of orders, and lists the users who spent over 100 on iOS in the last 30 days.
func writeOrders(t *testing.T) (path string, spenders []string) {
	var file strings.Builder
	file.WriteString("user_id,time,revenue,platform\n")
	for user := 1; user <= 120; user++ {
		spent := 0
		for order := range 4 {
			cents, platform := user*(order+3)*797%9000, []string{"ios", "android", "ios", "ios", "web"}[(user+order)%5]
			daysAgo := []int{2, 9, 25, 40, 12}[(user/5+order)%5] // none is near the edge of the 30, whatever the time zone
			if user == 7 {
				cents, platform, daysAgo = 2500, "ios", 2 // exactly 100 is not over it
			}
			fmt.Fprintf(&file, "%d,%s,%d.%02d,%s\n", user, time.Now().AddDate(0, 0, -daysAgo).Format(time.DateOnly), cents/100, cents%100, platform)
			if platform == "ios" && daysAgo < 30 {
				spent += cents
			}
		}
		if spent > 100_00 {
			spenders = append(spenders, strconv.Itoa(user))
		}
	}
	path = filepath.Join(t.TempDir(), "orders.csv")
	must(t, os.WriteFile(path, []byte(file.String()), 0o600))
	return path, spenders
}

func TestJobExportBigSpendersOnIOS(t *testing.T) {
	t.Parallel()
	path, want := writeOrders(t)
	p := withRedis(t)
	p.run("import", path, "--event", "order", "--amount", "revenue", "--property", "platform")
	site := p.serve()
	const query = "sum(order{platform = ios}[last 30d], revenue) > 100"

	b := visit(t, desktop, site+"/audience").logIn()
	b.pick("Condition 1 period", "in the last 30 days")
	b.pick("Condition 1 test", "with total revenue over")
	b.pick("Condition 1 property", "platform = web")
	b.pick("Condition 1.1 value", "ios")
	b.sees("#q", query)

	b.fill("Condition 1 n", "$100")
	b.follow("button:text('Count')")
	must(t, expect.Locator(b.control("Condition 1 n")).ToBeFocused())
	b.refused(http.StatusBadRequest)
	b.fill("Condition 1 n", "100")
	b.follow("button:text('Count')")
	b.pick("Condition 1 test", "at least")
	b.sees("#q", "times(order{platform = ios}[last 30d]) >= 100")
	b.load(func() error {
		_, err := b.GoBack()
		return err
	})
	must(t, expect.Locator(b.control("Condition 1 test")).ToHaveValue("> sum revenue"))
	b.sees("#answer .stat-value", strconv.Itoa(len(want)))
	visit(t, phone, b.URL()).logIn().fits()

	b.follow("text=List or export them")
	if got := strings.Fields(b.download(".downloads a[href*='format=txt']")); len(want) < 10 || !slices.Equal(got, want) {
		t.Errorf("the export has %v, want %v", got, want)
	}

	b = visit(t, noScript, site+"/audience").logIn()
	b.choose("Condition 1 period", "in the last 30 days")
	b.choose("Condition 1 test", "with total revenue over")
	b.choose("Condition 1 property", "platform = ios")
	b.follow("button:text('Count')")
	b.sees("#q", query)
}
