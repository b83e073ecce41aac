package account

import (
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// Role says what a person or a token may do.
type Role string

// The roles.
const (
	Collector Role = "collector" // for tokens only, and those that a web page shows to anyone
	Recorder  Role = "recorder"  // for tokens only
	Viewer    Role = "viewer"
	Editor    Role = "editor"
	Admin     Role = "admin"
)

var roleWords = message.Said{
	message.Sense("role", "collector"), message.Sense("role", "recorder"),
	message.Sense("role", "viewer"), message.Sense("role", "editor"), message.Sense("role", "admin"),
}

// Noun is the word for the role.
func (r Role) Noun() message.Message { return roleWords.Recall(string(r)) }

// Permission is what an action needs. Its text completes "may not".
type Permission string

// The permissions.
const (
	Public     Permission = "come without a login" // which everyone may
	Enter      Permission = "log in"
	Collect    Permission = "send the messages of an SDK"
	Record     Permission = "record events or ask about one user"
	View       Permission = "see totals"
	Edit       Permission = "see ids, import, save or share"
	Administer Permission = "manage people, tokens and attachments, delete or erase"
)

var permissionWords = message.Said{
	message.Sense("may not", string(Enter)),
	message.Sense("may not", string(Collect)),
	message.Sense("may not", string(Record)),
	message.Sense("may not", string(View)),
	message.Sense("may not", string(Edit)),
	message.Sense("may not", string(Administer)),
}

var permissions = map[Role][]Permission{
	Collector: {Collect},
	Recorder:  {Enter, Collect, Record},
	Viewer:    {Enter, View},
	Editor:    {Enter, Collect, Record, View, Edit},
	Admin:     {Enter, Collect, Record, View, Edit, Administer},
}

// May reports whether the role has a permission.
func (r Role) May(p Permission) bool { return p == Public || slices.Contains(permissions[r], p) }

// check takes a role in any letter case.
func (r Role) check(person bool) (Role, error) {
	role := Role(strings.ToLower(strings.TrimSpace(string(r))))
	switch {
	case person && (role == Collector || role == Recorder || permissions[role] == nil):
		return "", fault.Invalid("role", "a person's role is viewer, editor or admin, not %.40q", r)
	case permissions[role] == nil:
		return "", fault.Invalid("role", "a token's role is collector, recorder, viewer, editor or admin, not %.40q", r)
	}
	return role, nil
}

// Actor is who is asking: a person or a token. The zero Actor is nobody, and may do nothing.
type Actor struct {
	Name  string
	Role  Role
	Token bool
}

// CommandLine is whoever runs a command, and so has the store's URL.
var CommandLine = Actor{Name: "the command line", Role: Admin}

const tokenPrefix = "token "

// Is reports whether the actor is that person.
func (a Actor) Is(p Person) bool { return !a.Token && personID(a.Name) == personID(p.Name) }

// String names the actor in the log and as an author.
func (a Actor) String() string {
	if a.Token {
		return tokenPrefix + a.Name
	}
	return a.Name
}

// Who words a name that [Actor.String] gave, such as an author's. No person can be named as a token or the command line is.
func Who(name string) message.Message {
	if token, ok := strings.CutPrefix(name, tokenPrefix); ok {
		return message.Sense("actor", tokenPrefix+"%s", token)
	}
	if name == CommandLine.Name {
		return message.Sense("actor", "the command line")
	}
	return message.Text(name)
}

// Need refuses an actor who lacks a permission.
func (a Actor) Need(p Permission) error {
	switch {
	case a.Role.May(p):
		return nil
	case a.Role == "":
		return fault.New(fault.Unauthorized, "log in, or send an API token as Authorization: Bearer TOKEN")
	}
	return fault.New(fault.Forbidden, "the role %s may not %s; an admin can give you another", a.Role.Noun(), permissionWords.Recall(string(p)))
}
