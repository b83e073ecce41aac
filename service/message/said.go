package message

// Said keeps the messages that the string fields of a result were filled from,
// so that the result can give each back as a value. Such a field has the tag said:"", and
// its struct, or one around that, is a [Recaller]. By these a result is sent in another language.
type Said []Message

// Recaller is a result that gives back the message behind one of its sentences.
type Recaller interface {
	MessageOf(text string) Message
}

// Add keeps a message, and returns its English for the field.
func (s *Said) Add(m Message) string {
	*s = append(*s, m)
	return m.english
}

// Recall gives the message that a text was made from, or that a code such as "partial" is the English of.
// A text without one, because it has been through JSON or a caller has changed it, becomes a Text.
func (s Said) Recall(text string) Message {
	for _, m := range s {
		if m.english == text {
			return m
		}
	}
	return Text(text)
}

// RecallAll is Recall for each of some texts.
func (s Said) RecallAll(texts []string) []Message {
	messages := make([]Message, len(texts))
	for i, text := range texts {
		messages[i] = s.Recall(text)
	}
	return messages
}

// IsText reports whether the message reads the same in every language.
func (m Message) IsText() bool { return m.format == "" }

// Texts is Text for each of some texts.
func Texts(texts []string) []Message { return Said{}.RecallAll(texts) }

// Strings gives each message in English. It is nil for none.
func Strings(messages []Message) (texts []string) {
	for _, m := range messages {
		texts = append(texts, m.english)
	}
	return texts
}
