package intake

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/internal/keyspace"
)

// A draft holds a feed's URL between the steps of a form, so that no page has to carry the credentials.
const draftLifetime = time.Hour

func (in *Intake) draftKey(author, id string) string {
	return keyspace.FeedDraft.Key(in.home.Store.Prefix(), fmt.Sprintf("%.16x", sha256.Sum256([]byte(id+"\n"+author))))
}

// DraftFeed holds the URL and the password of a setup for an hour, and returns the id by which its author gets them back.
func (in *Intake) DraftFeed(ctx context.Context, author string, setup FeedSetup) (id string, err error) {
	f := setup.draft()
	if _, err := f.source(time.UTC); err != nil && fault.From(err).Field == "url" { // the rest comes later
		return "", err
	}
	id = rand.Text()
	return id, in.home.Redis.Explain(in.home.Redis.Set(ctx, in.draftKey(author, id), f.URL, draftLifetime).Err())
}

// Draft returns a setup with the URL that DraftFeed was given. It has credentials.
func (in *Intake) Draft(ctx context.Context, author, id string) (FeedSetup, error) {
	address, err := in.home.Redis.Get(ctx, in.draftKey(author, id)).Result()
	if errors.Is(err, redis.Nil) {
		return FeedSetup{}, fault.Invalid("url", "an address is held for an hour, or until its feed is added; enter it again")
	}
	return FeedSetup{URL: address}, in.home.Redis.Explain(err)
}

// DropDraft forgets a draft before its hour is over.
func (in *Intake) DropDraft(ctx context.Context, author, id string) error {
	return in.home.Redis.Explain(in.home.Redis.Del(ctx, in.draftKey(author, id)).Err())
}
