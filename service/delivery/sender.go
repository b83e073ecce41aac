package delivery

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/courier"
	"rollcall/service/internal/document"
	"rollcall/service/internal/jobs"
	"rollcall/service/internal/keyspace"
	"rollcall/service/message"
)

const (
	// A message that was not accepted waits for firstBackoff, and then twice as long each time up to longestBackoff.
	firstBackoff   = 5 * time.Second
	longestBackoff = 10 * time.Minute
	// longestRest bounds the wait that a receiver can ask for.
	longestRest = time.Hour
	// patience is how long a message is tried.
	patience = 24 * time.Hour
	// A sender that cannot tell Redis how an attempt went tries again after each reportPause. Another waits for that
	// for as long as an attempt may take, and reportGrace more.
	reportPause = 200 * time.Millisecond
	reportGrace = 5 * time.Second
)

// senders is what this process is sending, and has sent.
type senders struct {
	// busy has the id of each channel that has a sender.
	busy             sync.Map
	accepted, failed atomic.Uint64
}

// Attempts counts the messages that this process has handed over since it began, and the times that it could not.
func (d *Deliveries) Attempts() (accepted, failed uint64) {
	return d.senders.accepted.Load(), d.senders.failed.Load()
}

// SendDue sends what is due in the outbox, to all channels at once, and returns when each has nothing more or has to wait. A
// channel that another process is sending to is left to it. A receiver's failure is noted on its message, and is no error.
func (d *Deliveries) SendDue(ctx context.Context) error {
	var (
		running  sync.WaitGroup
		mu       sync.Mutex
		failures []error
	)
	err := d.startSenders(ctx, &running, func(_ string, err error) {
		mu.Lock()
		defer mu.Unlock()
		failures = append(failures, err)
	})
	running.Wait()
	return errors.Join(append(failures, err)...)
}

// Flush sends what is due for one channel, and returns the outbox as it then is, with the waiting messages of that channel
// alone. If another process is sending to the channel, it waits for that one. A receiver's failure is no error.
func (d *Deliveries) Flush(ctx context.Context, channel string) (Outbox, error) {
	if err := d.home.Redis.AwaitLock(ctx, d.sendingLock(channel), func(held context.Context) error { return d.drain(held, ctx, channel) }); err != nil {
		return Outbox{}, err
	}
	return d.outboxOf(ctx, []string{channel})
}

func (d *Deliveries) sendingLock(channel string) string {
	return d.home.Store.LockKey("channel-" + channel)
}

// startSenders gives each channel with a message that is due a goroutine of its own, so that a slow one holds up no other.
func (d *Deliveries) startSenders(ctx context.Context, running *sync.WaitGroup, report func(job string, err error)) error {
	channels, err := d.channelIDs(ctx)
	return errors.Join(err, d.startSendersOf(ctx, channels, running, report))
}

func (d *Deliveries) startSendersOf(ctx context.Context, channels []string, running *sync.WaitGroup, report func(job string, err error)) error {
	var failures []error
	for _, id := range channels {
		first, err := d.firstInQueue(ctx, id)
		if failures = append(failures, err); !first.due(d.now()) {
			continue
		}
		if _, busy := d.senders.busy.LoadOrStore(id, true); busy {
			continue
		}
		running.Go(func() {
			defer d.senders.busy.Delete(id)
			// The lock can be lost while Redis is away. The outcome of an attempt must still be stored then, so only ctx ends that.
			_, err := d.home.Redis.WithLock(ctx, d.sendingLock(id), func(held context.Context) error { return d.drain(held, ctx, id) })
			if err != nil && ctx.Err() == nil {
				report("outbox", err)
			}
		})
	}
	return errors.Join(failures...)
}

// head is the first message of a queue, with its text in Redis. It is zero if the queue is empty.
type head struct {
	envelope
	text string
	// unmarked is its text before this process began an attempt. A Redis that loses its last writes goes back to that.
	unmarked string
}

func (h head) due(now time.Time) bool { return h.text != "" && !now.Before(h.Next) }

func (d *Deliveries) firstInQueue(ctx context.Context, channel string) (head, error) {
	key := keyspace.Queue.Key(d.prefix, channel)
	var read *redis.StringCmd
	if err := d.home.Redis.Pipe(ctx, func(p redis.Pipeliner) { read = p.LIndex(ctx, key, 0) }); err != nil || read.Val() == "" {
		return head{}, err
	}
	e, err := document.Decode[envelope](key, read.Val())
	if err != nil {
		return head{}, err
	}
	return head{envelope: e, text: read.Val()}, nil
}

// drain sends a channel's messages in order, until one has to wait. held ends with the channel's lock, and alive with the process.
func (d *Deliveries) drain(held, alive context.Context, id string) error {
	held = conn.OnMaster(held)
	for {
		first, err := d.firstInQueue(held, id)
		if err != nil || !first.due(d.now()) {
			return err
		}
		if first.Trying != "" {
			if abandoned, err := d.abandoned(held, first); err != nil {
				return err
			} else if !abandoned {
				continue
			}
			first.Uncertain = true
		}
		channel, err := d.channels.Get(held, id)
		if channel == nil || err != nil {
			return err
		}
		if paced, err := d.awaitTurn(held, *channel); !paced || err != nil {
			return err
		}
		if err := d.attempt(held, alive, *channel, first); err != nil {
			return err
		}
	}
}

// abandoned waits for the process that has begun an attempt and lost the lock, and reports whether it has left no outcome.
func (d *Deliveries) abandoned(ctx context.Context, first head) (bool, error) {
	for range (d.config.Timeout + reportGrace) / reportPause {
		if err := jobs.Pause(ctx, reportPause); err != nil {
			return false, err
		}
		if now, err := d.firstInQueue(ctx, first.Channel); err != nil || now.text != first.text {
			return false, err
		}
	}
	return true, nil
}

// attempt tries the first message of a queue once, and stores how that went.
func (d *Deliveries) attempt(held, alive context.Context, to storedChannel, first head) error {
	part, failure := d.open(held, to, first.envelope)
	first.Trying, first.Attempts, first.unmarked = document.NewID(), first.Attempts+1, first.text
	// Once it is marked, an attempt is seen through although the server stops, which would else repeat the message.
	if held.Err() != nil {
		return held.Err()
	}
	detached := context.WithoutCancel(held)
	if marked, err := d.replace(detached, &first); !marked || err != nil {
		return err
	}
	if failure == nil {
		failure = d.sendPart(detached, to, part)
	}
	first.settle(failure, d.now())
	for {
		_, err := d.replace(detached, &first)
		if err == nil {
			break
		} else if jobs.Pause(alive, reportPause) != nil {
			return err
		}
	}
	if first.Status == Sent {
		return d.dropBody(detached, first.ID)
	}
	return nil
}

// open reads the content of a message. If it cannot, the attempt fails, so the message says why and is given up in the end.
func (d *Deliveries) open(ctx context.Context, to storedChannel, e envelope) (courier.Part, *courier.Failure) {
	body, err := d.readField(ctx, keyspace.MessageBodies.Key(d.prefix), e.ID)
	switch {
	case err != nil:
		return courier.Part{}, postponement(err)
	case body == "":
		return courier.Part{}, refusal(message.New("its content was lost from Redis"))
	case e.Batches > 0:
		return d.openBatch(ctx, to, e, body)
	}
	return courier.Part{ID: e.ID, Body: body}, nil
}

func postponement(cause error) *courier.Failure {
	return &courier.Failure{Outcome: courier.Later, Reason: message.Of(cause)}
}

func refusal(reason message.Message) *courier.Failure {
	return &courier.Failure{Outcome: courier.Refused, Reason: reason}
}

// sendPart gives one message to the courier, and counts the outcome.
func (d *Deliveries) sendPart(ctx context.Context, to storedChannel, part courier.Part) *courier.Failure {
	failure := d.courier.Send(ctx, to.Address, part)
	if failure == nil {
		d.senders.accepted.Add(1)
	} else {
		d.senders.failed.Add(1)
	}
	return failure
}

// settle notes the outcome of an attempt.
func (e *envelope) settle(failure *courier.Failure, now time.Time) {
	if e.Trying = ""; failure == nil {
		e.explain(message.Message{})
		if e.Batches > 0 {
			e.Done++
		}
		if e.Done < e.Batches {
			e.Since, e.Next, e.Attempts = now, time.Time{}, 0
		} else {
			e.end(Sent, now)
		}
		return
	}
	e.explain(failure.Reason)
	e.Uncertain = e.Uncertain || failure.Outcome == courier.Unknown
	if failure.Outcome == courier.Refused || now.Sub(e.Since) >= patience {
		e.end(Failed, now)
		return
	}
	backoff := min(firstBackoff<<min(e.Attempts-1, 20), longestBackoff)
	e.Next = now.Add(max(backoff, min(failure.After, longestRest)+time.Second)) // now is cut to a whole second
}

// replaceScript changes the first message of a queue if it is as it was read, and moves one that has ended.
//
// KEYS: channels, the queue, failed, sent. ARGV: the old envelope, the new, its id, its status, the last place kept
// of the sent, the envelope before its mark. Reply: "done" or "changed".
var replaceScript = conn.NewScript(conn.EvenIfFull + `
local first = redis.call('LINDEX', KEYS[2], 0)
if first ~= ARGV[1] and first ~= ARGV[6] then return {'changed'} end
if ARGV[4] == '` + string(Waiting) + `' then
	redis.call('LSET', KEYS[2], 0, ARGV[2])
	return {'done'}
end
redis.call('LPOP', KEYS[2])
if ARGV[4] == '` + string(Failed) + `' then
	redis.call('HSET', KEYS[3], ARGV[3], ARGV[2])
else
	redis.call('LPUSH', KEYS[4], ARGV[2])
	redis.call('LTRIM', KEYS[4], 0, ARGV[5])
end
return {'done'}
`)

// replace stores a changed head. It reports false if that is no longer the first of its queue, as it was read.
func (d *Deliveries) replace(ctx context.Context, h *head) (bool, error) {
	text := document.Encode(h.envelope)
	call := &conn.Call{
		Script: replaceScript,
		Keys:   []string{d.channels.Key, keyspace.Queue.Key(d.prefix, h.Channel), keyspace.FailedMessages.Key(d.prefix), keyspace.SentMessages.Key(d.prefix)},
		Args:   []any{h.text, text, h.ID, string(h.Status), maxRecent - 1, h.unmarked},
	}
	if err := d.home.Redis.Run(ctx, call); err != nil {
		return false, err
	}
	h.text = text
	return call.Reply[0] == "done", nil
}
