package api

import (
	"rollcall/service/account"
	"rollcall/service/message"
)

// RolesOf says which roles may use the route that has a method and a path under /api/v1.
// It says nothing if there is no such route.
func RolesOf(method, path string) message.Message {
	for _, route := range new(API).Routes() {
		if route.Method == method && route.Path == path {
			return route.roles()
		}
	}
	return message.Message{}
}

// roles says in a sentence which roles have the route's permission.
func (r Route) roles() message.Message {
	var roles []message.Message
	for _, role := range []account.Role{account.Recorder, account.Viewer, account.Editor, account.Admin} {
		if role.May(r.Needs) {
			roles = append(roles, role.Noun())
		}
	}
	return message.New("Needs the role %s.", message.Or(roles))
}
