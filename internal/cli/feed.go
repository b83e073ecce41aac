package cli

import (
	"context"
	"slices"
	"sync"

	"github.com/alecthomas/kong"

	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/intake"
	"rollcall/service/message"
)

type feedCommands struct {
	Add    addFeedCommand    `cmd:"" blames-flags:"" help:"Add a topic or a table, which serve then follows. The password is never shown again." example:"feed add events kafka://localhost:9092/events\nfeed add orders --url-stdin --event order --amount total=revenue --query 'SELECT * FROM orders' --cursor id"`
	List   listFeedsCommand  `cmd:"" help:"List the feeds, with their lag, rate and last error." example:"feed list"`
	Run    runFeedCommand    `cmd:"" help:"Follow one feed without a server, or catch up once." example:"feed run events --once"`
	Pause  pauseFeedCommand  `cmd:"" help:"Have servers stop reading a feed." example:"feed pause events"`
	Resume resumeFeedCommand `cmd:"" help:"Have servers go on from where a feed was paused." example:"feed resume events"`
	Edit   editFeedCommand   `cmd:"" blames-flags:"" help:"Change a feed, which keeps its position. Flags of import replace all the old ones." example:"feed edit events --url-stdin\nfeed edit events --amount revenue --property platform"`
	Remove removeFeedCommand `cmd:"" help:"Remove a feed with its position. What it has written stays." example:"feed remove events"`
}

// feedFlags is the flags that adding and editing a feed share.
type feedFlags struct {
	URLStdin bool             `name:"url-stdin" help:"Read the URL from a line of standard input, which keeps it out of the shell's history."`
	Table    intake.FeedTable `embed:""`
	Options  importer.Options `embed:""`
}

// fileFlags is those flags of import that mean nothing to a feed.
var fileFlags = []string{"encoding", "delimiter", "header", "sheet", "skip-bad-rows", "add", "overwrite"}

// hideFileFlags leaves them out of the help of the feed's commands. They are still read, so that an error can say why one is refused.
func hideFileFlags(parser *kong.Kong) error {
	for _, command := range commandsUnder(parser.Model.Node) {
		if command.Parent.Name != "feed" {
			continue
		}
		for _, flag := range command.Flags {
			flag.Hidden = slices.Contains(fileFlags, flag.Name) || command.Name == "edit" && flag.Name == "dry-run"
		}
	}
	return nil
}

func (f feedFlags) setup(ctx context.Context, a *app, url string) (setup intake.FeedSetup, err error) {
	setup = intake.FeedSetup{URL: url, FeedTable: f.Table}
	if setup.FeedColumns, err = intake.ColumnsOf(f.Options); err != nil || !f.URLStdin {
		return setup, err
	}
	err = a.readHidden(ctx, []hiddenLine{{"url-stdin", message.Sense("prompt", "URL: "), &setup.URL}})
	return setup, err
}

type addFeedCommand struct {
	Name  string    `arg:"" help:"What to call it."`
	URL   string    `arg:"" optional:"" name:"url" env:"ROLLCALL_FEED_URL" help:"kafka://HOST/TOPIC, mysql://HOST/DATABASE or postgres://HOST/DATABASE, with any USER:PASSWORD@ before the host."`
	Flags feedFlags `embed:""`
}

func (c *addFeedCommand) Run(ctx context.Context, a *app) error {
	if c.URL == "" && !c.Flags.URLStdin {
		return fault.New(fault.InvalidInput, "give the feed's name and then its URL, or use %s", message.Flag("url-stdin"))
	}
	dryRun := c.Flags.Options.DryRun
	c.Flags.Options.DryRun = false
	setup, err := c.Flags.setup(ctx, a, c.URL)
	if err != nil {
		return err
	}
	setup.Name = c.Name
	return a.withParts(ctx, func(p parts) error {
		if dryRun {
			preview, err := p.acts.PreviewFeed(ctx, account.CommandLine, setup)
			if err != nil {
				return err
			}
			return a.print(feedPreview{preview}, nil)
		}
		added, err := p.acts.AddFeed(ctx, account.CommandLine, setup)
		if err != nil {
			return err
		}
		if added.Warning != "" {
			a.note(added.MessageOf(added.Warning))
		}
		return a.printFeed(ctx, p, added.ID)
	})
}

type listFeedsCommand struct{}

func (listFeedsCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		feeds, err := p.intake.Feeds(ctx)
		if err != nil {
			return err
		}
		return a.print(feedList{feeds}, feedNotes(feeds...))
	})
}

// feedArg is the argument of the commands about one feed.
type feedArg struct {
	Feed string `arg:"" help:"The feed's name or id."`
}

func (c feedArg) withFeed(ctx context.Context, a *app, use func(parts, intake.FeedStatus) error) error {
	return a.withParts(ctx, func(p parts) error {
		feeds, err := p.intake.Feeds(ctx)
		if err != nil {
			return err
		}
		feed, err := find(message.Sense("noun", "feed"), c.Feed, feeds, func(f intake.FeedStatus) (string, string) { return f.ID, f.Name })
		if err != nil {
			return err
		}
		return use(p, feed)
	})
}

type runFeedCommand struct {
	feedArg
	Once bool `help:"Take the rows that are there now, and exit. It may run beside serve, and reads a paused feed too."`
}

func (c *runFeedCommand) Run(ctx context.Context, a *app) error {
	return c.withFeed(ctx, a, func(p parts, feed intake.FeedStatus) error {
		if c.Once {
			if err := p.intake.CatchUp(ctx, feed.ID); err != nil {
				return err
			}
			return a.printFeed(ctx, p, feed.ID)
		}
		if feed.Paused {
			return fault.New(fault.Conflict, "the feed %q is paused; resume it, or use %s", feed.Name, message.Flag("once"))
		}
		warn := func(_ string, err error) {
			if err != nil && ctx.Err() == nil {
				a.note(message.Of(err))
			}
		}
		var upkeep sync.WaitGroup
		defer upkeep.Wait()
		upkeep.Go(func() { p.service.Upkeep(ctx, warn) })
		upkeep.Go(func() { p.service.KeepMerging(ctx, warn) })
		p.intake.FollowFeeds(ctx, warn, feed.ID)
		return nil
	})
}

func (c feedArg) setPaused(ctx context.Context, a *app, paused bool) error {
	return c.withFeed(ctx, a, func(p parts, feed intake.FeedStatus) error {
		if _, err := p.acts.PauseFeed(ctx, account.CommandLine, feed.ID, paused); err != nil {
			return err
		}
		return a.printFeed(ctx, p, feed.ID)
	})
}

type pauseFeedCommand struct{ feedArg }

func (c *pauseFeedCommand) Run(ctx context.Context, a *app) error {
	return c.setPaused(ctx, a, true)
}

type resumeFeedCommand struct{ feedArg }

func (c *resumeFeedCommand) Run(ctx context.Context, a *app) error {
	return c.setPaused(ctx, a, false)
}

// editFeedCommand reads no variable: one left from adding another feed would have this one read that source.
type editFeedCommand struct {
	feedArg
	URL   string    `name:"url" placeholder:"URL" help:"Its new URL, with any new password."`
	Flags feedFlags `embed:""`
}

func (c *editFeedCommand) Run(ctx context.Context, a *app, line *kong.Context) error {
	if err := checkChanges(line); err != nil {
		return err
	}
	setup, err := c.Flags.setup(ctx, a, c.URL)
	if err != nil {
		return err
	}
	return c.withFeed(ctx, a, func(p parts, feed intake.FeedStatus) error {
		if _, err := p.acts.UpdateFeed(ctx, account.CommandLine, feed.ID, feed.Version, setup); err != nil {
			return err
		}
		return a.printFeed(ctx, p, feed.ID)
	})
}

type removeFeedCommand struct{ feedArg }

func (c *removeFeedCommand) Run(ctx context.Context, a *app) error {
	return c.withFeed(ctx, a, func(p parts, feed intake.FeedStatus) error {
		if _, err := p.acts.RemoveFeed(ctx, account.CommandLine, feed.ID); err != nil {
			return err
		}
		a.say(message.New("Removed the feed %q.", feed.Name))
		return nil
	})
}
