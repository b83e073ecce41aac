package act

import (
	"context"

	"rollcall/service/account"
	"rollcall/service/fault"
)

// The methods of account.Accounts that these acts call write the log line themselves, but check no role.

// AddPerson lets someone new log in. It needs [account.Administer].
func (a *Acts) AddPerson(ctx context.Context, by account.Actor, name string, role account.Role, password string) error {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return err
	}
	return a.accounts.AddPerson(ctx, by, name, role, password)
}

// AddPersonWithoutPassword adds someone whom only a trusted proxy or a login link lets in. It needs [account.Administer].
func (a *Acts) AddPersonWithoutPassword(ctx context.Context, by account.Actor, name string, role account.Role) error {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return err
	}
	return a.accounts.AddPersonWithoutPassword(ctx, by, name, role)
}

// SetRole gives someone else another role. It needs [account.Administer].
func (a *Acts) SetRole(ctx context.Context, by account.Actor, name string, role account.Role) error {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return err
	}
	return a.accounts.SetRole(ctx, by, name, role)
}

// SetPassword replaces someone else's password, which ends their sessions. It needs [account.Administer].
func (a *Acts) SetPassword(ctx context.Context, by account.Actor, name, password string) error {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return err
	}
	return a.accounts.SetPassword(ctx, by, name, password)
}

// ChangePassword replaces the actor's own password, which ends their sessions. Any person may, and no token.
// client says where the request came from, to limit guesses at the old password.
func (a *Acts) ChangePassword(ctx context.Context, by account.Actor, client, old, password string) error {
	if err := a.checkTeamChange(by, account.View); err != nil {
		return err
	}
	if by.Token {
		return fault.New(fault.Forbidden, "A token has no password.")
	}
	return a.accounts.ChangePassword(ctx, by, client, old, password)
}

// LinkToken returns the token of a one-time login link for a local account. It needs [account.Administer].
func (a *Acts) LinkToken(ctx context.Context, by account.Actor, name string) (string, error) {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return "", err
	}
	return a.accounts.LinkToken(ctx, by, name)
}

// EndSessions logs someone out everywhere. It needs [account.Administer].
func (a *Acts) EndSessions(ctx context.Context, by account.Actor, name string) error {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return err
	}
	return a.accounts.EndSessions(ctx, by, name)
}

// RemovePerson takes someone else's login away. It needs [account.Administer].
func (a *Acts) RemovePerson(ctx context.Context, by account.Actor, name string) error {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return err
	}
	return a.accounts.RemovePerson(ctx, by, name)
}

// AddToken makes an API token and returns its text, which cannot be had again. It needs [account.Administer].
func (a *Acts) AddToken(ctx context.Context, by account.Actor, name string, role account.Role) (string, error) {
	return a.AddTokenWith(ctx, by, name, role, account.Allowance{})
}

// AddTokenWith is AddToken with the allowance that a collector must have.
func (a *Acts) AddTokenWith(ctx context.Context, by account.Actor, name string, role account.Role, allowance account.Allowance) (string, error) {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return "", err
	}
	return a.accounts.AddTokenWith(ctx, by, name, role, allowance)
}

// RemoveToken ends an API token. It needs [account.Administer].
func (a *Acts) RemoveToken(ctx context.Context, by account.Actor, name string) error {
	if err := a.checkTeamChange(by, account.Administer); err != nil {
		return err
	}
	return a.accounts.RemoveToken(ctx, by, name)
}

// checkTeamChange refuses an actor who lacks the permission, and anyone where there are no accounts.
func (a *Acts) checkTeamChange(by account.Actor, needs account.Permission) error {
	if err := by.Need(needs); err != nil {
		return err
	}
	if a.accounts == nil {
		return fault.New(fault.Conflict, "this server has no logins, so it has no people or tokens")
	}
	return nil
}
