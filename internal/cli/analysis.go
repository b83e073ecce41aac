package cli

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"rollcall/service"
	"rollcall/service/fault"
)

// runner is a command that reads its flags and arguments into its own fields.
type runner interface {
	Run(ctx context.Context, a *app) error
}

// analysisCommands adds a command for each analysis. Its flags are the fields of the request.
func analysisCommands() (options []kong.Option) {
	for _, analysis := range service.Analyses() {
		group, before := "Analyses", "audience"
		if analysis.NamesUsers {
			group = "Users"
		}
		var command runner = &analysisCommand{Request: analysis.New()}
		switch analysis.New().(type) { // these do more than print a result
		case *service.MembersRequest:
			command = new(membersCommand)
		case *service.UserRequest:
			command = new(userCommand)
		case *service.MemoryRequest:
			command = new(memoryCommand)
		case *service.InventoryRequest:
			command, group, before = new(inventoryCommand), "Data", "configure"
		}
		examples := fmt.Sprintf("example:%q", strings.Join(analysis.Examples, "\n"))
		options = append(options, kong.DynamicCommand(analysis.Name, analysis.Summary, group, command, examples, blamesFlags+`:""`), listBefore(analysis.Name, before))
	}
	return options
}

// listBefore moves a dynamic command, which kong lists after all others, in front of another command.
func listBefore(name, other string) kong.Option {
	return kong.PostBuild(func(parser *kong.Kong) error {
		commands := parser.Model.Children
		find := func(name string) int {
			return slices.IndexFunc(commands, func(command *kong.Node) bool { return command.Name == name })
		}
		from, to := find(name), find(other)
		moved := commands[from]
		parser.Model.Children = slices.Insert(slices.Delete(commands, from, from+1), to, moved)
		return nil
	})
}

type analysisCommand struct {
	Request service.Request `embed:""`
}

func (c *analysisCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, a.settings.config(), func(svc *service.Service) error {
		result, err := svc.Run(service.WithoutWho(ctx), c.Request)
		if err != nil {
			return pointAt(service.Params(c.Request), err)
		}
		return a.print(result, result.Summary().NoteMessages())
	})
}

// pointAt attaches to a mistake the query that its position counts in.
func pointAt(params url.Values, err error) error {
	mistake := fault.From(err)
	// An Index does not count blank values.
	queries := slices.DeleteFunc(slices.Clone(params[mistake.Field]), func(query string) bool { return strings.TrimSpace(query) == "" })
	if mistake.Position == 0 || mistake.Index >= len(queries) {
		return err
	}
	return &queryError{mistake: mistake, query: queries[mistake.Index]}
}
