package signon

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"rollcall/service/account"
	"rollcall/service/message"
)

// Grant gives a role to the members of a group.
type Grant struct {
	Group string
	Role  account.Role
}

// ranked lists the roles of people, the highest first.
var ranked = []account.Role{account.Admin, account.Editor, account.Viewer}

// ParseGrant reads GROUP=ROLE. The group may have = in it, as an LDAP name does.
func ParseGrant(text string) (Grant, error) {
	if i := strings.LastIndex(text, "="); i >= 0 {
		grant := Grant{strings.TrimSpace(text[:i]), account.Role(strings.ToLower(strings.TrimSpace(text[i+1:])))}
		if grant.Group != "" && slices.Contains(ranked, grant.Role) {
			return grant, nil
		}
	}
	return Grant{}, message.Errorf("%q is not GROUP=ROLE with the role viewer, editor or admin", text)
}

// Grants is a digest of the rules by which groups give roles, whatever their order.
func (p *Provider) Grants() string {
	rules := make([]string, len(p.config.Grants))
	for i, grant := range p.config.Grants {
		rules[i] = grant.Group + "=" + string(grant.Role)
	}
	slices.Sort(rules)
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q%q", p.config.GroupsClaim, rules)))
}

// roleOf is the highest role that any of the groups is granted, or "".
func roleOf(grants []Grant, groups []string) account.Role {
	for _, role := range ranked {
		if slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(grants, Grant{group, role}) }) {
			return role
		}
	}
	return ""
}
