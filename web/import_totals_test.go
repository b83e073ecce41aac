package web_test

import (
	"strings"
	"testing"
)

const orderLog = "order_id,user_id,date,paid,platform,note\n" +
	"1,1,2037-12-07,\"¥1,200.50\",ios,a\n2,1,2037-12-07,(0.50),web,b\n3,2,2037-12-08,,ios,c\n"

const keepOrders = "into=event&event=order&amount=4&amount=&amount-name[4]=revenue&property=5"

func TestImportTicksRevenueAndProposesTheRest(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	orders, open := s.upload(t, orderLog), s.upload(t, "uid;date;paid\n1;2037-12-07;1,234\n")
	const read = "#sample tbody .read.number"
	late := s.upload(t, strings.Repeat(`{"uid":1,"date":"2037-12-07","event":"open"}`+"\n", 100)+`{"uid":1,"date":"2037-12-07","event":"pay","cart":{"paid":5}}`)
	s.play(t, []scenario{
		{"at first", orders, 200, shown{".import-keeping [checked]": "4 | 5 | true", "#event": ""}},
		{"no revenue", s.upload(t, "uid,Order Date,qty,discount_amount,platform\n1,2037-12-07,2,1.50,ios\n"), 200, shown{
			".import-keeping [checked]": "", "#amount-columns .tick": "qty suggested | discount_amount suggested", "#event": "order",
		}},
		{"a status", s.upload(t, "用户ID,下单时间,订单状态,金额,渠道,平台\n1,2037-12-07,已取消,2.00,广告,ios\n"), 200, shown{"#property-columns [checked]": "3 | 5"}},
		{"what was paid", s.upload(t, "用户ID,支付时间,订单金额,实付金额\n1,2037-12-07,2.00,1.50\n"), 200, shown{"#amount-columns [checked]": "4", "#event": "支付", "[role=alert]": ""}},
		{"proposed", orders + "?into=event", 200, shown{
			"#amount-columns .tick": "paid suggested", "#property-columns .tick": "platform suggested", ".import-keeping [checked]": "",
			"#amount option": "Add an amount… | order_id | platform | note", "#decimal, #stored": "",
		}},
		{"ticked", orders + "?" + keepOrders, 200, shown{
			read: "1200.5 | -0.5 | ", "#sample thead .read.number": "revenue as read", ".import-keeping [checked]": "4 | 5 | true",
			".card:has(#sample) .card-head p": "The file has 3 rows for 2 users, 7 – 8 Dec 2037. The sum of revenue is 1,200.",
		}},
		{"unseen for a tag", orders + "?into=tag&tag=buyers&amount=4&times=true&stored=add", 200, shown{read: "", "[role=alert], #stored": ""}},
		{"a name twice", orders + "?" + keepOrders + "&property-name[5]=revenue", 200, shown{
			"#property-mistake": `Properties: two columns have the name "revenue"; give one of them another`,
		}},
		{"an open mark", open + "?into=event&event=order&amount=3", 200, shown{
			"#decimal-mistake": `Decimal mark: no amount in column 3 (paid) shows its decimal mark; for "1,234" on line 2, choose “Point” if it is 1234, or “Comma” if it is 1.234`,
		}},
		{"a chosen mark", open + "?into=event&event=order&amount=3&decimal=comma", 200, shown{read: "1.234", "[role=alert]": ""}},
		{"a late key", late + "?amount=cart.paid%3Drevenue", 200, shown{"#amount-columns input": "cart.paid=revenue | ", ".card:has(#sample) .card-head strong": "5"}},
	})
}

func TestImportOffersToAddOrOverwrite(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	first := s.upload(t, orderLog)
	s.runImport(t, first, keepOrders)
	header, _, _ := strings.Cut(orderLog, "\n")
	const row = "\n4,1,2037-12-07,1,ios,d"
	short, long := s.upload(t, header+row), s.upload(t, header+strings.Repeat(row, 20_001))
	const offered = "add | overwrite | "

	wantShown(t, s.press(t, short, keepOrders), 400, "#add-mistake", "choose “Add” if")
	s.play(t, []scenario{
		{"the summary", first, 200, shown{".answer": "Imported 3 rows for 2 users, 7 – 8 Dec 2037. The sum of revenue is 1,200."}},
		{"its trend", s.page(t, first, 200).Find("#imported a:contains('See revenue over time')").AttrOr("href", ""), 200, shown{"#metric": "sum(order, revenue)", "[role=alert]": ""}},
		{"before the import", short + "?" + keepOrders, 200, shown{"#stored input": offered}},
		{"also with nothing ticked", short + "?into=event&event=order", 200, shown{"#stored input": offered}},
		{"not from a part of the file", long + "?" + keepOrders, 200, shown{"#stored input": ""}},
	})
	for _, path := range []string{short, long} {
		wantShown(t, s.get(t, path+"?into=event&event=order"), 200, ".notes", `"order" also keeps "revenue", "platform"`)
	}

	s.runImport(t, long, keepOrders)
	s.play(t, []scenario{
		{"after the import", long, 200, shown{"#stored input": offered, "#ending": "The file was not imported, and nothing was written."}},
		{"after an update", long + "?" + keepOrders, 200, shown{"#stored input": offered}},
	})
	s.runImport(t, long, keepOrders+"&stored=overwrite")
	s.runImport(t, short, keepOrders+"&stored=add")
	wantShown(t, s.get(t, "/api/v1/count?q=sum(order[2037-12],revenue)%3D20002"), 200, "body", `"count":1,`)
}
