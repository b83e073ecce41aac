package analysis

import "rollcall/service/message"

// SaidBy is the messages behind the sentences of a result, which its JSON does not have.
func SaidBy(result Result) message.Said { return result.Summary().said }

// Restore gives a result that was read from JSON the messages that SaidBy gave.
func Restore(result Result, said message.Said) {
	if decoded, ok := result.(interface{ restore(message.Said) }); ok {
		decoded.restore(said)
	}
}

func (o *Outcome) restore(said message.Said) { o.said = said }
