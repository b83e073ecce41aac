package cli

// noteRestart tells of an attempt to replace the private server.
func (a *app) noteRestart(err error) {
	if err != nil {
		a.say("Note: the private Redis server died, and cannot be started again yet: " + err.Error())
		return
	}
	a.say("Note: the private Redis server died, and has been started again.")
}
