package account

import (
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
)

var actionWords = message.Said{
	message.Sense("log", "exported"), message.Sense("log", "shared"), message.Sense("log", "revoked"),
	message.Sense("log", "erased"), message.Sense("log", "deleted"), message.Sense("log", "changed"),
}

// Verb is the word for the action.
func (a Action) Verb() message.Message { return actionWords.Recall(string(a)) }

// OnPage is the format of an export whose ids are listed on a page.
const OnPage = "a page"

// Members words an export for the log: its format, and the question that it answered.
func Members(format string, request service.MembersRequest, outcome service.Outcome) string {
	return MembersWords(format, request, outcome).String()
}

// MembersWords is Members as a value.
func MembersWords(format string, request service.MembersRequest, outcome service.Outcome) message.Message {
	as := message.Text(format)
	if format == OnPage {
		as = message.Sense("format of an export", OnPage)
	}
	from, to := outcome.From.String(), outcome.To.String() // as messages they would double the size of the log's commonest line
	if request.Where != "" {
		return message.New("members as %s, %s to %s: %s, where %s", as, from, to, request.Query, request.Where)
	}
	return message.New("members as %s, %s to %s: %s", as, from, to, request.Query)
}

// Attached words a new attachment for the log.
func Attached(a service.Attachment) string { return AttachedWords(a).String() }

// AttachedWords is Attached as a value.
func AttachedWords(a service.Attachment) message.Message {
	keys := strings.Join(append([]string{a.Pattern}, a.MappingFlags()...), " ")
	if a.Replace {
		return message.New("attachments: attached %s as %s, discarding its stored days", keys, a.Name)
	}
	return message.New("attachments: attached %s as %s", keys, a.Name)
}

// Accepted words what was made of a discovery's proposals.
func Accepted(found *service.Discovery) string { return AcceptedWords(found).String() }

// AcceptedWords is Accepted as a value.
func AcceptedWords(found *service.Discovery) message.Message {
	var made []message.Message
	for _, p := range found.Proposals {
		if p.Attached {
			made = append(made, message.Sense("pattern and name", "%s as %s", p.Pattern, p.Name))
		}
	}
	if made == nil {
		return message.New("attachments: accepted the proposals, which attached nothing")
	}
	return message.New("attachments: accepted the proposals, which attached %s", message.List(made))
}

// Detached words the end of an attachment.
func Detached(name string) string { return DetachedWords(name).String() }

// DetachedWords is Detached as a value.
func DetachedWords(name string) message.Message { return message.New("attachments: detached %s", name) }

// User words an erased user for the log.
func User(id string) string { return UserWords(id).String() }

// UserWords is User as a value.
func UserWords(id string) message.Message { return message.New("the user %s", query.Quote(id)) }
