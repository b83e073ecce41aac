package main

import (
	"context"
	"fmt"
	"iter"
	"strconv"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
)

// The rows of orders and visits follow from draw, which DuckDB computes too, so no file passes between the two.

// drawInSQL is draw as a macro.
const drawInSQL = `
	CREATE MACRO times64(x, factor) AS ((x::UHUGEINT * factor::UHUGEINT) & 18446744073709551615::UHUGEINT)::UBIGINT;
	CREATE MACRO folded(x, bits) AS xor(x, x >> bits::UBIGINT);
	CREATE MACRO draw(n, salt, below) AS (folded(times64(folded(times64(folded(
		times64(n + (salt::BIGINT << 36) + 1, 11400714819323198485), 30), 13787848793156543929), 27), 10723151780598845931), 31) % below::UBIGINT)::BIGINT;`

// The salts of the draws. Those of a day's rows have the day's number added.
const (
	joinedSalt = 1000
	userSalt   = 2000
	detailSalt = 3000
)

// oneIn picks a random user from each run of so many, anew each day, with a random detail below details.
type oneIn struct{ run, details int }

var (
	// payers is 2% of the users, with the cents that they pay.
	payers = oneIn{50, 1 << 20}
	// visitors is a quarter of the users, with the place of their version.
	visitors = oneIn{4, len(versions)}

	versions = numbered("v%d", 8)
)

// on yields the users of a day with their details.
func (o oneIn) on(p population, day period.Day) iter.Seq2[int, int] {
	number := int(day - p.Days.From)
	return func(yield func(user, detail int) bool) {
		for i := range p.Users / o.run {
			if !yield(i*o.run+draw(i, userSalt+number, o.run), draw(i, detailSalt+number, o.details)) {
				return
			}
		}
	}
}

// insert is on for every day, in SQL. column is the expression that makes the last column of a detail.
func (o oneIn) insert(p population, table, column string) (script string) {
	for number := range p.Days.Len() {
		script += fmt.Sprintf(`
			INSERT INTO %s SELECT '%s', user_id, %s FROM (
				SELECT range * %[4]d + draw(range, %[5]d, %[4]d) AS user_id, draw(range, %[6]d, %[7]d) AS detail FROM range(%[8]d));`,
			table, p.Days.From+period.Day(number), column, o.run, userSalt+number, detailSalt+number, o.details, p.Users/o.run)
	}
	return script
}

func inCents(cents int) amount.Amount { return amount.Millionths(10_000 * int64(cents)) }

// addOrders adds those of a day to a batch.
func (p population) addOrders(batch *service.Batch, day period.Day) error {
	if err := batch.Keep(service.Keeping{Amounts: []string{"revenue"}}); err != nil {
		return err
	}
	revenue := []*amount.Amount{new(amount.Amount)}
	for user, cents := range payers.on(p, day) {
		*revenue[0] = inCents(cents)
		if err := batch.Add(service.Occurrence{Event: "order", User: strconv.Itoa(user), Day: day, Amounts: revenue}); err != nil {
			return err
		}
	}
	return nil
}

func (p population) addVisits(batch *service.Batch, day period.Day) error {
	if err := batch.Keep(service.Keeping{Properties: []string{"version"}}); err != nil {
		return err
	}
	for user, version := range visitors.on(p, day) {
		if err := batch.Add(service.Occurrence{Event: "visit", User: strconv.Itoa(user), Day: day, Properties: versions[version : version+1]}); err != nil {
			return err
		}
	}
	return nil
}

// loadDays commits a batch for each day.
func (s *site) loadDays(ctx context.Context, gather func(*service.Batch, period.Day) error) error {
	return inParallel(ctx, s.Days.Len(), 1, func(ctx context.Context, i, _ int) error {
		return s.load(ctx, func(batch *service.Batch) error { return gather(batch, s.Days.From+period.Day(i)) })
	})
}

// storeRegistrations has each user register on a random day.
func (s *site) storeRegistrations(ctx context.Context) error {
	days := make([][]byte, s.Days.Len())
	for i := range days {
		days[i] = make([]byte, s.plainBytes())
	}
	for user := range s.Users {
		setBit(days[draw(user, joinedSalt, len(days))], user)
	}
	return s.storeEvent(ctx, "register", func(day period.Day) []byte { return days[day-s.Days.From] })
}

// orders has the payers of each day, and each user's city and day of registering, in the store and in DuckDB.
var orders = &dataset{name: "orders", population: recent, write: func(ctx context.Context, s *site) error {
	if err := city.store(ctx, s); err != nil {
		return err
	}
	if err := s.storeRegistrations(ctx); err != nil {
		return err
	}
	if err := s.loadDays(ctx, s.addOrders); err != nil {
		return err
	}
	return s.duckDB.create(ctx, drawInSQL+fmt.Sprintf(`
		CREATE TYPE city AS %s;
		CREATE TABLE users (user_id UINTEGER NOT NULL, city city NOT NULL, joined DATE NOT NULL);
		INSERT INTO users SELECT range, enum_range(NULL::city)[1 + draw(range, %[2]d, %[2]d)], DATE '%s' + draw(range, %d, %d)::INTEGER FROM range(%d);
		CREATE TABLE orders (day DATE NOT NULL, user_id UINTEGER NOT NULL, revenue DECIMAL(9, 2) NOT NULL);`,
		city.enum(), len(city.values), s.Days.From, joinedSalt, s.Days.Len(), s.Users)+payers.insert(s.population, "orders", "detail * 0.01"))
}}

// visits has the visitors of each day among a tenth of the users, in the store and in DuckDB.
var visits = &dataset{name: "visits", population: tenth.population, write: func(ctx context.Context, s *site) error {
	if err := s.loadDays(ctx, s.addVisits); err != nil {
		return err
	}
	return s.duckDB.create(ctx, drawInSQL+fmt.Sprintf(`
		CREATE TYPE version AS %s;
		CREATE TABLE visits (day DATE NOT NULL, user_id UINTEGER NOT NULL, version version NOT NULL);`,
		dimension{values: versions}.enum())+visitors.insert(s.population, "visits", "enum_range(NULL::version)[1 + detail]"))
}}
