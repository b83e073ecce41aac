package audit

import (
	"context"

	"rollcall/service/internal/attach"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// adviser gives the findings of one audit their remedies.
type adviser struct {
	service   *Service
	settings  store.Settings
	inspector *keyInspector
	examiner  keyscan.Examiner
	// forms has the pattern of each attachment, in their order.
	forms []source.Pattern
	// names finds a free name for a copy, and named has the one that each pattern was given.
	names *attach.Namer
	named map[string]string
	store conn.Location
	// source is nil until it is needed.
	source *conn.Location
	// said has every sentence of the findings so far.
	said message.Said
}

func (s *Service) newAdviser(ctx context.Context, settings store.Settings, inspector *keyInspector) (*adviser, error) {
	kinds, err := s.Store.Names(ctx)
	if err != nil {
		return nil, err
	}
	a := &adviser{
		service: s, settings: settings, inspector: inspector, examiner: keyscan.Examiner{Pace: s.Source.Pace},
		names: attach.NewNamer(kinds, settings.Attached), named: map[string]string{},
	}
	for _, attachment := range settings.Attached {
		form, err := source.Parse(attachment.Pattern)
		if err != nil {
			return nil, err
		}
		a.forms = append(a.forms, form)
	}
	a.store, err = s.LocateStore(ctx)
	return a, err
}

// locate finds the Redis that a finding is about.
func (a *adviser) locate(ctx context.Context, f keyscan.Finding) (conn.Location, error) {
	if f.Key == nil && f.Role == keyscan.InStore || f.Key != nil && f.Key.Family.Apart {
		return a.store, nil
	}
	if a.source == nil {
		found, err := a.service.LocateSource(ctx)
		if err != nil {
			return found, err
		}
		a.source = &found
	}
	return *a.source, nil
}

// attachment returns the place of the attachment that reads a key, an event's before any other, or -1.
func (a *adviser) attachment(key keyscan.Key) int {
	found := -1
	for i, form := range a.forms {
		if _, ok := form.Match(key.Key); ok && !key.Family.Apart && (found < 0 || a.settings.Attached[found].Kind != store.Event) {
			found = i
		}
	}
	return found
}

func (a *adviser) attachedAs(key keyscan.Key) store.Kind {
	if at := a.attachment(key); at >= 0 {
		return a.settings.Attached[at].Kind
	}
	return ""
}

// advise words a finding. If the source has gone down since the scan, it has no remedy.
func (a *adviser) advise(ctx context.Context, f keyscan.Finding) (Finding, error) {
	finding := Finding{Kind: string(f.Kind), Server: string(f.Role), Bytes: f.Bytes, Message: a.said.Add(message.Paragraph(f.Problem(), f.Advice))}
	if f.Key != nil {
		finding.Pattern, finding.Key = f.Key.Family.Pattern, source.Spell(f.Key.Key)
	}
	where, err := a.locate(ctx, f)
	fix := keyscan.Fix{Command: keyscan.StopEviction, Effect: message.New("This command makes it refuse writes instead.")}
	if err == nil && f.Key != nil {
		fix, err = a.examiner.Examine(ctx, &f, where.DB)
	} else {
		where = where.Node(f.Addr)
	}
	if err != nil {
		return finding, a.inspector.noteUnavailable(err)
	}
	summary := message.Paragraph(f.Problem(), f.Advice) // examining a key may have said more of it
	remedy := &Remedy{
		Summary: a.said.Add(summary), Steps: []RemedyStep{}, Notes: []string{},
		Direct:   a.step(fix.Effect, redisCLI(where)+" -e "+fix.Command.Shell()),
		Database: where.DB, Dropped: fix.Dropped, Drops: append([]int64{}, fix.Drops...),
	}
	var copyFirst message.Message
	if fix.Bitmap {
		remedy.Steps = a.steps(f, where)
	}
	if len(remedy.Steps) > 0 {
		copyFirst = message.New("To lose nobody, first copy the keys into Rollcall and check that the counts agree.")
		if a.store.URL == "" {
			remedy.Notes = append(remedy.Notes, a.said.Add(message.New("Set ROLLCALL_REDIS to the store's URL, which is left out here for its password.")))
		}
		if where.URL == "" && !f.Key.Family.Apart && a.service.SeparateSource() {
			remedy.Notes = append(remedy.Notes, a.said.Add(message.New("Set ROLLCALL_SOURCE to the source's URL, which is left out here for its password.")))
		}
	}
	if where.URL == "" {
		remedy.Notes = append(remedy.Notes, a.said.Add(message.New("redis-cli takes its password from REDISCLI_AUTH. For a user other than default, put --user NAME right after redis-cli.")))
	}
	finding.Message, finding.Command, finding.Remedy = a.said.Add(message.Paragraph(summary, copyFirst, fix.Effect)), fix.Command.String(), remedy
	return finding, nil
}

func (a *adviser) step(text message.Message, command string) RemedyStep {
	return RemedyStep{Text: a.said.Add(text), Command: command}
}

func redisCLI(where conn.Location) string { return "redis-cli " + keyscan.ShellWords(where.Flags()...) }
