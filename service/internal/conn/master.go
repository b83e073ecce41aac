package conn

import (
	"context"

	"github.com/redis/go-redis/v9"
)

type onMasterKey struct{}

// OnMaster returns a context under which Pipe reads by script. A proxy that splits reads from
// writes may answer a plain read from a replica that lags, but sends every script to the master.
// It is for the reads that a write depends on; a user who may only read cannot run scripts.
func OnMaster(ctx context.Context) context.Context {
	return context.WithValue(ctx, onMasterKey{}, true)
}

const (
	oneKeyLua = `return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))`
	// The scripts below loop, since unpack takes only some thousand values.
	fieldsLua = `local r = {} for i = 2, #ARGV do r[i-1] = redis.call('HGET', KEYS[1], ARGV[i]) end return r`
	existsLua = `local n = 0 for _, key in ipairs(KEYS) do n = n + redis.call('EXISTS', key) end return n`
	valuesLua = `local r = {} for i, key in ipairs(KEYS) do r[i] = redis.call('GET', key) end return r`
)

// scripted is a read that is sent as a script, and whose reply is taken as the read's own.
type scripted struct {
	redis.Cmder
	args []any
}

func (s scripted) Args() []any { return s.args }

// Name tells go-redis where the key stands among the arguments, and so which node of a Cluster has it.
func (scripted) Name() string { return "eval" }

// asScript turns one of the reads that the store sends through Pipe into a script. It returns any other command as it is.
func asScript(cmd redis.Cmder) redis.Cmder {
	args := cmd.Args()
	switch cmd.Name() {
	case "get", "hget", "hgetall", "hexists", "hlen", "lindex", "lrange":
		return scripted{cmd, append([]any{"eval", oneKeyLua, 1, args[1], args[0]}, args[2:]...)}
	case "hmget":
		return scripted{cmd, append([]any{"eval", fieldsLua, 1, args[1], args[0]}, args[2:]...)}
	case "exists":
		return scripted{cmd, append([]any{"eval", existsLua, len(args) - 1}, args[1:]...)}
	case "mget":
		return scripted{cmd, append([]any{"eval", valuesLua, len(args) - 1}, args[1:]...)}
	}
	return cmd
}

// pipeline returns what fill queues, ready to be sent under ctx.
func (c *Conn) pipeline(ctx context.Context, fill func(redis.Pipeliner)) redis.Pipeliner {
	pipe := c.Pipeline()
	if fill(pipe); ctx.Value(onMasterKey{}) == nil {
		return pipe
	}
	scripts := c.Pipeline()
	for _, cmd := range pipe.Cmds() {
		_ = scripts.Process(ctx, asScript(cmd)) // only queues
	}
	return scripts
}
