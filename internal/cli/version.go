package cli

import (
	"cmp"
	"runtime/debug"
)

// version is what go build took from the repository: its tag, or else a pseudo-version, and its commit.
func version(info *debug.BuildInfo, known bool) string {
	if !known {
		info = new(debug.BuildInfo)
	}
	commit, changed := "unknown", ""
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value
		case setting.Key == "vcs.modified" && setting.Value == "true":
			changed = " with changes"
		}
	}
	return "rollcall " + cmp.Or(info.Main.Version, "(devel)") + ", commit " + commit + changed
}
