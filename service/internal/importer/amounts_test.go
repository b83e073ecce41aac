package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
)

func with(options Options, change func(*Options)) Options {
	change(&options)
	return options
}

func TestTheDecimalMarkIsDecidedForTheWholeColumn(t *testing.T) {
	t.Parallel()
	wantNote(t, wantRead(t, paidFile("1,234", "7", "12,5", "1.000"), paid, "1 1.234", "1 7", "1 12.5", "1 1000"), `a decimal comma, which "12,5" on line 4 has`)
	wantRead(t, paidFile("1,234", "7", "12.5", "1.000"), paid, "1 1234", "1 7", "1 12.5", "1 1")
	wantRead(t, paidFile("1.234", "1.234.567"), paid, "1 1234", "1 1234567")
	wantRefused(t, paidFile("12.5", "12,5"), paid, `column 2 (paid) have two decimal marks: "12.5" on line 2 has a decimal point, but "12,5" on line 3 has a decimal comma`)
	wantRefused(t, paidFile("1,234", "12.5", "12,5"), with(paid, func(o *Options) { o.SkipBadRows = true }), "two decimal marks")

	told := with(paid, func(o *Options) { o.Decimal = "comma" })
	wantRead(t, paidFile("1,234", "1.234"), told, "1 1.234", "1 1234")
	wantRefused(t, paidFile("12.5"), told, `line 2, column 2 (paid): "12.5" is not an amount when read with a decimal comma`)
	wantRefused(t, paidFile("1"), with(paid, func(o *Options) { o.Decimal = "both" }), "must be point or comma")
}

func TestAColumnThatNeverShowsItsDecimalMark(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"uid,paid\n1,\"1,234\"\n":       "1234",
		"uid,paid\n1,1.234\n":           "1.234",
		"uid;paid\n1;¥1,234\n":          "1234",
		`{"uid":1,"paid":"1.234"}`:      "1.234",
		`{"uid":1,"paid":"1,234"}`:      "1234",
		"uid;paid\n1;1,234\n":           "",
		"uid;paid\n1;1.234 €\n":         "",
		"uid\tpaid\n1\t$1.234\n":        "",
		"uid paid\n1 1.234\n":           "",
		"uid,paid\n1,1.234\n2,950":      "",
		"uid,paid\n1,\"1,234\"\n2,5678": "",
	} {
		if want == "" {
			wantRefused(t, file, paid, "on line 2, pass --decimal point if it is")
		} else {
			wantNote(t, wantRead(t, file, paid, "1 "+want), "was read as "+want+". If that is wrong, pass --decimal.")
		}
	}
	both := with(paid, func(o *Options) { o.Amounts = []string{"paid", "tax"} })
	wantNote(t, wantRead(t, "uid;paid;tax\n1;1.234;0,5\n", both, "1 1234 0.5"), "was read as 1234")
	wantRefused(t, "uid;date;paid\n1;03/04/2026;1,234\n", with(paid, func(o *Options) { o.Date = "" }), "2 things must be settled")
}

func TestRowsThatWaitAreReadOnceAndInOrder(t *testing.T) {
	t.Parallel()
	options := Options{Event: "order", Amounts: []string{"paid", "tax"}, SkipBadRows: true}
	file := "uid;date;paid;tax\n1;03/04/2026;1.234;1\n1;03/04/2026;1.234;1\n2;03/04/2026;free;1\n3;13/04/2026;2;1,000\n4;03/04/2026;2,5;1\n5;03/04/2026;3;0.5\n"
	summary := wantRead(t, file, options, "1 1234 1", "1 1234 1", "3 2 1000", "4 2.5 1", "5 3 0.5")
	if got := fmt.Sprint(summary.Rows, summary.Skipped, summary.Amounts); got != "5 1 [{paid 2475.5} {tax 1003.5}]" {
		t.Errorf("the summary has %s", got)
	}
}

func TestCurrencies(t *testing.T) {
	t.Parallel()
	wantRead(t, paidFile("¥1", "2元", "CNY 3", "4"), paid, "1 1", "1 2", "1 3", "1 4")
	skipping := with(paid, func(o *Options) { o.SkipBadRows = true })
	wantRefused(t, paidFile("$1", "2", "€3"), skipping, "column 2 (paid) mixes currencies, which cannot be added up: line 2 has $, but line 4 has €")
	wantRefused(t, paidFile("$1", "USD 2", "HK$3"), skipping, "line 3 has USD, but line 4 has HKD")

	const file = "uid,paid,currency\n1,5,USD\n2,6,EUR\n"
	wantNote(t, wantRead(t, file, paid, "1 5", "2 6"), `column 3 (currency) has both "USD" and "EUR"`)
	apart := with(paid, func(o *Options) { o.Properties = []string{"currency"} })
	if notes := wantRead(t, file, apart, "1 5 currency=USD", "2 6 currency=EUR").Notes; len(notes) > 0 {
		t.Errorf("currencies that are kept apart have the notes %q", notes)
	}
}

func TestRowsOfTotalsAreNotCounted(t *testing.T) {
	t.Parallel()
	dated := with(paid, func(o *Options) { o.Date = "" })
	for _, total := range []string{"Total,,1234", ",合计,9", ",,1234", `,,"1,234"`, "Summe,,1234", "2,Gesamt,1234", ",2026-04 total,9"} {
		wantNote(t, wantRead(t, "uid,date,paid\n1,2026-04-03,600\n2,2026-04-03,634\n"+total, dated, "1 600", "2 634"), "Line 4 is a row of totals")
	}
	for _, total := range []string{"Total (2 orders),9", "本月合计：,9", "合 计,9", "Summe,1234", ",1234", "sum,9"} {
		wantNote(t, wantRead(t, "uid,paid\n1,600\n2,634\n"+total, paid, "1 600", "2 634"), "Line 4 is a row of totals")
	}
	subtotals := "uid,paid\nGrand total,12\n1,5\n1 Total,5\n2,7\n小计,7\n"
	wantNote(t, wantRead(t, subtotals, paid, "1 5", "2 7"), "3 rows held totals or subtotals, first on line 2")

	wantRefused(t, "uid,date,paid\n1,2026-04-03,600\n,,601\n", dated, "line 3, column 1 (uid): the user id is empty")
	for _, label := range []string{"小计", "Total", "Subtotal:"} {
		file := "uid,date,paid\n1,2026-04-03,5\n" + label + ",2026-04-03,5\n2,2026-04-04,7\n"
		wantNote(t, wantRead(t, file, dated, "1 5", "2 7"), "Line 3 is a row of totals")
	}
	wantRead(t, "uid;paid\nann;1,234\ntotally;2\nbob;2,5\n", paid, "ann 1.234", "totally 2", "bob 2.5")
	wantNote(t, wantRead(t, "uid,paid\nann,5\nbob,5\ncy,10\n", paid, "ann 5", "bob 5", "cy 10"), `Line 4 was read as the user "cy"`)
}

func TestAnAmountThatLostItsQuotesIsABadRow(t *testing.T) {
	t.Parallel()
	wantRefused(t, "uid,paid\n1,5\n2,1,234.50\n", paid, "needs quotes")
	wantRefused(t, "uid,paid,note\n1,5,\n2,1,234.50,\n", paid, `"1,234.50" may be one amount`)
	wantRead(t, "uid,paid,items\n1,5,2,\n2,1,234,\n", paid, "1 5", "2 1")

	wantRefused(t, "uid,paid,note\n1,950\n2,1,234.50\n", paid, `line 3, column 2 (paid): the row has more cells than the others, so "1,234.50"`)
	wantRefused(t, "uid,paid,coupon\n1,12,50,\n2,7,00,\n", paid, `line 2, column 2 (paid): the row has more cells than the header, so "12,50"`)
	for _, honest := range []string{
		"uid,paid,note\n1,12\n2,7,100 points\n",
		"uid,paid,items\n1,12\n2,7,25\n",
		"uid,paid,points\n1,12,\n2,7,250\n",
		"uid,paid,coupon\n1,12,50\n2,7,10\n",
		"uid,paid,coupon\n1,12,50,\n2,7,,\n",
		"uid,paid,coupon,\n1,12,50,\n2,7,10,\n",
		"uid;paid;points\n1;12\n2;7;250\n",
	} {
		wantRead(t, honest, paid, "1 12", "2 7")
	}
	wantRead(t, "uid,paid,points\n1,12\n2,7,250\n3,9,40\n", paid, "1 12", "2 7", "3 9")
}

func TestAmountsAndPropertiesInJSON(t *testing.T) {
	t.Parallel()
	options := Options{Event: "order", Date: "today", Amounts: []string{"cart.paid=paid"}, Properties: []string{"properties.$os=os", "v"}}
	early := strings.Repeat(`{"uid":1}`+"\n", sampleRows)
	file := early + `{"uid":2,"cart":{"paid":"1.234"},"properties":{"$os":"iOS"},"v":5.0}
{"uid":3,"cart":{"paid":1.234},"v":5.10}
{"uid":4,"cart":{"paid":1.0E7},"v":true}
{"uid":5,"cart":{"paid":123456789012345.678901},"v":null}
{"uid":6,"cart":{"paid":"0,5"},"v":"NULL"}
{"uid":7,"cart":{"paid":null}}`
	want := append(slices.Repeat([]string{"1 none os= v="}, sampleRows),
		"2 1234 os=iOS v=5.0", "3 1.234 os= v=5.10", "4 10000000 os= v=true", "5 123456789012345.678901 os= v=", "6 0.5 os= v=", "7 none os= v=")
	summary := wantRead(t, file, options, want...)
	wantNote(t, summary, "101 rows had no amount for paid, first on line 1")
	wantNote(t, summary, "for a property, first on line 105")
	wantRefused(t, early, options, `--amount: no object in the file has the key "cart.paid"`)
	wantRefused(t, `{"uid":1,"paid":[1]}`, paid, "a nested object or list")
	wantRefused(t, `{"uid":1,"paid":true}`, paid, `"true" is not an amount`)
}

func TestAmountsInAWorkbook(t *testing.T) {
	t.Parallel()
	tenth := 0.1
	sheet := cells{{"uid", "paid"}, {1, 1.234}, {2, tenth + 0.2}, {3, 12345678901.23}, {4, "1.234"}, {5, "2,5"}, {6, -123456789012.0}, {7}}
	wantRead(t, excelFile(t, sheet, nil), paid, "1 1.234", "2 0.3", "3 12345678901.23", "4 1234", "5 2.5", "6 -123456789012", "7 none")

	formatted := func(first, second excelize.Style) string {
		return excelFile(t, cells{{"uid", "paid"}, {1, 100.5}, {2, 46000}}, func(b *excelize.File) error {
			return errors.Join(styled(b, "B2", first), styled(b, "B3", second))
		})
	}
	code := func(code string) excelize.Style { return excelize.Style{CustomNumFmt: &code} }
	wantRead(t, formatted(code(`"￥"#,##0`), code(`0.00"元";[Red]\-0.00"元"`)), paid, "1 100.5", "2 46000")
	wantRefused(t, formatted(code(`[$$-409]#,##0.00`), code(`#,##0.00\ [$€-407]`)), paid, "line 2 has $, but line 3 has €")
	wantRefused(t, formatted(excelize.Style{NumFmt: 9}, excelize.Style{}), paid, "shown as a percentage")
	wantRefused(t, formatted(code("0.0%"), excelize.Style{}), paid, "shown as a percentage")
	wantRefused(t, formatted(excelize.Style{}, excelize.Style{NumFmt: 14}), paid, "is a date or a time")
}

func TestColumnsThatCannotBeKept(t *testing.T) {
	t.Parallel()
	const file = "uid,date,event,paid,os\n1,2026-04-03,order,5,ios\n"
	for words, options := range map[string]Options{
		"--amount: column 4 (paid) is given twice":      {Amounts: []string{"paid", "4=again"}},
		"--property: column 4 (paid) is given twice":    {Amounts: []string{"paid"}, Properties: []string{"paid=price"}},
		`two columns have the name "a"`:                 {Amounts: []string{"paid=a"}, Properties: []string{"os=a"}},
		"--amount: column 1 (uid) already holds":        {Amounts: []string{"uid"}},
		"--amount: column 2 (date) already holds":       {Amounts: []string{"date"}},
		"--property: column 3 (event) already holds":    {Properties: []string{"event"}},
		`--property: the file has no column "platform"`: {Properties: []string{"platform"}},
	} {
		wantRefused(t, file, options, words)
	}
	wantRefused(t, "uid,city\n1,a\n", Options{Dimensions: []string{"city"}, Times: true}, "no column names the event, and --times needs one")
	wantRefused(t, "1,5\n", Options{Event: "e", Date: "today", UserColumn: "1", Amounts: []string{"2"}}, "write --amount 2=NAME")
}

func TestFingerprintsFollowTheFileAndNotTheOptions(t *testing.T) {
	t.Parallel()
	prints := func(file string, options Options) []uint64 {
		t.Helper()
		into := &recorder{}
		if err := read(t.Context(), only(strings.NewReader(file)), options, testNow, into, new(logs), newSummary(false)); err != nil {
			t.Fatal(err)
		}
		return into.fingerprints
	}
	counted := Options{Event: "order", Date: paid.Date, Times: true}
	for _, file := range []string{
		"uid,paid,order\n1,\"1,234\",a\n1,\"1,234\",b\n",
		"[{\r\n\"uid\":1,\r\n\"paid\":\"1,234\",\"id\":{\"n\":1}},{\"uid\":1,\"paid\":\"1,234\",\"id\":{\"n\":2}}]",
	} {
		held, direct := prints(file, paid), prints(file, counted)
		if !slices.Equal(held, direct) || held[0] == held[1] {
			t.Errorf("%q has the fingerprints %v with its amounts, and %v without", file, held, direct)
		}
	}
}

func TestLikelyAmountsAndProperties(t *testing.T) {
	t.Parallel()
	const neither = ""
	type column struct{ header, cell string }
	for c, want := range map[column]string{
		{"dollar_value", "1N.77"}: "amount", {"number_of_cds", "N"}: "amount", {"orderTotal", "N"}: "amount", {"实付金额（元）", "1N"}: "amount",
		{"Betrag", "N,50"}: "amount", {"x", "¥N"}: "amount", {"数量", "N"}: "amount", {"paid", "N"}: "amount", {"revenue", "4500N"}: "amount",
		{"platform", "ios"}: "property", {"app_version", "5.1P"}: "property", {"支付方式", "微信"}: "property", {"payment_type", "P"}: "property",
		{"colour", "W"}: "property", {"渠道", "W"}: "property",
		{"order_id", "N"}: neither, {"price_id", "N"}: neither, {"paymentNo", "N"}: neither, {"订单号", "N"}: neither, {"商品ID", "W"}: neither,
		{"payment", "1380013800N"}: neither, {"手机号", "138"}: neither, {"value", "+86 138 0013 800P"}: neither, {"paid_at", "N"}: neither,
		{"paid", "2026040P"}: neither, {"sales", "00N"}: neither, {"latitude", "4N.25"}: neither, {"tax_rate", "0.1P"}: neither, {"x", "N"}: neither,
		{"device", "0f8fad5b-d9cb-469f-a165-70867728950P"}: neither, {"source", "sN"}: neither, {"device_id", "W"}: neither, {"city", "W"}: neither,
		{"x", "W@example.com"}: neither, {"amount", "free"}: neither,
	} {
		file := []byte("uid;date;" + c.header + "\n")
		for n := range 40 {
			// N differs in every row. P and W take three values.
			cell := strings.NewReplacer("N", fmt.Sprint(n), "P", fmt.Sprint(1+n%3), "W", []string{"red", "green", "blue"}[n%3]).Replace(c.cell)
			file = fmt.Appendf(file, "%d;2026-04-03;%s\n", n, cell)
		}
		var table layout
		summary := newSummary(true)
		summary.watch = func(l layout, rows stream) stream { table = l; return rows }
		if err := read(t.Context(), only(strings.NewReader(string(file))), Options{Event: "order"}, testNow, &recorder{}, new(logs), summary); err != nil {
			t.Fatal(err)
		}
		amounts, properties := table.likely(summary.Columns)
		if diff := cmp.Diff(want, strings.Repeat("amount", len(amounts))+strings.Repeat("property", len(properties))); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", c, diff)
		}
	}
}
