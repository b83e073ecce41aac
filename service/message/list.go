package message

import "slices"

// Join strings items together with a format for two of them, such as "%s, or %s".
func Join[Item ~string | Message](pair string, items []Item) Message {
	return join(items, func(a, b Message) Message { return New(pair, a, b) })
}

func join[Item ~string | Message](items []Item, both func(a, b Message) Message) Message {
	switch len(items) {
	case 0:
		return Message{}
	case 1:
		return New("%s", items[0])
	}
	// Each part keeps its own text, so joining one item at a time would take memory by the square.
	half := len(items) / 2
	return both(join(items[:half], both), join(items[half:], both))
}

// Paragraph is sentences one after another, without those that say nothing.
func Paragraph(sentences ...Message) Message {
	return join(slices.DeleteFunc(slices.Clone(sentences), Message.IsZero), func(a, b Message) Message { return Sense("sentences", "%s %s", a, b) })
}

// List names items one after another: "a, b, c".
func List[Item ~string | Message](items []Item) Message {
	return join(items, func(a, b Message) Message { return Sense("list", "%s, %s", a, b) })
}

// And lists items as a sentence does: "a, b and c".
func And[Item ~string | Message](items []Item) Message {
	if last := len(items) - 1; last > 0 {
		return Sense("list", "%s and %s", List(items[:last]), items[last])
	}
	return List(items)
}

// Or lists choices as a sentence does: "a, b or c".
func Or[Item ~string | Message](items []Item) Message {
	if last := len(items) - 1; last > 0 {
		return Sense("list", "%s or %s", List(items[:last]), items[last])
	}
	return List(items)
}
