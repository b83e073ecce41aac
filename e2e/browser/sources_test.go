package browser_test

import (
	"net/http"
	"testing"

	"rollcall/internal/kafkatest"
	"rollcall/internal/redisproc/redistest"
)

func TestFromATopicToItsNumbersAndItsBadRow(t *testing.T) {
	t.Parallel()
	topic := kafkatest.New(t, 1)
	topic.Put(0, `{"user_id":7,"revenue":19.9}`, `{"user_id":8,"revenue":"lots"}`, `{"revenue":0.1,"user_id":9}`)
	site := withRedis(t).serve()
	b := visit(t, desktop, site+"/sources").logIn()
	b.follow("#new-feed")
	b.fill("Address", topic.URL)
	b.follow("#address-form .primary")
	b.fill("Event name", "order")
	b.follow("text=Update the preview")
	b.finds("#feed-rows tbody tr:first-child", "revenue = 19.9")
	b.finds("#feed-rows .import-bad", "lots")
	b.follow("#add")
	b.refused(http.StatusBadRequest)
	b.finds("#feed-mistake", "is empty")
	b.load(func() error { _, err := b.GoBack(); return err })
	must(t, expect.Locator(b.control("Event name")).ToHaveValue("order"))
	b.fill("Name of the feed", "orders")
	b.inspect("feed-form")
	b.load(func() error { return b.Locator("#add").Dblclick() })
	b.finds("#feeds h3", "orders") // it fails on two
	redistest.Await(t, "the feed to read its rows", func() bool {
		_, err := b.Reload()
		must(t, err)
		rows, err := b.Locator("#aside li").Count()
		return err == nil && rows == 1
	})
	b.finds("#offer", "Revenue per user")
	b.inspect("sources")
	b.open(site + "/metric?m=sum(order,revenue)")
	b.finds(".stat-value", "20")
}
