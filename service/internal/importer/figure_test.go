package importer

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/amount"
)

// paid has the amounts in the second column, and tabs between cells, which say nothing about the decimal mark.
var paid = Options{Event: "order", Date: "2026-04-03", Amounts: []string{"paid"}}

func paidFile(cells ...string) string { return "uid\tpaid\n1\t" + strings.Join(cells, "\n1\t") + "\n" }

func TestSpellingsOfAnAmount(t *testing.T) {
	t.Parallel()
	for want, cells := range map[string][]string{
		"1234.5": {
			"1234.5", "1,234.50", "1.234,50", "1 234,50", "1\u00A0234,50", "1\u202F234.50", "1'234.50", "1’234.50", "+1234,5", "１，２３４．５０",
			"1.2345E3", "1.2345e+03", "1,2345E3", "1.2345E+03", "123450e-2", "$1,234.50", "1.234,50 €", "CHF 1'234.50", "R$ 1.234,50", `="1234.50"`,
		},
		"19.9":   {"¥19.9", "￥19.90", "19.9元", "¥19.90元", "RMB 19.9", "19.90 CNY", "`19.90", "'19.90", "019.90", "19.899999999999999"},
		"-5":     {"-5", "$-5", "-$5", "- $ 5", "(5)", "($5.00)", "$(5.00)", "(5,00) €", "（5）", "5.00-", "−5", "－５", "–5", "'-5", "USD -5", "-5,-"},
		"5":      {"USD 5", "5 usd", "US$5", "5.", "5,-", "Fr. 5.–", "Rs.5", "5 kr.", "5 zł", "5 руб.", "5e0", "5美元"},
		"0.5":    {".5", ",5", "$.50", "0,500", "0.500", "5E-01"},
		"0":      {"0", "-0", "0.00", "(0.00)", "0.0000004"},
		"12000":  {"1.2万", "1.2万元", "1.2 萬", "12千", "12 000", "1.2e4", "1.2E+4", "12,000.", "12.000,-", "$12,000", "12,000元"},
		"123456": {"1,23,456", "₹1,23,456.00"},

		"12345678.9":             {"1,23,45,678.90", "12,345,678.9", "12.345.678,90", "1.23456789E7"},
		"1234567":                {"1,234,567", "1.234.567"},
		"1234.567":               {"1234,567", "1234.567", "1,234.567"},
		"12340000":               {"1,234万", "0.1234亿"},
		"999999999999999.999999": {"999,999,999,999,999.999999"},
		"none":                   {"", "-", "—", "--", "NULL", "null", `\N`, "NaN", "N/A", "#N/A", "None", "$ -", "¥-"},
	} {
		for _, cell := range cells {
			wantRead(t, paidFile(cell), paid, "1 "+want)
		}
	}
}

func TestCellsThatAreNoAmount(t *testing.T) {
	t.Parallel()
	for cause, cells := range map[string][]string{
		"is not an amount; write it": {"free", "1.2.3", "1,23,4", "12 34", "1,234 567", "1,2345,6789", "1..5", "0x10", "1万2", "1,2万", "10-20", "5 EUR 3", "½", "$", "Infinity", "USD.50", "RM.50"},
		"is not an amount, because":  {"5 kg", "1.2k", "12分", "50¢", "12.00 CR", "$5 EUR", "about 5", "<5", "10²", "1e", "5 cup"},
		"signs or brackets":          {"--5", "-(5)", "(5", "-5-", "+-5"},
		"is a percentage":            {"15%", "１５％", "-1,5 %"},
		"has rounded the amount":     {"1.23457E+11", "1,23457E+11", "1E+11", "1.23E+04", "1.23457e+06", "-1.23457E11"},
		"is too long for an amount":  {"1000000000000000", "1e15", "1e999", strings.Repeat("9", 200)},
		"is a date or a time":        {"2026-04-03", "03.04.2026", "9:50"},
		"a spreadsheet's error":      {"#DIV/0!", "#REF!", "#VALUE!"},
		"in a narrow column":         {"#####"},
	} {
		for _, cell := range cells {
			t.Run(cell, func(t *testing.T) { wantRefused(t, paidFile(cell), paid, cause) })
		}
	}
}

func TestAnyAmountSurvivesAnyCountrysSpelling(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		want := amount.Millionths(rapid.Int64().Draw(t, "millionths"))
		marks := rapid.SampledFrom([][2]string{{",", "."}, {".", ","}, {" ", ","}, {"'", "."}, {"", ","}}).Draw(t, "marks")
		cell, fraction, _ := strings.Cut(want.Abs().String(), ".")
		for at := len(cell) - 3; at > 0; at -= 3 {
			cell = cell[:at] + marks[0] + cell[at:]
		}
		if fraction != "" {
			cell += marks[1] + fraction
		}
		if want != want.Abs() {
			cell = strings.Replace(rapid.SampledFrom([]string{"-€N", "(N)", "N-", "EUR −N"}).Draw(t, "minus"), "N", cell, 1)
		}
		decimal, _ := parseMark(marks[1])
		f, err := parseFigure(cell)
		if got, _ := f.value(decimal); err != nil || f.marks&decimal == 0 || got != want {
			t.Fatalf("%q gave %+v and %s, %v; want %s", cell, f, got, err, want)
		}
	})
}

func TestADashAfterEveryAmountGetsANote(t *testing.T) {
	t.Parallel()
	wantNote(t, wantRead(t, paidFile("¥1,210,000-", "", "¥500-"), paid, "1 -1210000", "1 none", "1 -500"), "Every amount in column 2 (paid) ends in a dash")
	if notes := wantRead(t, paidFile("5-", "7"), paid, "1 -5", "1 7").Notes; len(notes) > 0 {
		t.Errorf("a refund among payments has the notes %q", notes)
	}
}
