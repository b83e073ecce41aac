//go:build servers

package service_test

import (
	"slices"
	"testing"

	"rollcall/internal/sqltest"
	"rollcall/service/intake"
)

// invoiceTable is the source of the specimen's feed of a table, with a row for each total.
func (f *fixture) invoiceTable(totals ...string) (url string) {
	db := sqltest.Start(f.t, sqltest.PostgreSQL).NewDatabase(f.t, "")
	db.Run(f.t, "CREATE TABLE invoices (id SERIAL, user_id TEXT, day DATE, total DECIMAL(9,2))")
	for _, total := range totals {
		db.Run(f.t, "INSERT INTO invoices (user_id, day, total) VALUES ('1', '2026-12-22', "+total+")")
	}
	return db.ReaderURL(f.t, "invoices")
}

func TestFormat2GoesOnWithItsFeedOfATable(t *testing.T) {
	t.Parallel()
	for file := range format2Loaders {
		f := thawedFormat2(t, file)
		in := intake.New(f.Service)
		feeds, err := in.Feeds(t.Context())
		f.must(err)
		feed := feeds[slices.IndexFunc(feeds, func(feed intake.FeedStatus) bool { return feed.Name == "invoices" })]
		_, err = in.UpdateFeed(t.Context(), "ann", feed.ID, feed.Version, intake.FeedSetup{URL: f.invoiceTable("1.50", "20", "300")})
		f.must(err)
		f.must(in.CatchUp(t.Context(), feed.ID))
		f.expectTotal("sum(invoice, total)", "", "321.5 complete")
	}
}
