package message

import "slices"

// Join strings items together with a format for two of them, such as "%s, or %s".
func Join[Item ~string | Message](pair string, items []Item) Message {
	var joined Message
	for i, item := range items {
		if i == 0 {
			joined = New("%s", item)
		} else {
			joined = New(pair, joined, item)
		}
	}
	return joined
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
