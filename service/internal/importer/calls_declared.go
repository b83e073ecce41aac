package importer

import (
	"context"
	"slices"
	"strings"
	"time"

	"rollcall/service/internal/input"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/store"
)

// declarationsLast is how soon a stream follows a change of what is kept.
const declarationsLast = time.Second

// declarations is what the catalog says of the events and traits that calls have named.
type declarations struct {
	// names has each by its spelling in a message.
	names   map[string]*declared
	fetched time.Time
}

type declared struct {
	name string
	// kind is empty for a name that the catalog lacks.
	kind  store.Kind
	keeps store.Keeps
}

// fetch looks up the names that it has not seen lately, all at once.
func (d *declarations) fetch(ctx context.Context, catalog *store.Store, calls []sdk.Call) error {
	if time.Since(d.fetched) > declarationsLast {
		d.names, d.fetched = map[string]*declared{}, time.Now()
	}
	var (
		wanted []*declared
		names  []string
	)
	want := func(sent string) {
		if d.names[sent] != nil {
			return
		}
		sent = strings.Clone(sent)
		entry := &declared{name: readText(trim(sent))}
		if d.names[sent] = entry; input.CheckName(store.Event, entry.name) == nil {
			wanted, names = append(wanted, entry), append(names, entry.name)
		}
	}
	for i := range calls {
		switch call := &calls[i]; {
		case call.Flaw != nil, call.Kind == sdk.Link:
		case call.Kind == sdk.Track:
			want(call.Event)
		default:
			for _, field := range call.Fields {
				want(field.Name)
			}
		}
	}
	records, err := lookUpListed(ctx, catalog, names)
	if err != nil {
		d.fetched = time.Time{}
		return err
	}
	for _, entry := range wanted {
		if record := records[entry.name]; record != nil && !record.Deleting {
			entry.kind, entry.keeps = record.Kind, record.Keeps
		}
	}
	return nil
}

// fewNames is as many as are looked up without first asking which of them exist.
const fewNames = 100

// lookUpListed costs Redis no more for a request full of made-up names than the catalog does.
func lookUpListed(ctx context.Context, catalog *store.Store, names []string) (map[string]*store.Record, error) {
	if len(names) > fewNames {
		listed, err := catalog.Names(ctx)
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name string) bool { return listed[name] == "" })
	}
	records, err := catalog.Lookup(ctx, names...)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	byName := make(map[string]*store.Record, len(names))
	for i, name := range names {
		byName[name] = records[i]
	}
	return byName, nil
}
