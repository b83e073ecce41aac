package locale

import (
	"encoding/json"
	"fmt"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"

	"rollcall/internal/format"
)

// Catalog is the file of one language.
type Catalog struct {
	Conventions
	// Messages has the translations by their keys, under the first package that uses each.
	Messages map[string]map[string]Translation `json:"messages"`
}

// Translation has a format for each plural form that a message needs: zero, one, two, few, many or other.
// In the file, one that has only the form other is a plain string.
type Translation map[string]string

var pluralForms = []string{"zero", "one", "two", "few", "many", "other"}

// UnmarshalJSON reads either spelling.
func (t *Translation) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*map[string]string)(t))
	}
	var only string
	err := json.Unmarshal(data, &only)
	*t = Translation{"other": only}
	return err
}

// Language makes the catalog ready for use. A message whose translation is blank stays English.
func (c Catalog) Language(tag language.Tag) (*Language, error) {
	formats := catalog.NewBuilder()
	for zone, name := range c.Zones {
		if err := formats.SetString(tag, format.Key("zone", zone), format.Escape(name)); err != nil {
			return nil, fmt.Errorf("the zone %s: %w", zone, err)
		}
	}
	for _, group := range c.Messages {
		for key, translation := range group {
			if translation["other"] == "" {
				continue
			}
			if err := formats.Set(tag, key, translation.message()); err != nil {
				return nil, fmt.Errorf("the translation of %q: %w", key, err)
			}
		}
	}
	return &Language{Tag: tag, Conventions: c.Conventions, formats: formats}, nil
}

func (t Translation) message() catalog.Message {
	if len(t) == 1 {
		return catalog.String(t["other"])
	}
	var cases []any
	for _, form := range pluralForms {
		if text, ok := t[form]; ok {
			cases = append(cases, form, text)
		}
	}
	return plural.Selectf(1, "%d", cases...)
}
