package cli

import (
	"cmp"
	"net/netip"
	"regexp"
	"strings"

	"rollcall/handlers/team"
	"rollcall/internal/signon"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// signOnFlags says how people log in to serve.
type signOnFlags struct {
	Issuer       string    `name:"oidc-issuer" env:"ROLLCALL_OIDC_ISSUER" placeholder:"URL" help:"Let people sign on through this OpenID Connect provider."`
	ClientID     string    `name:"oidc-client-id" env:"ROLLCALL_OIDC_CLIENT_ID" placeholder:"ID" help:"Rollcall's client id at the provider."`
	ClientSecret string    `name:"oidc-client-secret" env:"ROLLCALL_OIDC_CLIENT_SECRET" placeholder:"SECRET" help:"Its secret. Prefer the variable, since other processes can see a flag."`
	Roles        []string  `name:"oidc-role" env:"ROLLCALL_OIDC_ROLE" sep:"none" placeholder:"GROUP=ROLE" help:"Give a role to a group. Repeat it for more, or put one on each line; the highest role wins."`
	GroupsClaim  string    `name:"oidc-groups-claim" env:"ROLLCALL_OIDC_GROUPS_CLAIM" placeholder:"NAME" help:"The claim that lists the groups, such as roles or realm_access.roles. Default: groups."`
	Scopes       string    `name:"oidc-scopes" env:"ROLLCALL_OIDC_SCOPES" placeholder:"LIST" help:"The scopes to ask for beside openid. Default: profile, email, and one named as the groups claim if the provider has it."`
	AuthHeader   string    `env:"ROLLCALL_AUTH_HEADER" placeholder:"NAME" help:"The header in which a proxy names the account of whoever it has logged in."`
	AuthProxy    []network `env:"ROLLCALL_AUTH_PROXY" placeholder:"ADDR" help:"Believe --auth-header only on connections from these addresses or ranges."`
	NoPasswords  bool      `env:"ROLLCALL_NO_PASSWORDS" help:"Refuse the passwords of accounts. The command account link still lets someone in."`
}

func (f signOnFlags) waysIn() (ways team.WaysIn, err error) {
	ways = team.WaysIn{Header: f.AuthHeader, NoPasswords: f.NoPasswords}
	if ways.Provider, err = f.provider(); err != nil {
		return ways, err
	}
	if ways.Proxies, err = f.proxies(); err != nil {
		return ways, err
	}
	if f.NoPasswords && ways.Provider == nil && f.AuthHeader == "" {
		return ways, fault.New(fault.InvalidInput, "--no-passwords would leave no way in; add --oidc-issuer or --auth-header")
	}
	return ways, nil
}

// provider is nil if none of its flags is given.
func (f signOnFlags) provider() (*signon.Provider, error) {
	roles := strings.TrimSpace(strings.Join(f.Roles, "\n"))
	if cmp.Or(f.Issuer, f.ClientID, f.ClientSecret, roles, f.GroupsClaim, f.Scopes) == "" {
		return nil, nil
	}
	for _, needed := range []struct{ flag, value string }{{"oidc-issuer", f.Issuer}, {"oidc-client-id", f.ClientID}, {"oidc-client-secret", f.ClientSecret}, {"oidc-role", roles}} {
		if needed.value == "" {
			return nil, fault.New(fault.InvalidInput, "single sign-on also needs %s", message.Flag(needed.flag))
		}
	}
	if err := signon.CheckURL(f.Issuer); err != nil {
		return nil, fault.New(fault.InvalidInput, "%s: %s", message.Flag("oidc-issuer"), message.Of(err))
	}
	config := signon.Config{
		Issuer: f.Issuer, ClientID: f.ClientID, ClientSecret: f.ClientSecret,
		GroupsClaim: cmp.Or(f.GroupsClaim, "groups"), Scopes: strings.Fields(strings.ReplaceAll(f.Scopes, ",", " ")),
	}
	for line := range strings.FieldsFuncSeq(roles, func(r rune) bool { return r == '\n' || r == '\r' }) {
		grant, err := signon.ParseGrant(line)
		if err != nil {
			return nil, fault.New(fault.InvalidInput, "%s: %s", message.Flag("oidc-role"), message.Of(err))
		}
		config.Grants = append(config.Grants, grant)
	}
	return signon.New(config), nil
}

var headerName = regexp.MustCompile(`^[\w-]+$`)

func (f signOnFlags) proxies() (proxies []netip.Prefix, err error) {
	if (f.AuthHeader == "") != (len(f.AuthProxy) == 0) {
		return nil, fault.New(fault.InvalidInput, "--auth-header and --auth-proxy go together: the header is believed only from the proxy's address, and --trust-proxy does not grant that")
	}
	if f.AuthHeader != "" && !headerName.MatchString(f.AuthHeader) {
		return nil, fault.New(fault.InvalidInput, "--auth-header needs the name of a header, such as X-Forwarded-User, not %q", f.AuthHeader)
	}
	for _, proxy := range f.AuthProxy {
		prefix := netip.Prefix(proxy)
		if prefix.Bits() == 0 {
			return nil, fault.New(fault.InvalidInput, "--auth-proxy %s would let anyone be any account; give the proxy's own address", prefix.String())
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}
