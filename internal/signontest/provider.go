// Package signontest runs an OpenID Connect provider for tests. It is mockoidc, behind a login page with one link.
package signontest

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
)

// Claims is a JSON object.
type Claims = jwt.MapClaims

// Answer is how the provider treats whoever logs in.
type Answer struct {
	Subject string
	// Token is added to the ID token, where it may replace what should be there. Info is added to the userinfo.
	Token, Info Claims
	// State replaces the state that the browser is sent back with, and Error the code.
	State, Error string
	// WrongKey signs the tokens with another key than the one published under its id.
	WrongKey bool
	// Down fails every request.
	Down bool
}

// Member is the answer for someone in some groups.
func Member(subject, name string, groups ...string) Answer {
	return Answer{Subject: subject, Token: Claims{"preferred_username": name, "groups": append([]string{}, groups...)}}
}

// Provider is at localhost, which to a browser is another site than 127.0.0.1.
type Provider struct {
	Issuer, ClientID, ClientSecret string

	t      *testing.T
	mu     sync.Mutex
	mock   *mockoidc.MockOIDC
	answer Answer
}

// LoggedIn is the parameter that the login page's link adds to its own URL.
const LoggedIn = "&logged_in=1"

// New runs a provider until the test ends.
func New(t *testing.T) *Provider {
	t.Helper()
	mock, err := mockoidc.NewServer(nil)
	if err != nil {
		t.Fatal(err)
	}
	p := &Provider{ClientID: mock.ClientID, ClientSecret: mock.ClientSecret, t: t, mock: mock}
	server := httptest.NewUnstartedServer(p)
	mock.Server = &http.Server{Addr: strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1)}
	p.Issuer = mock.Issuer()
	server.Start()
	t.Cleanup(server.Close)
	return p
}

// Give sets the answer from now on.
func (p *Provider) Give(answer Answer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.answer = answer
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.answer.Down {
		http.Error(w, "down", http.StatusBadGateway)
		return
	}
	switch r.URL.Path {
	case mockoidc.DiscoveryEndpoint:
		p.mock.Discovery(w, r)
	case mockoidc.JWKSEndpoint:
		p.mock.JWKS(w, r)
	case mockoidc.AuthorizationEndpoint:
		p.authorize(w, r)
	case mockoidc.TokenEndpoint:
		p.token(w, r)
	case mockoidc.UserinfoEndpoint:
		p.mock.Userinfo(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.Query()
	if asked.Get("code_challenge_method") != "S256" || asked.Get("nonce") == "" { // mockoidc would do without them
		p.t.Errorf("the request %s lacks PKCE or a nonce", r.URL)
	}
	switch {
	case !strings.HasSuffix(r.URL.RawQuery, LoggedIn):
		fmt.Fprintf(w, `<!DOCTYPE html><link rel="icon" href="data:,"><a id="provider" href="%s">Log in</a>`, html.EscapeString(r.URL.RequestURI()+LoggedIn))
	case p.answer.Error != "":
		http.Redirect(w, r, asked.Get("redirect_uri")+"?"+url.Values{"state": asked["state"], "error": {p.answer.Error}}.Encode(), http.StatusFound)
	default:
		if p.answer.State != "" {
			asked.Set("state", p.answer.State)
		}
		r.Form = asked
		p.mock.QueueUser(user(p.answer))
		p.mock.Authorize(w, r)
	}
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	if p.answer.WrongKey {
		published := p.mock.Keypair
		defer func() { p.mock.Keypair = published }()
		other, err := mockoidc.RandomKeypair(1024)
		if err == nil {
			other.Kid, err = published.KeyID()
		}
		if err != nil {
			p.t.Error(err)
			return
		}
		p.mock.Keypair = other
	}
	p.mock.Token(w, r)
}

// user is an Answer as a mockoidc.User.
type user Answer

func (u user) ID() string { return u.Subject }

func (u user) Userinfo([]string) ([]byte, error) {
	claims := Claims{"sub": u.Subject}
	maps.Copy(claims, u.Info)
	return json.Marshal(claims)
}

func (u user) Claims(_ []string, usual *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := Claims{"iss": usual.Issuer, "sub": usual.Subject, "aud": usual.Audience, "exp": usual.ExpiresAt, "iat": usual.IssuedAt, "nonce": usual.Nonce}
	maps.Copy(claims, u.Token)
	return claims, nil
}
