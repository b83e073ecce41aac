package ledger

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// Combination is the properties of one occurrence: each name and then its value, with a zero byte after both, in the
// order of the names. No name or value has a control character. The empty Combination has no properties.
type Combination string

const separator = "\x00"

// Combine pairs names with values, and leaves out those whose value is empty.
func Combine(names, values []string) Combination {
	order, size := make([]int, 0, 16), 0
	for i, value := range values {
		if value != "" {
			order, size = append(order, i), size+len(names[i])+len(value)+2
		}
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	var text strings.Builder
	text.Grow(size)
	for _, i := range order {
		for _, piece := range [...]string{names[i], separator, values[i], separator} {
			text.WriteString(piece)
		}
	}
	return Combination(text.String())
}

// All yields each property with its value.
func (c Combination) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := string(c); rest != ""; {
			var name, value string
			name, rest, _ = strings.Cut(rest, separator)
			if value, rest, _ = strings.Cut(rest, separator); !yield(name, value) {
				return
			}
		}
	}
}

// Value returns that of a property, or "".
func (c Combination) Value(property string) string {
	for name, value := range c.All() {
		if name == property {
			return value
		}
	}
	return ""
}

// only drops all other properties. It allocates nothing if there are none.
func (c Combination) only(properties []string) Combination {
	at := 0
	for name, value := range c.All() {
		size := len(name) + len(value) + 2
		if slices.Contains(properties, name) {
			at += size
		} else {
			c = c[:at] + c[at+size:]
		}
	}
	return c
}

// appendCombinations writes a sorted list. Each leaves out the beginning that it shares with the one before.
func appendCombinations(encoded []byte, sorted []Combination) []byte {
	encoded = binary.AppendUvarint(encoded, uint64(len(sorted)))
	var last Combination
	for _, c := range sorted {
		shared := 0
		for shared < min(len(c), len(last)) && c[shared] == last[shared] {
			shared++
		}
		encoded, last = appendText(binary.AppendUvarint(encoded, uint64(shared)), string(c[shared:])), c
	}
	return encoded
}

func (r *reader) combinations() []Combination {
	list := make([]Combination, r.count())
	var last Combination
	for i := range list {
		last = last[:r.count()] + Combination(r.bytes(r.count()))
		list[i] = last
	}
	return list
}

// EncodeCombinations gives the bytes of a sorted list.
func EncodeCombinations(sorted []Combination) []byte { return seal(appendCombinations(nil, sorted)) }

// DecodeCombinations is the reverse of EncodeCombinations.
func DecodeCombinations(encoded []byte) ([]Combination, error) {
	body, _, err := unseal(encoded)
	if err != nil {
		return nil, err
	}
	return body.combinations(), nil
}

// appendNames adds the names of the properties that a list lacks.
func (c Combination) appendNames(names []string) []string {
	for name := range c.All() {
		if !slices.Contains(names, name) {
			names = append(slices.Clip(names), name)
		}
	}
	return names
}
