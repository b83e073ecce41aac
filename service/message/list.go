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

// And lists items as a sentence does: "a, b and c".
func And[Item ~string | Message](items []Item) Message {
	last := len(items) - 1
	if last < 1 {
		return Join("%s, %s", items)
	}
	return New("%s and %s", Join("%s, %s", items[:last]), items[last])
}

// Strings gives each message in English. It is never nil, so JSON shows no messages as [].
func Strings(messages []Message) []string {
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = m.english
	}
	return texts
}

// Recall gives for each text the message that it was made from. A text without
// one, because it has been through JSON or a caller has changed it, becomes a Text.
func Recall(texts []string, from ...Message) []Message {
	messages := make([]Message, len(texts))
	for i, text := range texts {
		messages[i] = Text(text)
		if at := slices.IndexFunc(from, messages[i].Equal); at >= 0 {
			messages[i] = from[at]
		}
	}
	return messages
}
