// Package secret hashes and checks passwords, and limits how fast they can be guessed.
package secret

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/maypok86/otter/v2"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/time/rate"

	"rollcall/internal/cache"
	"rollcall/service/fault"
)

const (
	leastCharacters = 8
	mostBytes       = 72 // bcrypt's
)

// cost is bcrypt's. A hash takes a tenth of a second by design, and the tests make hundreds, so a test binary uses the least.
func cost() int {
	if testing.Testing() {
		return bcrypt.MinCost
	}
	return 11
}

// Hash refuses a password that is too short or too long, and hashes any other.
func Hash(password string) (string, error) {
	if utf8.RuneCountInString(password) < leastCharacters {
		return "", fault.Invalid("password", "a password needs %d characters or more", leastCharacters)
	}
	if len(password) > mostBytes {
		return "", fault.Invalid("password", "a password may have %d bytes, which is %[1]d letters or 24 Chinese characters", mostBytes)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), cost())
	return string(hash), err
}

// Digest stands for a random token, which needs no slow hash.
func Digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// The guesses that may fail in a row, and how soon one more is allowed. A target's
// allowance is the larger, so that one client alone cannot lock its owner out.
const (
	perPair, perPairEvery     = 5, 30 * time.Second
	perClient, perClientEvery = 30, 5 * time.Second
	perTarget, perTargetEvery = 50, 10 * time.Second
	remembered                = 100_000
)

// Gate checks passwords. It counts failures in this process, not in Redis, which may be full.
type Gate struct {
	now        func() time.Time
	mu         sync.Mutex
	allowances cache.Cache[string, *allowance]
}

type allowance struct {
	*rate.Limiter
	// pending counts the guesses being checked, which may yet fail.
	pending int
}

// NewGate returns a gate that has seen no guess.
func NewGate(now func() time.Time) *Gate {
	return &Gate{now: now, allowances: otter.Must(&otter.Options[string, *allowance]{MaximumSize: remembered})}
}

// decoy is checked for a target that does not exist, so that the time taken does not tell.
var decoy = sync.OnceValue(func() string {
	hash, _ := Hash("no such account")
	return hash
})

// Check reports whether a password fits the hash of a target, which is empty if there is no such target.
func (g *Gate) Check(client, target, hash, password string) (bool, error) {
	held, err := g.enter(client, Digest(target))
	if err != nil {
		return false, err
	}
	exists := hash != ""
	if !exists {
		hash = decoy()
	}
	right := bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) == nil && exists && len(password) <= mostBytes
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, a := range held {
		if a.pending--; !right {
			a.ReserveN(g.now(), 1)
		}
	}
	return right, nil
}

func (g *Gate) enter(client, target string) ([]*allowance, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	of := func(key string, burst int, every time.Duration) *allowance {
		a, _ := g.allowances.SetIfAbsent(key, &allowance{Limiter: rate.NewLimiter(rate.Every(every), burst)})
		return a
	}
	held := []*allowance{
		of(target+client, perPair, perPairEvery), of(" "+client, perClient, perClientEvery), of(target+" ", perTarget, perTargetEvery),
	}
	for _, a := range held {
		if short := 1 + float64(a.pending) - a.TokensAt(g.now()); short > 0 {
			seconds := int(math.Ceil(short / float64(a.Limit())))
			refusal := fault.New(fault.Throttled, "too many wrong passwords; try again in %d seconds", seconds)
			refusal.RetryAfter = seconds
			return nil, refusal
		}
	}
	for _, a := range held {
		a.pending++
	}
	return held, nil
}
