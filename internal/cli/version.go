package cli

import (
	"cmp"
	"runtime/debug"

	"rollcall/service/message"
)

// version is what go build took from the repository: its tag, or else a pseudo-version, and its commit.
func version(info *debug.BuildInfo, known bool) message.Message {
	if !known {
		info = new(debug.BuildInfo)
	}
	commit, changed := message.Sense("commit", "unknown"), false
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = message.Text(setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			changed = true
		}
	}
	if changed {
		commit = message.Sense("commit", "%s with changes", commit)
	}
	return message.New("rollcall %s, commit %s", cmp.Or(info.Main.Version, "(devel)"), commit)
}
