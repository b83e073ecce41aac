package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"rollcall/service"
	"rollcall/service/message"
)

// runner is a command that reads its flags and arguments into its own fields.
type runner interface {
	Run(ctx context.Context, a *app) error
}

// analysisCommands adds a command for each analysis. Its flags are the fields of the request.
func analysisCommands() (options []kong.Option) {
	for _, analysis := range service.Analyses() {
		group, before := message.Phrase("Analyses"), "audience"
		if analysis.NamesUsers {
			group = "Users"
		}
		request := analysis.New()
		var command runner = &analysisCommand{Request: request}
		switch request.(type) { // these do more than print a result
		case *service.MembersRequest:
			command = new(membersCommand)
		case *service.MemoryRequest:
			command = new(memoryCommand)
		case *service.InventoryRequest:
			command, group, before = new(inventoryCommand), "Data", "configure"
		}
		tags := fmt.Sprintf(`example:%q %s:%q %s:""`, strings.Join(analysis.Examples, "\n"), listedBefore, before, blamesFlags)
		options = append(options, kong.DynamicCommand(analysis.Name, analysis.Summary, group, command, tags))
	}
	return append(options, repeatedBehindPointer, kong.PostBuild(orderCommands))
}

// listedBefore is the tag of an analysis's command. It names the command in front of which the help lists it.
const listedBefore = "listed-before"

// orderCommands moves the analyses, which kong lists after all other commands, to where their tags say.
func orderCommands(parser *kong.Kong) error {
	before := map[string][]*kong.Node{}
	for _, command := range parser.Model.Children {
		next := command.Tag.Get(listedBefore)
		before[next] = append(before[next], command)
	}
	var ordered []*kong.Node
	for _, untagged := range before[""] {
		ordered = append(append(ordered, before[untagged.Name]...), untagged)
	}
	parser.Model.Children = ordered
	return nil
}

type analysisCommand struct {
	Request service.Request `embed:""`
}

func (c *analysisCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		result, err := svc.Run(service.WithoutWho(ctx), c.Request)
		if err != nil {
			return pointAt(service.Params(c.Request), err)
		}
		return a.printAnswer(c.Request, result, result.Summary().NoteMessages())
	})
}
