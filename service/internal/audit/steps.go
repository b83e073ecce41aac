package audit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"rollcall/service/internal/attach"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/family"
	"rollcall/service/internal/keyscan"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/query"
)

// maxCopiedTags is the largest family that is advised to become tags. Of a larger one only the key at fault is.
const maxCopiedTags = 1000

// shell writes the rollcall commands that read the keys of one Redis.
type shell struct{ settings string }

// shellFor gives the commands the settings of this process, so that they reach the same store from anywhere.
func (a *adviser) shellFor(key keyscan.Key, where conn.Location) shell {
	config := a.service.settings
	// A URL with a password is taken from its variable, and the shell refuses to go on without that.
	url := func(of conn.Location, variable string) string {
		if of.URL == "" {
			return `"${` + variable + `:?}"`
		}
		return keyscan.ShellWords(of.URL)
	}
	settings := " --redis " + url(a.store, "ROLLCALL_REDIS")
	if dir := config.DataDir; dir != nil && *dir != "" {
		settings = " --data-dir " + keyscan.ShellWords(*dir)
	} else if dir != nil {
		settings = ""
	}
	if key.Family.Apart {
		settings += " --source ''"
	} else if a.service.SeparateSource() {
		settings += " --source " + url(where, "ROLLCALL_SOURCE")
	}
	for _, flag := range [][2]string{{"--prefix", config.Prefix}, {"--timezone", config.Timezone}} {
		if flag[1] != "" {
			settings += " " + flag[0] + "=" + keyscan.ShellWords(flag[1])
		}
	}
	return shell{settings}
}

// rollcall takes a command with its own flags, and its arguments, which may be anyone's text.
func (sh shell) rollcall(command string, args ...string) string {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return "rollcall " + command + sh.settings + " -- " + keyscan.ShellWords(args...)
	}
	verb, flags, _ := strings.Cut(command, " --")
	if flags != "" {
		flags = " --" + flags
	}
	return strings.TrimSpace("rollcall "+verb+" "+keyscan.ShellWords(args...)) + flags + sh.settings
}

// steps is the way to mend a finding about a bitmap that loses nobody. A store of text ids cannot take bitmaps in.
func (a *adviser) steps(f keyscan.Finding, where conn.Location) []RemedyStep {
	if a.settings.IDs == store.TextIDs {
		return []RemedyStep{}
	}
	sh := a.shellFor(*f.Key, where)
	copying, compared := a.copying(f, sh)
	if compared == nil {
		return copying
	}
	flags, freeing := "--commands unlink --over 1MB", message.New("Once your application no longer reads them, delete those over 1 MB from database %d.", where.DB)
	switch f.Kind {
	case keyscan.Leftover:
		flags, freeing = "--commands unlink", message.New("Once your application no longer reads them, delete them from database %d.", where.DB)
	case keyscan.NoExpiry:
		flags, freeing = "--commands expire", message.New("Let those in database %d live %d more days.", where.DB, keyscan.KeptDays)
	}
	return append(copying,
		a.step(message.New("Check that the counts agree. This lists the keys, and fails if Rollcall lacks any of their users."), sh.rollcall("compare", compared...)),
		a.step(
			message.Paragraph(freeing, message.New("This checks again, and leaves any key that has changed, has a user who is not in Rollcall, or whose day is not over.")),
			sh.rollcall("compare "+flags, compared...)+" | "+redisCLI(where),
		))
}

// copying returns the step that copies a finding's keys, and the arguments with which compare checks it, if it can.
func (a *adviser) copying(f keyscan.Finding, sh shell) (steps []RemedyStep, compared []string) {
	key, at := *f.Key, a.attachment(*f.Key)
	if a.attachedAs(key) == store.Event {
		attached := a.settings.Attached[at]
		if !a.forms[at].PerUser() {
			compared = []string{attached.Name}
		}
		return []RemedyStep{a.step(message.New("Copy the days of %s into Rollcall.", attached.Pattern), sh.rollcall("archive", attached.Name))}, compared
	}
	if form, ok := patternOf(key, key.Family.Pattern); ok && form.Kind() == store.Event && !key.Family.Apart && !f.Alone {
		if form.Segmented() || form.PerUser() {
			return []RemedyStep{a.step(
				message.New("Find out how these keys map to users. Attach them as this proposes, with --archive, and audit again."), sh.rollcall("discover"),
			)}, nil
		}
		name := a.nameFor(form)
		text := message.New("Copy the days of %s into Rollcall, as %s. Each offset is taken for a user id; if it is not one, add the mapping.", form, describeName(name, form))
		command := sh.rollcall("attach --archive", name, form.String())
		if key.Family.Lasting > 0 && !form.Family() {
			text = message.Paragraph(text, message.New("Like the keys, the copy is kept for good."))
			command += " && " + sh.rollcall("configure --keep forever", name)
		}
		return []RemedyStep{a.step(text, command)}, []string{name}
	}
	form, ok := tagPattern(f)
	if at >= 0 {
		attached, err := source.Parse(attach.AsTags(a.settings.Attached[at].Pattern))
		form, ok = attached, err == nil
	}
	if !ok {
		return []RemedyStep{}, nil
	}
	name := a.nameFor(form)
	text := message.New("Copy the users of %s into Rollcall, as %s.", form, describeName(name, form))
	if at >= 0 {
		text = message.Paragraph(text, message.New("Ask about the copy from then on, since %s reads the keys themselves.", query.Quote(a.settings.Attached[at].Name)))
	}
	return []RemedyStep{a.step(text, sh.rollcall("tag copy", name, form.String()))}, []string{name, form.String()}
}

// nameFor gives all the findings of one family the same name for its copy.
func (a *adviser) nameFor(form source.Pattern) string {
	if a.named[form.String()] == "" {
		a.named[form.String()] = a.names.Free(form, form.Family())
	}
	return a.named[form.String()]
}

// describeName words a copy, which is never a dimension.
func describeName(name string, form source.Pattern) message.Message {
	switch event := form.Kind() == store.Event; {
	case event && form.Family():
		return message.New("the events %s:<name>", name)
	case event:
		return message.New("the event %s", query.Quote(name))
	case form.Family():
		return message.New("the tags %s:<name>", name)
	default:
		return message.New("the tag %s", query.Quote(name))
	}
}

var (
	datePlaceholder = regexp.MustCompile(`<[^<>]*yy[^<>]*>`)
	// mappedPlaceholder is in the pattern of keys whose offsets are not ids.
	mappedPlaceholder = regexp.MustCompile(`<(segment|user)>`)
)

// tagPattern makes a tag of each key of a finding's family, if one part of their names tells them apart, and else of its key alone.
func tagPattern(f keyscan.Finding) (source.Pattern, bool) {
	if mappedPlaceholder.MatchString(f.Key.Family.Pattern) {
		return source.Pattern{}, false
	}
	text := datePlaceholder.ReplaceAllString(f.Key.Family.Pattern, "<name>")
	if strings.Count(text, "<name>") == 1 && !f.Alone && f.Key.Family.Keys <= maxCopiedTags {
		if form, ok := patternOf(*f.Key, text); ok && form.Kind() == store.Tag {
			return form, true
		}
	}
	return patternOf(*f.Key, source.Spell(f.Key.Key))
}

// patternOf reads a pattern that is to match a key. What a terminal would not show as it is, is spelt as bytes.
func patternOf(key keyscan.Key, text string) (source.Pattern, bool) {
	hidden := string(slices.DeleteFunc([]rune(text), unicode.IsPrint))
	form, err := source.Parse(family.Spell(text, hidden))
	if err != nil {
		return form, false
	}
	_, ok := form.Match(key.Key)
	return form, ok
}
