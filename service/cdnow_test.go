package service_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/importer"
)

// cdnowMonths is January 1997 to June 1998.
const cdnowMonths = 18

// spending is a customer's CDs or dollars in each month.
type spending struct {
	first  int
	months [cdnowMonths]big.Rat
}

// spendingIn adds up a column of the file, which lists each customer's purchases from the earliest.
func spendingIn(file []byte, column int) map[string]*spending {
	customers := map[string]*spending{}
	for _, line := range strings.Split(strings.TrimSpace(string(file)), "\n")[1:] {
		cells := strings.Fields(line)
		date, _ := strconv.Atoi(cells[1])
		month := (date/10000-1997)*12 + date/100%100 - 1
		if customers[cells[0]] == nil {
			customers[cells[0]] = &spending{first: month}
		}
		value, _ := new(big.Rat).SetString(cells[column])
		total := &customers[cells[0]].months[month]
		total.Add(total, value)
	}
	return customers
}

func TestCDNOWGivesTheSumsOfItsFile(t *testing.T) {
	t.Parallel()
	folder := os.Getenv("ROLLCALL_TEST_DATA")
	if folder == "" {
		t.Skip("ROLLCALL_TEST_DATA does not name the folder of real event logs")
	}
	f := newFixture(t)
	file, err := os.ReadFile(filepath.Join(folder, "cdnow.txt"))
	f.must(err)
	options := importer.Options{Event: "purchase", Amounts: []string{"dollar_value=dollars", "number_of_cds=cds"}}
	_, err = importer.Import(t.Context(), f.Service, bytes.NewReader(file), options, nil)
	f.must(err)
	same := func(what string, got service.Value, want *big.Rat) {
		t.Helper()
		if !got.Known() || got.Rat().FloatString(15) != want.FloatString(15) {
			t.Errorf("%s is %s, want %s", what, got, want.FloatString(15))
		}
	}
	for metric, column := range map[string]int{"sum(purchase, cds)": 2, "sum(purchase, dollars)": 3} {
		var (
			monthly  [cdnowMonths]big.Rat
			byCohort [3][cdnowMonths]big.Rat
			sizes    [3]int64
			totals   []*big.Rat
		)
		for customer := range maps.Values(spendingIn(file, column)) {
			total := new(big.Rat)
			for month := range customer.months {
				for _, sum := range []*big.Rat{total, &monthly[month], &byCohort[customer.first][month]} {
					sum.Add(sum, &customer.months[month])
				}
			}
			sizes[customer.first]++
			totals = append(totals, total)
		}

		trend := f.answerTo("trend?unit=month&from=1997-01&to=1998-06&metric=" + metric).(*service.TrendResult)
		for month := range monthly {
			same(fmt.Sprint(metric, " in month ", month), trend.Series[0].Points[month].Value, &monthly[month])
		}

		cohorts := f.answerTo("retention?start=first(purchase)&unit=month&periods=17&from=1997-01&to=1997-03&metric=" + metric).(*service.RetentionResult).Cohorts
		for first, size := range sizes {
			running := new(big.Rat)
			for month := first; month < cdnowMonths; month++ {
				what, cell := fmt.Sprint(metric, " of cohort ", first, " in month ", month), cohorts[first].Cells[month-first]
				same(what, cell.Value, &byCohort[first][month])
				same(what+" per user", cell.PerUser, new(big.Rat).Quo(running.Add(running, &byCohort[first][month]), big.NewRat(size, 1)))
			}
		}

		slices.SortFunc(totals, (*big.Rat).Cmp)
		spread := f.answerTo("distribution?from=1997-01&to=1998-06&m=" + metric).(*service.DistributionResult)
		for rank, got := range map[int]service.Value{1: spread.Min, 11_785: spread.Median, 21_213: spread.P90, 23_335: spread.P99, 23_570: spread.Max} {
			same(fmt.Sprint(metric, " at rank ", rank), got, totals[rank-1])
		}
		for _, b := range spread.Buckets {
			from, _ := slices.BinarySearchFunc(totals, b.From.Rat(), (*big.Rat).Cmp)
			if to, _ := slices.BinarySearchFunc(totals, b.To.Rat(), (*big.Rat).Cmp); *b.Count != int64(to-from) || *b.Share > 0.6 {
				t.Errorf("%s from %s to %s has %d users, want %d, and not most of them", metric, b.From, b.To, *b.Count, to-from)
			}
		}
		if trend.State != service.Complete || spread.State != service.Complete || orNull(spread.Users) != "23570" {
			t.Errorf("%s is %s by the month, and %s for its %s users", metric, trend.State, spread.State, orNull(spread.Users))
		}
	}
}
