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

// analysis is the command of any analysis. Its flags are the fields of the request R.
type analysis[R any] struct {
	Request R `embed:""`
}

func (c *analysis[R]) Run(ctx context.Context, a *app, line *kong.Context) error {
	request, ok := any(&c.Request).(service.Request)
	if !ok {
		return fmt.Errorf("%T is not the request of an analysis", c.Request)
	}
	return a.withStore(ctx, a.settings.config(), func(svc *service.Service) error {
		result, err := svc.Run(ctx, request)
		if err != nil {
			return nameFlag(line, pointAt(service.Params(request), err))
		}
		return a.print(result, result.Summary().Notes)
	})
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
