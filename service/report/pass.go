package report

import (
	"context"
	"crypto/subtle"
	"strconv"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/secret"
)

// PassLifetime is how long a pass from Unlock opens its link.
const PassLifetime = 12 * time.Hour

// Unlock checks the password of a link, and returns the pass for Open. client says
// where the attempt came from, to limit guessing.
func (r *Reports) Unlock(ctx context.Context, client, token, password string) (string, error) {
	link, err := r.find(ctx, token)
	if err != nil || !link.Protected {
		return "", err
	}
	right, err := r.gate.Check(client, link.ID, link.Hash, password)
	if err != nil {
		return "", err
	}
	if !right {
		return "", fault.InField("password", fault.New(fault.Unauthorized, "the password is wrong"))
	}
	return link.pass(r.now().Add(PassLifetime).Unix()), nil
}

// pass opens the link until a Unix time. It carries that time, and cannot be made without the salt in the hash.
func (l *storedLink) pass(until int64) string {
	end := strconv.FormatInt(until, 10)
	return end + "." + secret.Digest(l.Token+l.Hash+end)
}

// admits reports whether a pass is the link's own and has not run out.
func (l *storedLink) admits(pass string, now time.Time) bool {
	end, _, _ := strings.Cut(pass, ".")
	until, err := strconv.ParseInt(end, 10, 64)
	return err == nil && now.Unix() < until && subtle.ConstantTimeCompare([]byte(pass), []byte(l.pass(until))) == 1
}
