// Package cli is Rollcall's command line: its commands and flags, where each
// gets its store, and how results, progress and errors look in a terminal.
package cli

import (
	"context"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
)

// commands is the command line but for the analyses, which analysisCommands adds.
// Each command's example tag, an example a line, is shown in its help.
type commands struct {
	Settings settings         `embed:"" group:"Settings"`
	Version  kong.VersionFlag `help:"Print the version and the commit."`

	Demo    demoCommand    `cmd:"" group:"Dashboard" help:"Open the dashboard on sample data that is not kept." example:"demo --users 1000000"`
	Serve   serveCommand   `cmd:"" group:"Dashboard" help:"Serve the dashboard and the API." example:"serve --redis redis://localhost:6379"`
	Starter starterCommand `cmd:"" group:"Dashboard" help:"Make a dashboard of the usual reports from what the store holds, and print its address." example:"starter\nstarter --share --base-url https://example.com/rollcall"`

	Import   importCommand   `cmd:"" group:"Getting data in" help:"Load events, tags or dimensions from a file." example:"import log.csv --dimension city\nimport orders.txt --event order --user-column 1 --time-column 3\nimport vip.txt --tag vip"`
	Feed     feedCommands    `cmd:"" group:"Getting data in" help:"Take the rows of a Kafka topic or a database's table as they arrive." example:"feed add events kafka://localhost:9092/events"`
	Fields   fieldsCommand   `cmd:"" group:"Getting data in" help:"List the fields that SDKs send and that are not kept." example:"fields"`
	SetAside asideCommands   `cmd:"" group:"Getting data in" help:"See the rows and messages that could not be taken." example:"set-aside"`
	Generate generateCommand `cmd:"" group:"Getting data in" help:"Write sample data to a store that has no events." example:"generate --users 1000000 --days 90"`

	Discover    discoverCommand    `cmd:"" group:"Attached keys" help:"Find the bitmaps that an application already writes, and propose names for them." example:"discover --source redis://localhost:6379\ndiscover --source redis://localhost:6379 --accept"`
	Attach      attachCommand      `cmd:"" group:"Attached keys" help:"Give a name to the keys of a pattern." example:"attach sign 'sign:<yyyy-MM-dd>' --archive\nattach city 'city:<value>'"`
	Attachments attachmentsCommand `cmd:"" group:"Attached keys" help:"List the attachments." example:"attachments"`
	Archive     archiveCommand     `cmd:"" group:"Attached keys" help:"Copy an attached event's days into the store, now and while serve runs." example:"archive sign"`
	Compare     compareCommand     `cmd:"" group:"Attached keys" help:"Check that Rollcall has every user of some keys, before you delete them." example:"compare sign\ncompare vip vip_users\ncompare sign --commands unlink --over 1MB"`
	Detach      detachCommand      `cmd:"" group:"Attached keys" help:"End an attachment, and leave its keys and its archive." example:"detach sign"`

	Configure configureCommand `cmd:"" blames-flags:"" group:"Stored data" help:"Set a name's description, lifetime, or what an event keeps." example:"configure signin --keep 90d --hourly\nconfigure order --amount revenue --property platform\nconfigure vip --description 'Paid this year'"`
	Tag       tagCommands      `cmd:"" group:"Stored data" help:"Change who has a tag." example:"tag add vip 42 43"`
	Delete    deleteCommand    `cmd:"" blames-flags:"" group:"Stored data" help:"Delete a name, or some days of an event." example:"delete coupon:618 --yes\ndelete signin --from 2026-12-01 --to 2026-12-07 --yes"`
	Erase     eraseCommand     `cmd:"" group:"Stored data" help:"Remove one user from everything that is stored." example:"erase 42 --yes"`

	Formula    formulaCommands    `cmd:"" group:"Analyses" help:"Save a metric under a name, for use in any other." example:"formula save arpu 'sum(order, revenue) / users(signin)'"`
	Annotation annotationCommands `cmd:"" group:"Analyses" help:"Mark releases and holidays on charts." example:"annotation add today '5.1 released'"`

	Audience audienceCommands `cmd:"" group:"Users" help:"Save a query under a name, for use in any other." example:"audience save active 'signin or read or order'"`
	Campaign campaignCommand  `cmd:"" blames-flags:"" group:"Users" help:"Divide an audience at random into a tag to send to and a tag to compare with." example:"campaign winback 'signin[last 90d] and not signin[last 30d]' --holdout 20%"`

	Channel      channelCommands      `cmd:"" group:"Delivery" help:"Manage the chat groups, webhooks and mailboxes that messages go to." example:"channel add ops --kind slack --url-stdin"`
	Send         sendCommand          `cmd:"" blames-flags:"" group:"Delivery" help:"Send a report, a dashboard or the ids of an audience now." example:"send --dashboard Morning --channel ops\nsend --report 'Daily users' --channel ops --preview\nsend --audience 'vip and not signin[last 7d]' --channel crm"`
	Subscription subscriptionCommands `cmd:"" group:"Delivery" help:"Send a report, a dashboard or the ids of an audience on a schedule." example:"subscription add --dashboard Morning --channel ops --at 09:00"`
	Alert        alertCommands        `cmd:"" group:"Delivery" help:"Watch a metric, Redis or a feed, and tell some channels." example:"alert add DAU --metric 'users(signin)' --below 1000 --channel ops"`
	Outbox       outboxCommands       `cmd:"" group:"Delivery" help:"See what has become of messages." example:"outbox"`

	Account accountCommands `cmd:"" group:"Access" help:"Manage who can log in." example:"account add ann --role editor"`
	Token   tokenCommands   `cmd:"" group:"Access" help:"Manage the tokens of the API." example:"token add shop --role recorder"`

	Check      checkCommand      `cmd:"" group:"Operating" help:"Compare the store's indexes with its data, and repair what can be derived." example:"check\ncheck --dry-run --format json"`
	Backup     backupCommand     `cmd:"" group:"Operating" help:"Write everything that Rollcall owns to one file, while writes go on." example:"backup rollcall.backup"`
	Restore    restoreCommand    `cmd:"" group:"Operating" help:"Load a backup into an empty store." example:"restore rollcall.backup --redis redis+cluster://db1:6379"`
	Upgrade    upgradeCommand    `cmd:"" group:"Operating" help:"Raise the store to the newest format. Stop older Rollcalls first, since they refuse it." example:"upgrade"`
	Completion completionCommand `cmd:"" group:"Operating" help:"Print the lines that set up Tab completion in bash, zsh or fish." example:"completion"`
}

// app is what a command runs with.
type app struct {
	settings       settings
	stdin          io.Reader
	stdout, stderr io.Writer
	// language is that of all that is written for people.
	language *locale.Language
	// jsonLog, if a server has one, takes what would be said on stderr.
	jsonLog *slog.Logger
	// command is the name of the one that runs, such as "account list".
	command string
	// blamable has the flags that an error may be reported under, as they were typed, by their names.
	blamable map[string]message.Flag
}

// Main runs a command line, given without the program's name, and returns the
// exit status: 0 when done, 2 for bad usage or bad input, 3 for a message that is left in the outbox,
// and 1 for anything else. After --help or --version it ends the process itself.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	// A signal, or a reader like head that leaves early, must not end the process
	// before it has released the private server. A second signal does.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, language: locale.English}
	return a.report(ctx, a.run(service.OnTimezoneFixed(ctx, a.noteZone), args))
}

func (a *app) run(ctx context.Context, args []string) error {
	dropEmptyVariables()
	language, err := chooseLanguage(args)
	if err != nil {
		return err
	}
	a.language = language
	var line commands
	parser, err := a.newParser(ctx, &line)
	if err != nil {
		return err
	}
	answerShell(parser)
	parsed, err := parser.Parse(withHelpAsFlag(args))
	if err != nil {
		return a.usageError(err)
	}
	a.settings = line.Settings
	a.command = parsed.Selected().Path()
	if err := a.checkFormat(); err != nil {
		return err
	}
	a.blamable = blamableFlags(parsed)
	return parsed.Run(a)
}

func (a *app) newParser(ctx context.Context, line *commands) (*kong.Kong, error) {
	return kong.New(line, append(analysisCommands(),
		kong.Name("rollcall"),
		kong.Description(message.Phrase("Exact user analytics on Redis bitmaps. To look around, run: rollcall demo")),
		kong.Writers(a.stdout, a.stderr),
		kong.Vars{"version": a.language.Say(version(debug.ReadBuildInfo()))},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, NoExpandSubcommands: true, WrapUpperBound: 110}),
		kong.Help(a.printHelp),
		kong.PostBuild(addExamples),
		kong.PostBuild(hideFileFlags),
		kong.BindFor(ctx),
	)...)
}
