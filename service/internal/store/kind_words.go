package store

import "rollcall/service/message"

var kindWords = map[Kind]struct{ bare, withArticle message.Message }{
	Event:     {message.Sense("kind", "event"), message.Sense("kind", "an event")},
	Tag:       {message.Sense("kind", "tag"), message.Sense("kind", "a tag")},
	Dimension: {message.Sense("kind", "dimension"), message.Sense("kind", "a dimension")},
	Audience:  {message.Sense("kind", "audience"), message.Sense("kind", "an audience")},
	Formula:   {message.Sense("kind", "formula"), message.Sense("kind", "a formula")},
}

// Words is the kind within a sentence.
func (k Kind) Words() message.Message {
	if words, known := kindWords[k]; known {
		return words.bare
	}
	return message.Text(string(k))
}

// WithArticle is "an event", "a tag" and so on.
func (k Kind) WithArticle() message.Message {
	if words, known := kindWords[k]; known {
		return words.withArticle
	}
	return k.Words()
}
