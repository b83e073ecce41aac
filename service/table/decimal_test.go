package table_test

import (
	"strings"
	"testing"

	"rollcall/service/table"
)

func TestADecimalKeepsItsDigitsInCSVAndRoundsOnlyAQuotientForPeople(t *testing.T) {
	for digits, shown := range map[string]string{
		"0": "0", "1200": "1,200", "-1234.5": "-1,234.5", "1999999999999999.999998": "1,999,999,999,999,999.999998",
		"0.66666666666666666667": "0.666667", "-0.000000033333333333333333333": "-0.0000000333", "999.99999999999999999": "1,000",
	} {
		rows, csv := table.New("value"), new(strings.Builder)
		rows.Add(table.Decimal(digits))
		if err := rows.WriteCSV(csv); err != nil || !strings.HasSuffix(csv.String(), "\n"+digits+"\n") || rows.Rows[0][0].String() != shown {
			t.Errorf("%s is written as %q (%v), and shown as %s; want %s", digits, csv, err, rows.Rows[0][0], shown)
		}
	}
}
