package importer

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/plain"
)

// PastedIDs reads ids with lines, spaces or commas of either width between them.
// One in quotes may have these characters itself.
// Each is read as in a file: 42.0 is 42, and one that a spreadsheet has rounded is refused.
func PastedIDs(text string) ([]service.UserID, error) {
	var ids []service.UserID
	for text != "" {
		var word string
		if word, text = cutID(text); strings.TrimSpace(word) == "" {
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

// cutID takes the first id off a list. Quotes, as in a list copied from a CSV file or from SQL, count only in pairs on one line.
func cutID(list string) (id, rest string) {
	list = strings.TrimLeftFunc(list, func(r rune) bool { return partsIDs(r) || plain.IsPadding(r) })
	if quoted := quotedID.FindString(list); quoted != "" {
		rest = list[len(quoted):]
		if next, _ := utf8.DecodeRuneInString(rest); rest == "" || partsIDs(next) || plain.IsPadding(next) {
			return quoted[1 : len(quoted)-1], rest
		}
	}
	end := strings.IndexFunc(list, partsIDs)
	if end < 0 {
		end = len(list)
	}
	return trim(list[:end]), list[end:]
}

// quotedID ends at the first closing quote, and does not reach past the end of its line.
var quotedID = regexp.MustCompile(`^("[^"\n]*"|'[^'\n]*')`)
