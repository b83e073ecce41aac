// Package signon is the client of an OpenID Connect provider: the authorization code flow with PKCE, the checks of
// an ID token, and the role that its groups give. It keeps nothing about a sign-on, so any server can finish one.
package signon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"rollcall/service/account"
)

// Config says how Rollcall is registered with a provider.
type Config struct {
	Issuer, ClientID, ClientSecret string
	// Grants gives roles to groups.
	Grants []Grant
	// GroupsClaim names the claim that lists the groups.
	GroupsClaim string
	// Scopes are asked for beside openid. The default is profile, email, and a scope named as GroupsClaim if the provider has one.
	Scopes []string
}

// Provider is one provider, which is not asked anything before it is needed. It is safe for concurrent use.
type Provider struct {
	config      Config
	discovering singleflight.Group
	known       atomic.Pointer[discovery]
}

// discovery is what a provider has published about itself.
type discovery struct {
	*oidc.Provider
	oauth *oauth2.Config
	at    time.Time
}

// discoveryLifetime is how long a signing key that the provider has withdrawn may still be accepted.
const discoveryLifetime = 15 * time.Minute

// New returns the provider of a configuration.
func New(config Config) *Provider { return &Provider{config: config} }

// Issuer is the provider's URL.
func (p *Provider) Issuer() string { return p.config.Issuer }

// Check reports why the provider cannot be used just now.
func (p *Provider) Check(ctx context.Context) error {
	_, err := p.discover(ctx)
	return err
}

func (p *Provider) discover(ctx context.Context) (*discovery, error) {
	if known := p.known.Load(); known != nil && time.Since(known.at) < discoveryLifetime {
		return known, nil
	}
	// All who wait share one request, so none of them may cancel it.
	done := p.discovering.DoChan("", func() (any, error) { return nil, p.fetchDiscovery(context.WithoutCancel(ctx)) })
	select {
	case result := <-done:
		return p.known.Load(), result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *Provider) fetchDiscovery(ctx context.Context) error {
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, client), p.config.Issuer)
	if err != nil {
		return fmt.Errorf("cannot read the provider's configuration: %.500s", err.Error())
	}
	if err := CheckURL(found.Endpoint().AuthURL); err != nil {
		return fmt.Errorf("the provider's authorization endpoint: %w", err)
	}
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if err := found.Claims(&offered); err != nil {
		return fmt.Errorf("cannot read the provider's scopes: %w", err)
	}
	oauth := &oauth2.Config{ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, Endpoint: found.Endpoint(), Scopes: p.scopes(offered.Scopes)}
	p.known.Store(&discovery{found, oauth, time.Now()})
	return nil
}

// scopes asks for the groups only where that is offered, since some providers need such a scope and others refuse it.
func (p *Provider) scopes(offered []string) []string {
	asked := p.config.Scopes
	if len(asked) == 0 {
		asked = []string{oidc.ScopeProfile, oidc.ScopeEmail}
		if slices.Contains(offered, p.config.GroupsClaim) {
			asked = append(asked, p.config.GroupsClaim)
		}
	}
	scopes := []string{oidc.ScopeOpenID}
	for _, scope := range asked {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// Attempt is the secrets of one sign-on. The browser that began it holds them until it returns.
type Attempt struct {
	State, Nonce, Verifier string
}

// Begin returns a new attempt, and the provider's page that then sends the browser to callback with its State and a code.
func (p *Provider) Begin(ctx context.Context, callback string) (attempt Attempt, page string, err error) {
	known, err := p.discover(ctx)
	if err != nil {
		return attempt, "", err
	}
	attempt = Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return attempt, known.oauth.AuthCodeURL(attempt.State, returningTo(callback), oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

func returningTo(callback string) oauth2.AuthCodeOption {
	return oauth2.SetAuthURLParam("redirect_uri", callback)
}

// Finish trades the code of an attempt for who has signed on, and their groups, which are nil if the provider has sent no such
// claim. Its error is for the server's log.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, callback, code string) (id account.Identity, groups []string, err error) {
	ctx = oidc.ClientContext(ctx, client)
	known, err := p.discover(ctx)
	if err != nil {
		return id, nil, err
	}
	tokens, err := known.oauth.Exchange(ctx, code, returningTo(callback), oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return id, nil, p.exchangeError(err)
	}
	token, err := p.verify(ctx, known, tokens, attempt.Nonce)
	if err != nil {
		return id, nil, fmt.Errorf("the ID token is refused: %w", err)
	}
	said, err := p.readProfile(ctx, known, tokens, token)
	if err != nil {
		return id, nil, err
	}
	return account.Identity{Issuer: p.config.Issuer, Subject: token.Subject, Names: said.names, Role: roleOf(p.config.Grants, said.groups)}, said.groups, nil
}

// exchangeError leaves out the provider's own words, in which some repeat the secret that they have refused.
func (p *Provider) exchangeError(err error) error {
	refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return fmt.Errorf("cannot trade the code for tokens: %w", err)
	}
	code := refusal.ErrorCode
	if strings.Trim(code, "abcdefghijklmnopqrstuvwxyz_") != "" || strings.Contains(code, p.config.ClientSecret) {
		code = ""
	}
	return fmt.Errorf("the provider gave no tokens for the code: status %d, error %.50q; check the client's id and secret", refusal.Response.StatusCode, code)
}

// verify checks an ID token. The library sees to its signature, issuer, audience and expiry.
func (p *Provider) verify(ctx context.Context, known *discovery, tokens *oauth2.Token, nonce string) (*oidc.IDToken, error) {
	text, _ := tokens.Extra("id_token").(string)
	if text == "" {
		return nil, errors.New("the provider sent none")
	}
	token, err := known.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, text)
	if err != nil {
		return nil, err
	}
	var party struct {
		Authorized string `json:"azp"`
	}
	switch err := token.Claims(&party); {
	case err != nil:
		return nil, err
	case token.Nonce != nonce:
		return nil, errors.New("its nonce is not that of this sign-on")
	case token.Subject == "":
		return nil, errors.New("it has no subject")
	case party.Authorized != p.config.ClientID && (party.Authorized != "" || len(token.Audience) > 1):
		return nil, fmt.Errorf("it is for the audience %q, and its azp is %q", token.Audience, party.Authorized)
	}
	return token, nil
}
