package delivery

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"rollcall/service/fault"
	"rollcall/service/internal/document"
)

// SendAudienceOnce is SendAudience under an idempotency key, or "" for none. For an hour, a repeat sends nothing more, and
// returns the first message as it then stands.
func (d *Deliveries) SendAudienceOnce(ctx context.Context, key, author string, audience Audience, channel string, approve Approver) (sent Message, err error) {
	if key == "" {
		return d.SendAudience(ctx, author, audience, channel, approve)
	}
	request, err := d.home.Store.Attempt(ctx, key, fmt.Sprintf("audience%.12x", sha256.Sum256([]byte(document.Encode(audience)+channel))))
	if err != nil {
		return Message{}, err
	}
	// Every attempt has the same id. With the time in it, a receiver does not take tomorrow's use of the key for a repeat.
	id := request.Nonce[:16] + strconv.FormatInt(request.Time.Unix(), 36)
	err = d.home.Redis.AwaitLock(ctx, d.home.Store.LockKey("audience-"+id), func(ctx context.Context) error {
		outbox, err := d.Outbox(ctx)
		if err != nil {
			return err
		}
		all := slices.Concat(outbox.kept(), outbox.Recent)
		if i := slices.IndexFunc(all, func(m Message) bool { return m.ID == id }); i >= 0 {
			sent = all[i]
			return nil
		} else if request.Done {
			return fault.New(fault.Conflict, "that Idempotency-Key has already put this audience in the outbox, which no longer lists it")
		}
		sent, err = d.sendAudienceAs(ctx, id, author, audience, channel, approve)
		d.home.Store.Conclude(ctx, request, err)
		return err
	})
	return sent, err
}
