package account

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// What a collector may use unless its token says otherwise.
const (
	DefaultNewIDs = 100_000
	DefaultRate   = 1_000
)

const (
	maxAllowed = 1_000
	maxNewIDs  = 1_000_000_000
	maxRate    = 1_000_000
)

// Allowance is what a collector's token may write. Anyone who reads the page that has the token can write as much.
type Allowance struct {
	// Names are the events and dimensions.
	Names []string `json:"names"`
	// NewIDs is how many ids it may bring into the store in a day.
	NewIDs int `json:"new_ids"`
	// Rate is how many messages a second each server takes with it.
	Rate int `json:"rate"`
}

// typedName matches a name in quotes, or else up to the next comma or line.
var typedName = regexp.MustCompile(`\s*"([^"\n]+)"|([^,，、\n]+)`)

// ParseAllowance reads one as it is typed into a form, with commas or lines between the names. A blank number is its default.
func ParseAllowance(names, newIDs, rate string) (a Allowance, err error) {
	for _, found := range typedName.FindAllStringSubmatch(names, -1) {
		a.Names = append(a.Names, cmp.Or(found[1], found[2]))
	}
	if a.NewIDs, err = input.Whole("new-ids", newIDs, DefaultNewIDs, 1, maxNewIDs); err != nil {
		return a, err
	}
	a.Rate, err = input.Whole("rate", rate, DefaultRate, 1, maxRate)
	return a, err
}

// Allows reports whether the name is one of Names, which are sorted in a token's allowance.
func (a *Allowance) Allows(name string) bool {
	_, found := slices.BinarySearch(a.Names, name)
	return found
}

// RoleWords is the token's role, with what it may write if that is limited.
func (t Token) RoleWords() message.Message {
	if t.Allowance == nil {
		return t.Role.Noun()
	}
	return message.New("collector of %s", t.Allowance.Words())
}

// Words lists the names and the limits.
func (a *Allowance) Words() message.Message {
	return message.New("%s; %s new ids a day, %s messages a second", message.List(a.Names), humanize.Comma(int64(a.NewIDs)), humanize.Comma(int64(a.Rate)))
}

// AddTokenWith is AddToken with an allowance, which a collector must have and no other role may. A number that is 0 gets its default.
func (a *Accounts) AddTokenWith(ctx context.Context, by Actor, name string, role Role, allowance Allowance) (string, error) {
	name, err := checkTokenName(name)
	if err != nil {
		return "", err
	}
	if role, err = role.check(false); err != nil {
		return "", err
	}
	if allowance.Names = input.NonBlank(allowance.Names); role != Collector {
		if len(allowance.Names) > 0 || allowance.NewIDs != 0 || allowance.Rate != 0 {
			return "", fault.Invalid("allow", "only a collector's token is limited to some names, new ids and a rate")
		}
		return a.addToken(ctx, by, Token{Name: name, Role: role}, message.New("tokens: added %s as %s", name, role.Noun()))
	}
	if err := allowance.settle(); err != nil {
		return "", err
	}
	// An older Rollcall knows neither the role nor the key that counts its new ids.
	if _, err := a.home.Store.Raise(ctx); err != nil {
		return "", err
	}
	return a.addToken(ctx, by, Token{Name: name, Role: role, Allowance: &allowance},
		message.New("tokens: added %s as a collector of %s", name, message.List(allowance.Names)))
}

// settle checks the allowance, sorts its names and fills in the defaults.
func (a *Allowance) settle() error {
	for i := range a.Names {
		a.Names[i] = strings.TrimSpace(a.Names[i])
		if err := input.CheckName(store.Event, a.Names[i]); err != nil {
			return fault.Invalid("allow", "%w", err)
		}
	}
	slices.Sort(a.Names)
	a.Names, a.NewIDs, a.Rate = slices.Compact(a.Names), cmp.Or(a.NewIDs, DefaultNewIDs), cmp.Or(a.Rate, DefaultRate)
	switch {
	case len(a.Names) == 0 || len(a.Names) > maxAllowed:
		return fault.Invalid("allow", "a collector needs %s, with from 1 to %d names", message.Field("allow"), maxAllowed)
	case a.NewIDs < 0 || a.NewIDs > maxNewIDs:
		return fault.Invalid("new-ids", "a collector may bring from 1 to %d new ids a day, not %d", maxNewIDs, a.NewIDs)
	case a.Rate < 0 || a.Rate > maxRate:
		return fault.Invalid("rate", "a collector may send from 1 to %d messages a second, not %d", maxRate, a.Rate)
	}
	return nil
}
