package message

import "slices"

// Join strings items together with a format for two of them, such as "%s, or %s".
func Join[Item ~string | Message](pair string, items []Item) Message {
	switch len(items) {
	case 0:
		return Message{}
	case 1:
		return New("%s", items[0])
	}
	// Each part keeps its own text, so joining one item at a time would take memory by the square.
	half := len(items) / 2
	return New(pair, Join(pair, items[:half]), Join(pair, items[half:]))
}

// Paragraph is sentences one after another, without those that say nothing.
func Paragraph(sentences ...Message) Message {
	return Join("%s %s", slices.DeleteFunc(slices.Clone(sentences), Message.IsZero))
}

// And lists items as a sentence does: "a, b and c".
func And[Item ~string | Message](items []Item) Message {
	last := len(items) - 1
	if last < 1 {
		return Join("%s, %s", items)
	}
	return New("%s and %s", Join("%s, %s", items[:last]), items[last])
}
