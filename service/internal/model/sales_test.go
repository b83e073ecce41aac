package model_test

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

var (
	amountNames = []string{"revenue", "优惠"}
	// prices has refunds, zero, halves of the sixth place, and amounts whose millionths lie on both sides of 2^53 and 2^63.
	prices = [][]string{
		{"1", "2", "19.90", "0.01", "0", "-19.90", "255", "65536"},
		{"0.000001", "-0.0000015", "0.0000004", "1234.567891", "4294.967296", "9007199254.740993"},
		{"999999999999999.999999", "-999999999999999.999999", "9223372036854.775807", "9223372036854.775808", "-9223372036854.775809", "1"},
	}

	propertyNames = []string{"platform", "版本"}
	// propertyValues has those that a careless way to join them would confuse.
	propertyValues = []string{"ios", "5.0", "5", "安卓", `a=b,"c":d|e`}

	// shoppers are users with amounts of their own, and enough for the dense form of a day.
	shoppers = slices.Concat(series("%d", 40_000, 97, 330), series("shopper-%d", 0, 1, 20))
)

// till makes up the cells of occurrences. Its dice are seeded by a draw, since a draw for each cell would be slow.
type till struct {
	*rand.Rand
	carries model.Keeps
	prices  []string
}

func someOf(t *rapid.T, label string, names []string) []string {
	return [][]string{names[:1], names, nil, names[1:]}[evenly(t, label, 4)]
}

func (w *shop) amounts(t *rapid.T) []string {
	if w.uncounted {
		return nil
	}
	return someOf(t, "amounts", amountNames)
}

func newTill(t *rapid.T, carries model.Keeps) till {
	return till{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "cells"), 0)), carries, slices.Concat(prices[:1+evenly(t, "prices", len(prices))]...)}
}

func (d till) fill(e *model.Event) {
	e.Amounts, e.Properties = map[string]string{}, map[string]string{}
	for _, name := range d.carries.Amounts {
		if d.IntN(6) > 0 {
			e.Amounts[name] = d.prices[d.IntN(len(d.prices))]
		}
	}
	for i, name := range d.carries.Properties {
		if d.IntN(6) > 0 {
			e.Properties[name] = propertyValues[i+d.IntN(len(propertyValues)-i)]
		}
	}
}

// sales draws occurrences of some events. Most lie on the last few days, so that writes meet.
func (w *shop) sales(t *rapid.T, names ...string) (list []happening) {
	cells := newTill(t, model.Keeps{Amounts: w.amounts(t), Properties: someOf(t, "properties", propertyNames)})
	for range 1 + evenly(t, "groups", 2) {
		day, name, users := w.Today()-period.Day(evenly(t, "days back", 3)), names[evenly(t, "event", len(names))], w.users(t)
		if rarely(t, "another day", 8) {
			day = w.day(t)
		}
		if users = slices.DeleteFunc(users, func(user string) bool { return user == nearlyFull }); w.dense && rarely(t, "shoppers", 2) {
			users = append(users, shoppers[evenly(t, "absent", 100):]...)
		}
		for _, user := range users {
			for range 1 + cells.IntN(5)/3 {
				h := happening{model.Event{Name: name, User: user, When: period.Hour{Day: day}}, day.String()}
				cells.fill(&h.Event)
				list = append(list, h)
			}
		}
	}
	cells.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

func (w *shop) sell(t *rapid.T) { w.send(t, w.sales(t, "order", "order", "signin")) }

func (w *shop) keeps(t *rapid.T) model.Keeps {
	keeps := model.Keeps{Amounts: w.amounts(t), Properties: someOf(t, "property columns", propertyNames)}
	keeps.Times = len(keeps.Amounts) > 0 || !w.uncounted && rarely(t, "times", 2)
	return keeps
}

func eventsOf(list []happening) (events []model.Event) {
	for _, h := range list {
		events = append(events, h.Event)
	}
	return events
}

func (w *shop) importNew(t *rapid.T) {
	w.files = append(w.files, model.File{Events: eventsOf(w.sales(t, "page:file", "page:file", "order")), Keeps: w.keeps(t), Mode: drawMode(t)})
	w.importFile(t, w.files[len(w.files)-1])
}

func drawMode(t *rapid.T) model.Mode {
	return []model.Mode{model.Refuse, model.Refuse, model.Add, model.Overwrite}[evenly(t, "mode", 4)]
}

// importAgain imports an earlier file: as it was, with other columns, or as an export that overlaps it.
func (w *shop) importAgain(t *rapid.T) {
	file := w.files[len(w.files)-1-evenly(t, "file", min(2, len(w.files)))]
	file.Events, file.Mode = slices.Clone(file.Events), drawMode(t)
	switch evenly(t, "difference", 6) {
	case 0:
		slices.Reverse(file.Events)
	case 1:
		file.Keeps = w.keeps(t)
	case 2:
		file.Keeps = model.Keeps{Times: true, Amounts: amountNames, Properties: propertyNames}
	case 3:
		gone := file.Events[0].User
		file.Events = append(slices.DeleteFunc(file.Events, func(e model.Event) bool { return e.User == gone }), eventsOf(w.sales(t, "page:file"))...)
	case 4:
		newTill(t, file.Keeps).fill(&file.Events[0])
	}
	w.files = append(w.files, file)
	w.importFile(t, file)
}

var modes = map[model.Mode]service.TotalsMode{model.Refuse: service.RefuseChanges, model.Add: service.AddTotals, model.Overwrite: service.OverwriteTotals}

// batchOf reads a file as an importer does.
func batchOf(t rapid.TB, batch *service.Batch, file model.File) {
	k := file.Keeps
	must(t, batch.Keep(service.Keeping{Times: k.Times, Amounts: k.Amounts, Properties: k.Properties, Mode: modes[file.Mode]}))
	for _, e := range file.Events {
		row := service.Occurrence{Event: e.Name, Day: e.When.Day, Amounts: make([]*amount.Amount, len(k.Amounts))}
		for i, name := range k.Amounts {
			if text, given := e.Amounts[name]; given {
				row.Amounts[i] = new(parseAmount(t, text))
			}
		}
		for _, name := range k.Properties {
			row.Properties = append(row.Properties, e.Properties[name])
		}
		cells := fmt.Sprint(e)
		for _, row.User = range membersOf(e.User) {
			hash := fnv.New64a()
			_, _ = hash.Write([]byte(row.User + cells))
			row.Fingerprint = hash.Sum64()
			must(t, batch.Add(row))
		}
	}
}

func (w *shop) importFile(t *rapid.T, file model.File) {
	t.Logf("at %s, import in mode %d with %+v: %v", w.Now, file.Mode, file.Keeps, file.Events)
	batch, err := w.service.NewBatch(t.Context())
	must(t, err)
	batchOf(t, batch, file)
	want := w.Judge(file)
	foreseen, warning := batch.Compare(t.Context())
	err = batch.Commit(t.Context(), nil)
	if (warning == nil) != (err == nil) || err == nil && foreseen != batch.Totals() {
		t.Fatalf("a dry run gives %+v and %v, and the import %+v and %v", foreseen, warning, batch.Totals(), err)
	}
	refused := want.Refused || want.Doubtful && err != nil
	if allowed(t, !refused, fault.Conflict, err); refused {
		w.met["refused"]++
		return
	}
	got := batch.Totals()
	if got != (service.TotalsOutcome{Written: want.Written, Equal: want.Equal, Changed: want.Changed, Repeated: want.Repeated}) {
		t.Fatalf("the users' days are %+v, want %+v", got, want)
	}
	w.met["equal"] += int(got.Equal)
	w.met["repeated"] += int(got.Repeated)
	w.met[fmt.Sprint("changed in mode ", file.Mode)] += int(got.Changed)
	w.Import(file)
}
