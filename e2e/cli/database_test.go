//go:build servers

package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"rollcall/internal/sqltest"
)

// databaseBlock is marked bash and not sh, which keeps it from the test that has no database.
var databaseBlock = regexp.MustCompile("(?s)```bash\n(rollcall feed add [^\n]*')mysql://[^']*(.*?)```")

func TestTheManualFollowsADatabase(t *testing.T) {
	block := databaseBlock.FindStringSubmatch(pagesOfTheManual(t)["docs/sources.md"])
	if block == nil {
		t.Fatal("the manual adds no feed from MySQL")
	}
	sqltest.Each(t, func(t *testing.T, server *sqltest.Server) {
		db := server.NewDatabase(t, "")
		db.Run(t, "CREATE TABLE orders (id INT, user_id INT, status TEXT, paid_at TIMESTAMP NULL, total DECIMAL(9,2))",
			"INSERT INTO orders VALUES (1, 7, 'paid', now() - INTERVAL '2' DAY, 19.90), (2, 8, 'new', NULL, 5), (3, 8, 'paid', now() - INTERVAL '2' DAY, 1.35)")
		output := newReader(t).run("set -e\n" + block[1] + db.ReaderURL(t, "orders") + block[2])
		if !strings.Contains(output, " 21.25 ") || strings.Contains(output, "w0rd") {
			t.Errorf("the commands printed:\n%s", output)
		}
	})
}
