package admin

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// Usage tells what depends on a name, or on the names of an attachment.
type Usage struct {
	// Audiences and Formulas are those that depend on it, directly or through others, sorted.
	Audiences, Formulas []string

	// subject claims the names in question. A single name is given as an attachment that is no family.
	subject store.Attachment
	// names and attached are all that a family can have in it.
	names    []store.Listed
	attached store.Attachments
	found    map[string]bool
	// emptied remembers the answer for each family's prefix.
	emptied map[string]bool
}

// UsageOf finds what depends on a name of any kind, also on one that is gone.
func UsageOf(ctx context.Context, in *store.Store, name string) (*Usage, error) {
	return usageOf(ctx, in, name, false)
}

// UsageOfAttachment finds what depends on any name of an attachment. It does not read the source.
func UsageOfAttachment(ctx context.Context, in *store.Store, name string) (*Usage, error) {
	return usageOf(ctx, in, name, true)
}

func usageOf(ctx context.Context, in *store.Store, name string, attachment bool) (*Usage, error) {
	settings, err := in.Settings(ctx)
	if err != nil {
		return nil, err
	}
	names, err := in.ListNames(ctx)
	if err != nil {
		return nil, err
	}
	u := &Usage{subject: store.Attachment{Name: name}, names: names, attached: settings.Attached, found: map[string]bool{}, emptied: map[string]bool{}}
	if a, ok := settings.Attached.Named(name); ok && (attachment || !a.Family) {
		u.subject = a
	} else if i := slices.IndexFunc(names, func(listed store.Listed) bool { return listed.Text == name }); i >= 0 {
		u.subject.Kind = names[i].Kind
	}
	saved, err := in.ListDefinitions(ctx)
	if err != nil {
		return nil, err
	}
	direct := slices.DeleteFunc(slices.Clone(saved), func(r *store.Record) bool { return !slices.ContainsFunc(r.Mentions(), u.in) })
	users := DependentsOf(saved).closure(direct)
	for _, user := range users {
		u.found[user.Name] = true
	}
	u.Audiences, u.Formulas = append([]string{}, namesOf(users, store.Audience)...), namesOf(users, store.Formula)
	return u, nil
}

// InName reports whether a name is the subject's, or that of an audience or a formula which depends on it.
func (u *Usage) InName(name string) bool { return u.subject.Claims(name) || u.found[name] }

// InQuery reports whether a query depends on the subject. One that cannot be read depends on nothing.
func (u *Usage) InQuery(text string) bool {
	expr, err := query.Parse(text)
	return err == nil && u.in(expr)
}

// InMetric is InQuery for a metric.
func (u *Usage) InMetric(text string) bool {
	metric, _ := query.ParseMetric(text)
	return slices.ContainsFunc(query.Mentions(metric), u.in)
}

func (u *Usage) in(expr query.Expr) bool {
	uses := slices.ContainsFunc(query.Names(expr), u.InName)
	query.Walk(expr, func(e query.Expr) bool {
		switch e := e.(type) {
		case query.Family:
			uses = uses || u.empties(e.Prefix)
		case query.All:
			uses = uses || u.subject.Claims(store.All)
		}
		return !uses
	})
	return uses
}

// empties reports whether the subject is all that a family has.
func (u *Usage) empties(prefix string) bool {
	emptied, known := u.emptied[prefix]
	if !known {
		otherAttachment := func(a store.Attachment) bool { return a != u.subject && inFamily(a, prefix) }
		otherName := func(name store.Listed) bool {
			return !u.subject.Claims(name.Text) && inFamily(store.Attachment{Name: name.Text, Kind: name.Kind}, prefix)
		}
		emptied = inFamily(u.subject, prefix) && !slices.ContainsFunc(u.attached, otherAttachment) && !slices.ContainsFunc(u.names, otherName)
		u.emptied[prefix] = emptied
	}
	return emptied
}

// inFamily reports whether any name that an attachment claims can be in the family of a prefix.
func inFamily(a store.Attachment, prefix string) bool {
	switch {
	case a.Kind != store.Event && a.Kind != store.Tag:
		return false
	case a.Family:
		return a.Claims(prefix) || strings.HasPrefix(a.Name+":", prefix)
	}
	return a.Name != store.All && strings.HasPrefix(a.Name, prefix)
}
