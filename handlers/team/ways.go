package team

import (
	"net/http"
	"net/netip"
	"slices"

	"rollcall/internal/signon"
	"rollcall/service/account"
	"rollcall/service/fault"
)

// WaysIn says how people log in. Its zero value allows passwords alone. A login link always works.
type WaysIn struct {
	// Provider is nil without single sign-on.
	Provider *signon.Provider
	// Header names a local account, in the requests whose TCP peer is one of Proxies.
	Header  string
	Proxies []netip.Prefix
	// NoPasswords refuses every account's password, and the sessions that began with one.
	NoPasswords bool
}

// admits reports whether the way by which a session began is still open, and would still give its role.
func (w WaysIn) admits(session account.Session) bool {
	if session.Issuer != "" {
		return w.Provider != nil && w.Provider.Issuer() == session.Issuer && w.Provider.Grants() == session.Grants
	}
	return session.ByLink || !w.NoPasswords
}

// checkPasswords refuses a request that needs passwords, if they are off.
func (w WaysIn) checkPasswords() error {
	if w.NoPasswords {
		return fault.New(fault.Forbidden, "Passwords are turned off on this server.")
	}
	return nil
}

// vouchedNames returns the values of the header, if a trusted proxy has sent them. One that is empty names nobody.
func (w WaysIn) vouchedNames(r *http.Request) []string {
	names := r.Header.Values(w.Header)
	if len(names) == 0 || slices.Equal(names, []string{""}) {
		return nil
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // no range contains the zero address
	if !slices.ContainsFunc(w.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Addr().Unmap().WithZone("")) }) {
		return nil
	}
	return names
}
