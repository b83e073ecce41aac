package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/secret"
	"rollcall/service/message"
)

// Token describes an API token, whose text is not kept.
type Token struct {
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Created time.Time `json:"created"`
	// Allowance is nil unless the role is Collector.
	Allowance *Allowance `json:"allowance,omitempty"`
}

// Actor is who acts with the token.
func (t Token) Actor() Actor { return Actor{Name: t.Name, Role: t.Role, Token: true} }

// storedToken is filed under its Digest.
type storedToken struct {
	Token
	Digest string `json:"digest"`
}

// Tokens lists the tokens, sorted by name.
func (a *Accounts) Tokens(ctx context.Context) ([]Token, error) {
	stored, err := a.tokens.All(ctx)
	tokens := make([]Token, len(stored))
	for i, t := range stored {
		tokens[i] = t.Token
	}
	slices.SortFunc(tokens, func(a, b Token) int { return cmp.Compare(a.Name, b.Name) })
	return tokens, err
}

// AddToken makes a token under a new name, and returns its text, which cannot be had again.
func (a *Accounts) AddToken(ctx context.Context, by Actor, name string, role Role) (string, error) {
	return a.AddTokenWith(ctx, by, name, role, Allowance{})
}

func checkTokenName(name string) (string, error) {
	name = strings.TrimSpace(name)
	return name, plain.Check("name", message.Sense("kind of text", "name"), name, maxNameBytes)
}

func (a *Accounts) addToken(ctx context.Context, by Actor, token Token, logged message.Message) (string, error) {
	tokens, err := a.Tokens(ctx)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(tokens, func(t Token) bool { return t.Name == token.Name }) {
		return "", fault.InField("name", fault.New(fault.Conflict, "there is already a token named %q, whose secret cannot be shown again; remove it first, or choose another name", token.Name))
	}
	text := "rc_" + rand.Text()
	token.Created = a.nowToTheSecond()
	stored := storedToken{token, secret.Digest(text)}
	if err := a.tokens.Add(ctx, stored.Digest, stored); err != nil {
		return "", err
	}
	return text, a.LogWords(ctx, by, Changed, logged)
}

// RemoveToken ends a token at once.
func (a *Accounts) RemoveToken(ctx context.Context, by Actor, name string) error {
	tokens, err := a.tokens.All(ctx)
	if err != nil {
		return err
	}
	// Two that were added at the same instant can share a name.
	if tokens = slices.DeleteFunc(tokens, func(t storedToken) bool { return t.Name != name }); len(tokens) == 0 {
		return fault.New(fault.NotFound, "there is no token named %.100q", name)
	}
	for _, token := range tokens {
		if err := a.tokens.Change(ctx, token.Digest, func(*storedToken) (*storedToken, error) { return nil, nil }); err != nil {
			return err
		}
	}
	return a.LogWords(ctx, by, Changed, message.New("tokens: removed %s", name))
}

// Bearer returns whose a token is.
func (a *Accounts) Bearer(ctx context.Context, text string) (Actor, error) {
	token, err := a.TokenOf(ctx, text)
	if err != nil {
		return Actor{}, err
	}
	return token.Actor(), nil
}

// TokenOf returns the token that has a text.
func (a *Accounts) TokenOf(ctx context.Context, text string) (Token, error) {
	token, err := a.tokens.Get(ctx, secret.Digest(text))
	if err != nil {
		return Token{}, err
	}
	if token == nil {
		return Token{}, fault.New(fault.Unauthorized, "the API token is wrong, or has been removed")
	}
	return token.Token, nil
}
