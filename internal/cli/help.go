package cli

import (
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"rollcall/internal/format"
	"rollcall/locale"
	"rollcall/service/message"
)

// printHelp leaves English to kong. Its printer has its own words and breaks lines only at spaces, so
// any other language gets the same layout from a helpPage.
func (a *app) printHelp(options kong.HelpOptions, line *kong.Context) error {
	if a.language == locale.English {
		return kong.DefaultHelpPrinter(options, line)
	}
	page := helpPage{language: a.language, width: min(screenWidth(line.Stdout), options.WrapUpperBound)}
	page.describe(chosenNode(line))
	_, err := io.WriteString(line.Stdout, page.text.String())
	return err
}

func screenWidth(out io.Writer) int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil {
		return columns
	}
	if file, ok := out.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	return 80
}

// helpPage is the help of one command, or of the program.
type helpPage struct {
	language *locale.Language
	width    int
	text     strings.Builder
}

// helpEntry is a command, an argument or a flag, under the title of its group.
type helpEntry struct {
	group message.Message
	// name is as it is typed, and so ASCII.
	name string
	help message.Message
}

func (p *helpPage) describe(node *kong.Node) {
	usage := strings.NewReplacer(
		"<command>", p.language.Say(message.Sense("usage", "<command>")), "[flags]", p.language.Say(message.Sense("usage", "[flags]")),
	).Replace(strings.TrimSpace(node.Summary()))
	p.text.WriteString(p.language.Say(message.New("Usage: %s", "rollcall "+usage)) + "\n")
	p.paragraph(tagWords(node.Help))
	if node.Parent != nil {
		p.paragraph(message.Sense("help", "Example:"))
		p.text.WriteString("\n    " + strings.Join(examplesOf(node), "\n    ") + "\n")
	}
	p.list(argumentEntries(node))
	p.list(commandEntries(node))
	p.list(flagEntries(node))
	if node.Parent == nil {
		p.paragraph(message.New(`Run "rollcall <command> --help" for more information on a command.`))
	}
}

func (p *helpPage) paragraph(words message.Message) {
	p.text.WriteString("\n" + strings.Join(wrap(p.language.Say(words), p.width), "\n") + "\n")
}

// list writes entries by their groups, in the order in which each group first comes.
func (p *helpPage) list(entries []helpEntry) {
	for len(entries) > 0 {
		title := entries[0].group
		p.paragraph(title)
		p.columns(slices.DeleteFunc(slices.Clone(entries), func(e helpEntry) bool { return !e.group.Equal(title) }))
		entries = slices.DeleteFunc(entries, func(e helpEntry) bool { return e.group.Equal(title) })
	}
}

// columns sets each help beside its name, or below one that is too long.
func (p *helpPage) columns(entries []helpEntry) {
	const indent, gap, longName = "  ", "    ", 30
	nameWidth := 0
	for _, entry := range entries {
		if len(entry.name) < longName {
			nameWidth = max(nameWidth, len(entry.name))
		}
	}
	margin := indent + strings.Repeat(" ", nameWidth) + gap
	for _, entry := range entries {
		p.text.WriteString(indent + entry.name)
		if len(entry.name) > nameWidth {
			p.text.WriteString("\n" + margin)
		} else {
			p.text.WriteString(margin[len(indent+entry.name):])
		}
		p.text.WriteString(strings.Join(wrap(p.language.Say(entry.help), p.width-len(margin)), "\n"+margin) + "\n")
	}
}

func argumentEntries(node *kong.Node) (entries []helpEntry) {
	for _, argument := range node.Positional {
		entries = append(entries, helpEntry{message.Sense("help", "Arguments:"), argument.Summary(), tagWords(argument.OrigHelp, argument.Default)})
	}
	return entries
}

func commandEntries(node *kong.Node) (entries []helpEntry) {
	for _, command := range node.Children {
		entries = append(entries, helpEntry{groupTitle(command.ClosestGroup(), message.Sense("help", "Commands:")), command.Path(), tagWords(command.Help)})
	}
	return entries
}

func flagEntries(node *kong.Node) (entries []helpEntry) {
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		entry := helpEntry{groupTitle(flag.Group, message.Sense("help", "Flags:")), flag.String(), tagWords(flag.OrigHelp, flag.Default)}
		switch {
		case flag.Name == "help":
			entry.help = message.New("Show context-sensitive help.")
		case flag.Tag.Negatable != "":
			entry.name = "--[no-]" + flag.Name
		}
		if flag.Group == nil && flag.Short == 0 { // in line with the long name of "-h, --help"
			entry.name = "    " + entry.name
		}
		for _, variable := range flag.Envs {
			entry.help = message.Sense("help and variable", "%s (%s)", entry.help, "$"+variable)
		}
		entries = append(entries, entry)
	}
	return entries
}

func groupTitle(group *kong.Group, ungrouped message.Message) message.Message {
	if group == nil {
		return ungrouped
	}
	return message.Sense("title in help", "%s:", tagWords(group.Title))
}

// tagWords is the message of a tag's text, as the catalogs list it: with a slot for kong's ${default}.
func tagWords(text string, byDefault ...string) message.Message {
	return message.Listed(strings.ReplaceAll(format.Escape(text), "${default}", "%s"), byDefault...)
}

// commandsUnder lists the commands below a node, at any depth.
func commandsUnder(node *kong.Node) (all []*kong.Node) {
	for _, command := range node.Children {
		all = append(append(all, command), commandsUnder(command)...)
	}
	return all
}

func addExamples(parser *kong.Kong) error {
	for _, command := range commandsUnder(parser.Model.Node) {
		command.Detail = "Example:\n\n\t" + strings.Join(examplesOf(command), "\n\t")
	}
	return nil
}

func examplesOf(command *kong.Node) (lines []string) {
	for example := range strings.SplitSeq(command.Tag.Get("example"), "\n") {
		lines = append(lines, "rollcall "+example)
	}
	return lines
}

// withHelpAsFlag turns the command help, or the lack of any command, into --help. Only --lang may come before it.
func withHelpAsFlag(args []string) []string {
	first := 0
	for _, n := langFlag(args); n > 0; _, n = langFlag(args[first:]) {
		first += n
	}
	if first < len(args) && args[first] != "help" {
		return args
	}
	return slices.Concat(args[:first], args[min(first+1, len(args)):], []string{"--help"})
}
