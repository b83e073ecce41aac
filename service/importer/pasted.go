package importer

import (
	"strings"
	"unicode"

	"rollcall/service"
	"rollcall/service/fault"
)

// PastedIDs reads ids with lines, spaces or commas of either width between them.
// Each is read as in a file: 42.0 is 42, and one that a spreadsheet has rounded is refused.
func PastedIDs(text string) ([]service.UserID, error) {
	var ids []service.UserID
	for word := range strings.FieldsFuncSeq(text, partsIDs) {
		if word = unquote(trim(word)); word == "" {
			continue
		}
		id, err := readID(word)
		if err != nil {
			return nil, fault.Invalid("ids", "id number %d: %w", len(ids)+1, err)
		}
		ids = append(ids, service.UserID(id))
	}
	return ids, nil
}

func partsIDs(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",，、;；", r) }

// unquote is for lists copied from a CSV file or from SQL.
func unquote(word string) string {
	if last := len(word) - 1; last > 0 && word[0] == word[last] && (word[0] == '"' || word[0] == '\'') {
		return word[1:last]
	}
	return word
}
