package conn

import (
	"cmp"
	"context"
	"errors"
	"net"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/stall"
)

// Script is a Lua script that returns an array of strings.
type Script struct {
	lua, sha string
}

// NewScript prepares a script. Redis learns it on first use.
func NewScript(lua string) *Script {
	return &Script{lua: lua, sha: redis.NewScript(lua).Hash()}
}

// EvenIfFull begins a script that must run on a Redis that is out of memory, which lets
// a script go on once it has made a write that takes none. KEYS[1] must have no TTL.
// Kvrocks fails a PERSIST of a hash or set that has been emptied.
const EvenIfFull = "redis.pcall('PERSIST', KEYS[1])\n"

// Call is one run of a script. On a Cluster its keys must share a slot.
type Call struct {
	Script *Script
	Keys   []string
	Args   []any
	// Reply is set by Run. It is nil unless the call is known to have succeeded.
	Reply []string
}

// sentOnce stops go-redis from sending a command again after a broken
// connection. It still follows MOVED and ASK, which say that nothing ran.
type sentOnce struct{ *redis.StringSliceCmd }

func (sentOnce) NoRetry() bool { return true }

type plainOnce struct{ *redis.Cmd }

func (plainOnce) NoRetry() bool { return true }

// Once is a command, whose second word is its key, for a Pipe that must not be sent twice.
func Once(ctx context.Context, args ...any) redis.Cmder {
	cmd := redis.NewCmd(ctx, args...)
	cmd.SetFirstKeyPos(1)
	return plainOnce{cmd}
}

// Run pipelines the calls and runs each at most once. They are independent:
// when one fails the others still run, and a call of a script that Redis has
// yet to learn runs after the rest.
func (c *Conn) Run(ctx context.Context, calls ...*Call) error {
	errs := c.send(ctx, calls, false)
	var unknown []*Call
	for i, err := range errs {
		if redis.HasErrorPrefix(err, "NOSCRIPT") {
			unknown, errs[i] = append(unknown, calls[i]), nil
		}
	}
	errs = append(errs, c.send(ctx, unknown, true)...)

	// A write in doubt matters more than one that was refused.
	for _, err := range errs {
		if inDoubt(err) && ended(ctx) == nil && !errors.Is(err, stall.Err) {
			return fault.New(fault.Unavailable, "lost the reply of Redis at %s (%s): the write may or may not have happened",
				c.failedAddr(err), c.withDiagnosis(reason(err)))
		}
	}
	return c.explainIn(ctx, cmp.Or(errs...))
}

// send runs one pipeline, fills the replies and returns each call's error.
func (c *Conn) send(ctx context.Context, calls []*Call, withSource bool) []error {
	if len(calls) == 0 {
		return nil
	}
	pipe := c.scriptPipeline()
	cmds := make([]sentOnce, len(calls))
	for i, call := range calls {
		cmds[i] = call.command(ctx, withSource)
		_ = pipe.Process(ctx, cmds[i]) // only queues
	}
	_, pipeErr := pipe.Exec(ctx)

	errs := make([]error, len(calls))
	for i, cmd := range cmds {
		calls[i].Reply, errs[i] = cmd.Result()
		switch {
		case errs[i] != nil:
			calls[i].Reply = nil
		case calls[i].Reply == nil: // never read, since even an empty array is not nil
			errs[i] = pipeErr
		}
	}
	return errs
}

func (call *Call) command(ctx context.Context, withSource bool) sentOnce {
	args := make([]any, 3, 3+len(call.Keys)+len(call.Args))
	args[0], args[1], args[2] = "evalsha", call.Script.sha, len(call.Keys)
	if withSource {
		args[0], args[1] = "eval", call.Script.lua
	}
	for _, key := range call.Keys {
		args = append(args, key)
	}
	cmd := redis.NewStringSliceCmd(ctx, append(args, call.Args...)...)
	if len(call.Keys) > 0 {
		cmd.SetFirstKeyPos(3)
	}
	return sentOnce{cmd}
}

// inDoubt reports whether a command that failed with err may have run all the same.
func inDoubt(err error) bool {
	if err == nil || errors.Is(err, redis.ErrPoolTimeout) || errors.Is(err, redis.ErrClosed) {
		return false
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return false
	}
	_, answered := errors.AsType[redis.Error](err)
	return !answered
}
