package paths

// The pages that let people in and out.
const (
	Login    = "/login"
	Logout   = "/logout"
	Setup    = "/setup"
	Password = "/password"
	// LoginLink opens a one-time link, and ResumeForm takes the form that waited in the login page for a sign-on.
	LoginLink  = Login + "/link"
	ResumeForm = Login + "/resume"
	// SignOn leads to the identity provider, which leads back to SignOnCallback.
	SignOn         = Login + "/oidc"
	SignOnCallback = SignOn + "/callback"
)

// The list of people, and its forms. The person's name is a parameter.
const (
	People         = "/people"
	Person         = People + "/edit"
	PersonPassword = People + "/password"
	EndSessions    = People + "/logout"
	RemovePerson   = People + "/remove"
)

// The list of API tokens, and the form that removes one.
const (
	Tokens      = "/tokens"
	RemoveToken = Tokens + "/remove"
)

// Log is the page of the activity log.
const Log = "/log"
