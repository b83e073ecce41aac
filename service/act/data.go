package act

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Erase removes a user from all that is stored, and reports whether anything had the id.
// It needs [account.Administer].
func (a *Acts) Erase(ctx context.Context, by account.Actor, id string) (stored bool, err error) {
	if err := by.Need(account.Administer); err != nil {
		return false, err
	}
	if stored, err = a.service.EraseUser(ctx, id); err != nil {
		return false, err
	}
	return stored, a.logChange(ctx, by, account.Erased, account.UserWords(id))
}

// Delete deletes a name with all that it holds, and says in words what that was. It needs [account.Administer].
func (a *Acts) Delete(ctx context.Context, by account.Actor, name string) (what message.Message, err error) {
	if err := by.Need(account.Administer); err != nil {
		return message.Message{}, err
	}
	// Describing counts the name's users, so it holds no lock. Delete checks again, under the lock on audiences.
	if what, err = a.service.DescribeDeleteWords(ctx, name); err != nil {
		return message.Message{}, err
	}
	if err := a.service.Delete(ctx, name); err != nil {
		return message.Message{}, err
	}
	return what, a.logChange(ctx, by, account.Deleted, what)
}

// DeleteDays deletes some days of an event, and says in words which they were. It needs [account.Administer].
func (a *Acts) DeleteDays(ctx context.Context, by account.Actor, days service.DayRange) (what message.Message, err error) {
	if err := by.Need(account.Administer); err != nil {
		return message.Message{}, err
	}
	now, err := a.service.Now(ctx)
	if err != nil {
		return message.Message{}, err
	}
	// Describing and deleting must mean the same days by "yesterday", even if midnight passes between them.
	ctx = service.OnDay(ctx, period.DayOf(now))
	if what, err = a.service.DescribeDeleteDaysWords(ctx, days); err != nil {
		return message.Message{}, err
	}
	if err := a.service.DeleteDays(ctx, days); err != nil {
		return message.Message{}, err
	}
	return what, a.logChange(ctx, by, account.Deleted, what)
}

// Configure changes a name's settings. It needs [account.Edit]. A short lifetime deletes data, so
// setting one needs [account.Administer]. That is logged, as is a change of what an event keeps.
func (a *Acts) Configure(ctx context.Context, by account.Actor, name string, settings service.NameSettings) error {
	if err := by.Need(account.Edit); err != nil {
		return err
	}
	if settings.Keep != nil {
		if err := by.Need(account.Administer); err != nil {
			return fault.InField("keep", err)
		}
	}
	if err := a.service.Configure(ctx, name, settings); err != nil {
		return err
	}
	for _, change := range loggedSettings(name, settings) {
		if err := a.logChange(ctx, by, account.Changed, change); err != nil {
			return err
		}
	}
	return nil
}

func loggedSettings(name string, settings service.NameSettings) (changes []message.Message) {
	if settings.Keep != nil {
		changes = append(changes, message.New("the lifetime of %s to %s", name, service.KeepWords(*settings.Keep)))
	}
	if settings.Times != nil && *settings.Times {
		changes = append(changes, message.New("%s to count times", name))
	} else if settings.Times != nil {
		changes = append(changes, message.New("%s to stop counting times", name))
	}
	if settings.Dimension {
		changes = append(changes, message.New("the dimensions to include %s", name))
	}
	if names := settings.Amounts.All(); len(names) > 0 {
		changes = append(changes, message.New("the amounts of %s to include %s", name, message.List(names)))
	}
	if names := settings.Properties.All(); len(names) > 0 {
		changes = append(changes, message.New("the properties of %s to include %s", name, message.List(names)))
	}
	return changes
}
