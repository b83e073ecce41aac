package main

import (
	"context"

	"rollcall/service"
)

var attachedKeys, archivedKeys = attachment("attached", false), attachment("archived", true)

// attachment is another store on the server of active, which has the recipe's own keys attached. Its name is its prefix.
func attachment(name string, archive bool) *dataset {
	return &dataset{name: name, on: active, write: func(ctx context.Context, s *site) error {
		err := s.withService(ctx, service.Config{Prefix: name}, func(svc *service.Service) error {
			_, err := svc.AttachNow(ctx, service.Attachment{Name: "active", Pattern: "active:<yyyy-MM-dd>", Archive: archive}, nil)
			return err
		})
		if err != nil || !archive {
			return err
		}
		return s.tidy(ctx, name)
	}}
}

var attached = &race{
	name: "attached", work: "retention table on attached keys", needs: []*dataset{attachedKeys}, states: []state{cold, warm},
	baseline: cellByCell, question: retentionTable, warmUp: retention.warmUp,
	store: func(population) Store { return Store{Prefix: attachedKeys.name} },
}

var (
	archived       = archivedTable("archived", "retention table on an archived attachment", false, cold, warm)
	archivedUpkeep = archivedTable("archived-upkeep", "retention table on an archived attachment, just after upkeep has started", true, ready, warm)
)

// archivedTable sets the retention table on an archived attachment against that on stored days. upkeep is for both.
func archivedTable(name, work string, upkeep bool, states ...state) measurement {
	return measurement{name, []*dataset{archivedKeys}, func(ctx context.Context, b *bench) error {
		s := b.sites[archivedKeys]
		want, err := s.baseline(ctx, cellByCell, s.population, 0)
		if err != nil {
			return err
		}
		for _, state := range states {
			onStored := retention.trial(s.population, state)
			onStored.Upkeep = upkeep
			onArchive := onStored
			onArchive.Prefix = archivedKeys.name
			err := b.compare(ctx, pair{
				name: name, work: work, against: "the same on stored days", state: state,
				usual: contender{s, onStored}, tested: contender{s, onArchive}, want: want.Numbers,
			})
			if err != nil {
				return err
			}
		}
		return nil
	}}
}
