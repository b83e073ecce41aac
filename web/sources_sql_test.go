//go:build servers

package web_test

import (
	"net/url"
	"testing"

	"rollcall/internal/sqltest"
	"rollcall/service/account"
)

func TestTheFormOfAFeedLeadsFromAQueryToItsColumns(t *testing.T) {
	sqltest.Each(t, func(t *testing.T, server *sqltest.Server) {
		db := server.NewDatabase(t, "")
		db.Run(t, "CREATE TABLE orders (id INT, user_id INT, paid DATE, amount DECIMAL(9,2))", "INSERT INTO orders VALUES (1, 7, '2037-12-09', 1.25)")
		s := newTeam(t, account.Admin)
		admin := s.login(t, account.Admin)
		page := s.follow(t, admin, s.expect(t, 303, admin, "POST", "/sources/feeds/address", url.Values{"address": {db.ReaderURL(t, "orders")}}))
		wantAll(t, page, shown{"#feed-form button": "Show its rows", ".mistake, #cursor": ""})
		page, _ = s.sendGET(t, admin, page, url.Values{"query": {"SELECT * FROM oders"}})
		wantAll(t, page, shown{"#query-mistake": "oders"})
		page, _ = s.sendGET(t, admin, page, url.Values{"query": {"SELECT * FROM orders"}})
		wantAll(t, page, shown{"#cursor option": "id | user_id | paid | amount", "#cursor-mistake": "choose a column", "#amount-columns [checked]": "amount"})
		page, _ = s.sendGET(t, admin, page, url.Values{"cursor": {"id"}, "key": {"id"}, "event": {"pay"}, "amount": {"amount"}})
		wantAll(t, page, shown{"#time-column-mistake": "choose a column", "#time-column option": "Automatic | id"})
		page, _ = s.sendGET(t, admin, page, url.Values{"time-column": {"paid"}})

		// The choices outlast a mistake in the query, and a change in the columns' order.
		page, _ = s.sendGET(t, admin, page, url.Values{"query": {"SELECT"}})
		page, fields := s.sendGET(t, admin, page, url.Values{"query": {"SELECT amount, paid, id, user_id FROM orders"}, "feed": {"orders"}})
		wantAll(t, page, shown{"#feed-rows td.read": "7 | 2037-12-09 | pay | amount = 1.25", ".mistake": ""})
		wantAll(t, s.follow(t, admin, s.expect(t, 303, admin, "POST", "/sources/feeds/new", fields)), shown{"#feeds h3": "orders"})
	})
}
