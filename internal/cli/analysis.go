package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"rollcall/service"
	"rollcall/service/fault"
)

// analysis is the command of any analysis. Its flags are the fields of the request R.
type analysis[R any] struct {
	Request R `embed:""`
}

func (c *analysis[R]) Run(ctx context.Context, a *app, line *kong.Context) error {
	request, err := asRequest(&c.Request)
	if err != nil {
		return err
	}
	return a.withStore(ctx, a.settings.config(), func(svc *service.Service) error {
		result, err := svc.Run(ctx, request)
		if err != nil {
			return nameFlag(line, c.locate(ctx, svc, request, err))
		}
		return a.print(result, result.Summary().Notes)
	})
}

func asRequest[R any](request *R) (service.Request, error) {
	if known, ok := any(request).(service.Request); ok {
		return known, nil
	}
	return nil, fmt.Errorf("%T is not the request of an analysis", request)
}

// nameFlag says which flag an error is about, where no caret shows it. The
// service words its errors for a form, which marks the field itself.
func nameFlag(line *kong.Context, err error) error {
	cause := fault.From(err)
	isFlag := slices.ContainsFunc(line.Flags(), func(flag *kong.Flag) bool { return flag.Name == cause.Field })
	switch {
	case !isFlag || cause.Position > 0 || strings.Contains(cause.Message, "--"+cause.Field):
		return err
	case strings.HasPrefix(cause.Message, cause.Field+" "):
		return fmt.Errorf("--%w", err)
	}
	return fmt.Errorf("--%s: %w", cause.Field, err)
}

// locate attaches to a mistake the query that its position counts in. The error
// names only the parameter, so the values of a repeated one are tried in turn.
func (c *analysis[R]) locate(ctx context.Context, svc *service.Service, request service.Request, err error) error {
	mistake := fault.From(err)
	params := service.Params(request)
	queries := params[mistake.Field]
	if mistake.Position == 0 || len(queries) == 0 {
		return err
	}
	for ; len(queries) > 1; queries = queries[1:] {
		one := maps.Clone(params)
		one.Set(mistake.Field, queries[0])
		alone, _ := asRequest(new(R))
		if service.Bind(alone, one) != nil {
			return err
		}
		if _, again := svc.Run(ctx, alone); again != nil && fault.From(again).Position == mistake.Position {
			break
		}
	}
	return &queryError{mistake: mistake, query: queries[0]}
}
