package cli

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"rollcall/service"
)

// runner is a command that reads its flags and arguments into its own fields.
type runner interface {
	Run(ctx context.Context, a *app) error
}

// analysisCommands adds a command for each analysis. Its flags are the fields of the request.
func analysisCommands() (options []kong.Option) {
	for _, analysis := range service.Analyses() {
		request := analysis.New()
		var command runner = &analysisCommand{Request: request}
		switch request.(type) { // these do more than print a result
		case *service.MembersRequest:
			command = new(membersCommand)
		case *service.MemoryRequest:
			command = new(memoryCommand)
		case *service.InventoryRequest:
			command = new(inventoryCommand)
		}
		group, before := placeInHelp(analysis)
		tags := fmt.Sprintf(`example:%q %s:%q %s:""`, strings.Join(analysis.Examples, "\n"), listedBefore, before, blamesFlags)
		options = append(options, kong.DynamicCommand(analysis.Name, analysis.Summary, group, command, tags))
	}
	return append(options, repeatedBehindPointer, kong.PostBuild(orderCommands))
}

// placeInHelp gives the group of an analysis's command, and the command of that group in front of which it is listed.
func placeInHelp(analysis service.Analysis) (group, before string) {
	switch analysis.New().(type) {
	case *service.CatalogRequest, *service.InventoryRequest:
		return "Stored data", "configure"
	case *service.MemoryRequest, *service.CalculatorRequest:
		return "Operating", "check"
	}
	if analysis.NamesUsers {
		return "Users", "audience"
	}
	return "Analyses", "formula"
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

// repeatedBehindPointer reads a repeated flag of a request that holds its list by a pointer, in order to be comparable.
// By itself kong would keep only the last value.
var repeatedBehindPointer = kong.TypeMapper(reflect.TypeFor[*[]string](), kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
	var value string
	if err := ctx.Scan.PopValueInto("string", &value); err != nil {
		return err
	}
	list := reflect.Indirect(target)
	list.Set(reflect.Append(list, reflect.ValueOf(value)))
	return nil
}))
