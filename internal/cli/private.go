package cli

import "rollcall/service/message"

// noteRestart tells of an attempt to replace the private server.
func (a *app) noteRestart(err error) {
	if err != nil {
		a.note(message.New("the private Redis server died, and cannot be started again yet: %s", err))
		return
	}
	a.note(message.New("the private Redis server died, and has been started again."))
}
