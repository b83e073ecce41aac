package cli

import (
	"context"

	"rollcall/locale"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/message"
	"rollcall/service/report"
)

// saveDemoAnnotations marks the last two releases of the sample data, and the day of its incident.
func saveDemoAnnotations(ctx context.Context, acts *act.Acts, language *locale.Language) error {
	for day, text := range map[string]message.Message{
		"today-30d": message.New("5.0 released"),
		"today-9d":  message.New("5.1 released"),
		"yesterday": message.New("Some users could not sign in"),
	} {
		typed := report.Annotating{Day: day, Text: language.Say(text)}
		if _, _, err := acts.Annotate(ctx, account.Actor{Name: demoAuthor, Role: account.Editor}, typed); err != nil {
			return err
		}
	}
	return nil
}
