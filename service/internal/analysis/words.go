package analysis

import (
	"rollcall/internal/wording"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/table"
)

// The words of this file are worked out from fields that JSON keeps, so a frozen result has them too.

var stateWords = message.Said{
	message.Sense("state", "complete"), message.Sense("state", "partial"),
	message.Sense("state", "missing"), message.Sense("state", "future"),
}

// Words is the state for a person to read. In English it is the state itself.
func (s State) Words() message.Message { return stateWords.Recall(string(s)) }

func (s State) cell() table.Cell { return table.Words(s.Words()) }

// Words is the kind for a person to read. In English it is the kind itself.
func (k Kind) Words() message.Message { return store.Kind(k).Words() }

func (k Kind) cell() table.Cell { return table.Words(k.Words()) }

var modeWords = message.Said{
	message.Sense("retention mode", "on-or-after"), message.Sense("retention mode", "within"), message.Sense("retention mode", "streak"),
}

func yesOrNo(yes bool) table.Cell {
	if yes {
		return table.Words(message.New("yes"))
	}
	return table.Words(message.New("no"))
}

func valueCell(value *string) table.Cell {
	if value == nil {
		return table.Words(wording.NoValue)
	}
	return table.Text(*value)
}

// NameWords is Name as a message.
func (r BreakdownRow) NameWords(value int) message.Message { return wording.Value(r.Values[value]) }

// NameWords is Name as a message.
func (g RetentionGroup) NameWords() message.Message { return wording.Value(g.Value) }

// NameWords is Name as a message.
func (s Series) NameWords() message.Message {
	if s.Name != s.Query {
		for _, name := range []message.Message{wording.Value(s.Value), s.queryAndValue()} {
			if name.String() == s.Name {
				return name
			}
		}
	}
	return message.Text(s.Name)
}

func (s Series) queryAndValue() message.Message {
	return message.Sense("query and value", "%s: %s", s.Query, wording.Value(s.Value))
}
