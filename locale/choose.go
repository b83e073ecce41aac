package locale

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/language"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// Param is the parameter of a URL that names a language.
const Param = "lang"

// Languages is those to choose from. The first is the default.
type Languages []*Language

//go:embed *.json
var catalogs embed.FS

// All is English and the language of each catalog. The catalogs are read at the first call.
var All = sync.OnceValue(func() Languages {
	all := Languages{English}
	files, _ := catalogs.ReadDir(".") // it is embedded
	for _, file := range files {
		read, err := load(file.Name())
		if err != nil {
			panic(fmt.Sprintf("the catalog %s: %v", file.Name(), err)) // the tests have read it
		}
		all = append(all, read)
	}
	return all
})

func load(name string) (*Language, error) {
	data, _ := catalogs.ReadFile(name)
	var catalog Catalog
	if err := json.Unmarshal(data, &catalog); err != nil {
		return nil, err
	}
	tag, err := language.Parse(strings.TrimSuffix(name, ".json"))
	if err != nil {
		return nil, err
	}
	return catalog.Language(tag)
}

// Named finds the language of a tag, however it is spelled: zh-CN, zh_cn and zh are the same.
func (all Languages) Named(name string) (*Language, error) {
	if tag, err := language.Parse(strings.TrimSpace(name)); err == nil {
		if found := all.closest(tag); found != nil {
			return found, nil
		}
	}
	return nil, fault.Invalid(Param, "%.40q is not a language of Rollcall; use %s", name, message.Or(all.Tags()))
}

// Preferred finds the language that suits an Accept-Language header best.
func (all Languages) Preferred(header string) *Language {
	tags, _, _ := language.ParseAcceptLanguage(header) // one that cannot be read prefers nothing
	for _, tag := range tags {
		if found := all.closest(tag); found != nil {
			return found
		}
	}
	return all[0]
}

// closest finds a language that is the tag's own, of whatever region or script, or nil.
func (all Languages) closest(wanted language.Tag) *Language {
	base, certainty := wanted.Base()
	var kin Languages
	var tags []language.Tag
	for _, l := range all {
		if own, _ := l.Tag.Base(); own == base && certainty == language.Exact {
			kin, tags = append(kin, l), append(tags, l.Tag)
		}
	}
	if len(kin) == 0 {
		return nil
	}
	_, i, _ := language.NewMatcher(tags).Match(wanted)
	return kin[i]
}

// Tags lists the languages as a URL or a flag names them.
func (all Languages) Tags() (tags []string) {
	for _, l := range all {
		tags = append(tags, l.Tag.String())
	}
	return tags
}

type languageKey struct{}

// With returns a context for work whose reader has a language.
func With(ctx context.Context, l *Language) context.Context {
	return context.WithValue(ctx, languageKey{}, l)
}

// Of is the reader's language. It is English if the context has none.
func Of(ctx context.Context) *Language {
	if l, ok := ctx.Value(languageKey{}).(*Language); ok {
		return l
	}
	return English
}
