package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/message"
	"rollcall/service/query"
)

// maxListBytes bounds the ids on standard input, which are held in memory.
const maxListBytes = 64_000_000

type tagCommands struct {
	Add    addTagCommand    `cmd:"" blames-flags:"" help:"Give a tag to users, making it if it is new." example:"tag add vip 42 43\ntag add coupon:618 42 --keep 7d"`
	Remove removeTagCommand `cmd:"" blames-flags:"" help:"Take a tag from users." example:"tag remove vip 42"`
	Copy   copyTagCommand   `cmd:"" help:"Give a tag to the users of an application's bitmap key." example:"tag copy vip vip_users\ntag copy level 'level:<name>'"`
	Save   saveTagCommand   `cmd:"" blames-flags:"" help:"Make a new tag of the users who match a query now." example:"tag save lapsed 'not signin[last 30d]' --keep 90d"`
}

type tagTarget struct {
	Name string   `arg:"" help:"The tag."`
	IDs  []string `arg:"" optional:"" name:"ids" sep:"none" help:"One id an argument. Without any, they come from standard input, with lines, commas or spaces between them."`
}

type addTagCommand struct {
	Target tagTarget `embed:""`
	Keep   string    `placeholder:"LIFETIME" help:"The lifetime of a new tag, such as 7d. Default: forever."`
}

func (c *addTagCommand) Run(ctx context.Context, a *app) error {
	return a.editTag(ctx, c.Target.IDs, service.TagList{Tag: c.Target.Name, Keep: c.Keep})
}

type removeTagCommand struct {
	Target tagTarget `embed:""`
}

func (c *removeTagCommand) Run(ctx context.Context, a *app) error {
	return a.editTag(ctx, c.Target.IDs, service.TagList{Tag: c.Target.Name, Remove: true})
}

func (a *app) editTag(ctx context.Context, ids []string, list service.TagList) (err error) {
	if len(ids) == 0 {
		if list.IDs, err = a.readIDs(); err != nil {
			return err
		}
	}
	return a.withStore(ctx, func(svc *service.Service) error {
		if list.Tag, err = svc.TypedName(ctx, list.Tag); err != nil {
			return err
		}
		for i, typed := range ids {
			id, err := svc.TypedID(ctx, typed)
			if err != nil && fault.From(err).Code.BadInput() {
				return fault.Invalid("ids", "id number %d: %w", i+1, err)
			} else if err != nil {
				return err
			}
			list.IDs = append(list.IDs, service.UserID(id))
		}
		result, err := svc.EditTag(ctx, list)
		if err != nil {
			return err
		}
		a.say(result.SentenceWords())
		return nil
	})
}

func (a *app) readIDs() ([]service.UserID, error) {
	if file, ok := a.stdin.(*os.File); ok && isTerminal(file) {
		return nil, fault.New(fault.InvalidInput, "there are no ids; give them after the tag's name, or pipe them in")
	}
	text, err := io.ReadAll(io.LimitReader(a.stdin, maxListBytes+1))
	if err != nil {
		return nil, message.Errorf("cannot read standard input: %w", err)
	}
	if len(text) > maxListBytes {
		return nil, fault.New(fault.TooLarge, "the list is larger than %s; load it with rollcall import --tag", humanize.Bytes(maxListBytes))
	}
	return importer.PastedIDs(string(text))
}

type saveTagCommand struct {
	Name    string        `arg:"" help:"The new tag."`
	Query   string        `arg:"" help:"Who gets it."`
	Keep    string        `placeholder:"LIFETIME" help:"The tag's lifetime, such as 30d. Default: forever."`
	Partial bool          `help:"Save them even if days of the query have expired or been lost."`
	Scope   service.Scope `embed:""`
}

func (c *saveTagCommand) Run(ctx context.Context, a *app) error {
	members := service.MembersRequest{Query: c.Query, Partial: c.Partial, Scope: c.Scope}
	return a.withStore(ctx, func(svc *service.Service) error {
		count, err := svc.TagMembers(ctx, c.Name, c.Keep, members)
		if err != nil {
			return pointAt(service.Params(&members), err)
		}
		a.say(message.New("Saved %s as %s.", message.Count(count, "user"), query.Quote(strings.TrimSpace(c.Name))))
		return nil
	})
}

type copyTagCommand struct {
	Name    string `arg:"" help:"The tag. With <name> in the pattern, each key gets the tag NAME:<name>."`
	Pattern string `arg:"" help:"A key of the source, or a pattern with <name>."`
}

func (c *copyTagCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		copied, err := svc.CopyTags(ctx, c.Name, c.Pattern)
		if err != nil {
			return err
		}
		return a.print(copied, copied.NoteMessages())
	})
}
