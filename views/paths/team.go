package paths

// The pages that let people in and out.
const (
	Login    = "/login"
	Logout   = "/logout"
	Setup    = "/setup"
	Password = "/password"
)

// The list of people, and its forms. The person's name is a parameter.
const (
	People         = "/people"
	Person         = People + "/edit"
	PersonPassword = People + "/password"
	RemovePerson   = People + "/remove"
)

// The list of API tokens, and the form that removes one.
const (
	Tokens      = "/tokens"
	RemoveToken = Tokens + "/remove"
)

// Log is the page of the activity log.
const Log = "/log"
