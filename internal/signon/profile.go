package signon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// profile is what a provider says of someone beside their subject.
type profile struct {
	names []string
	// groups is nil if the claim is missing, and empty if it lists none.
	groups []string
}

// claims is a JSON object of a provider's, whose members the configuration names.
type claims map[string]json.RawMessage

// readProfile takes from the ID token what it has, and the rest from the userinfo endpoint.
func (p *Provider) readProfile(ctx context.Context, known *discovery, tokens *oauth2.Token, token *oidc.IDToken) (profile, error) {
	var inToken, inUserinfo claims
	if err := token.Claims(&inToken); err != nil {
		return profile{}, err
	}
	said, err := inToken.profile(p.config.GroupsClaim)
	if err != nil || said.groups != nil && said.names != nil || known.UserInfoEndpoint() == "" {
		return said, err
	}
	info, err := known.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&inUserinfo)
	}
	if err != nil {
		return profile{}, fmt.Errorf("cannot read the userinfo: %.500s", strings.ReplaceAll(err.Error(), tokens.AccessToken, "***"))
	}
	if info.Subject != token.Subject {
		return profile{}, errors.New("the userinfo is of another subject than the ID token")
	}
	more, err := inUserinfo.profile(p.config.GroupsClaim)
	if said.names = append(said.names, more.names...); said.groups == nil {
		said.groups = more.groups
	}
	return said, err
}

func (c claims) profile(groupsClaim string) (said profile, err error) {
	for _, claim := range []string{"preferred_username", "email", "name"} {
		var name string
		if json.Unmarshal(c[claim], &name) == nil && name != "" {
			said.names = append(said.names, name)
		}
	}
	var only string
	switch groups := c.find(groupsClaim); {
	case groups == nil && c.find("_claim_names."+groupsClaim) != nil:
		// Entra ID does this for someone in very many groups, who must not be taken to be in none.
		return said, fmt.Errorf("the provider has sent a reference in place of the claim %q; have it send only the groups that are assigned to this application", groupsClaim)
	case groups == nil, json.Unmarshal(groups, &said.groups) == nil:
	case json.Unmarshal(groups, &only) == nil:
		said.groups = []string{only}
	default:
		return said, fmt.Errorf("the claim %q is neither text nor a list of texts", groupsClaim)
	}
	return said, nil
}

// find returns the claim of a name, which may be a URL, or else the one that its dots lead to, as in realm_access.roles.
func (c claims) find(name string) json.RawMessage {
	if value, found := c[name]; found {
		return value
	}
	var inner claims
	if first, rest, dotted := strings.Cut(name, "."); dotted && json.Unmarshal(c[first], &inner) == nil {
		return inner.find(rest)
	}
	return nil
}
