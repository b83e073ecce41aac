package conn

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// refusals words the errors that Redis sends, by their first word. The slot is for its address.
var refusals = map[string]string{
	"READONLY":    message.Phrase("Redis at %s is a read-only replica: give the master's address"),
	"NOAUTH":      message.Phrase("Redis at %s needs a password: put it in the URL, as in redis://:PASSWORD@host"),
	"WRONGPASS":   message.Phrase("Redis at %s refused the user name or password"),
	"NOPERM":      message.Phrase("Redis at %s does not let this user do that: widen the user's ACL"),
	"LOADING":     message.Phrase("Redis at %s is still loading its data: try again shortly"),
	"BUSY":        message.Phrase("Redis at %s is busy with a long script: try again shortly"),
	"CLUSTERDOWN": message.Phrase("Redis at %s is a Cluster that is down: check its nodes"),
	"TRYAGAIN":    message.Phrase("Redis at %s is moving keys between nodes: try again shortly"),
	"ASK":         message.Phrase("Redis at %s is moving keys between nodes: try again shortly"),
	"MASTERDOWN":  message.Phrase("Redis at %s is a replica that has lost its master"),
	"NOREPLICAS":  message.Phrase("Redis at %s has too few replicas to accept writes"),
	"MISCONF":     message.Phrase("Redis at %s cannot write to its disk, so it refuses writes: check its log"),
	"MOVED":       message.Phrase("Redis at %s sent the command to another Cluster node: check that the URL starts with redis+cluster://"),
	"WRONGTYPE":   message.Phrase("Redis at %s holds a key of another type than expected"),
}

const clusterACL = "+cluster|slots +cluster|shards +cluster|nodes"

// Explain turns an error of go-redis into a fault.Unavailable of one line that
// holds no password. Nil, a context's error and a fault are returned as they are.
func (c *Conn) Explain(err error) error {
	if err == nil {
		return nil
	}
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return err
	}
	if reply, ok := errors.AsType[redis.Error](err); ok {
		return c.explainReply(reply)
	}
	// A dial that times out also matches context.DeadlineExceeded.
	_, network := errors.AsType[*net.OpError](err)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) && !network {
		return err
	}
	return fault.New(fault.Unavailable, "cannot reach Redis at %s: %s", c.failedAddr(err), c.withDiagnosis(reason(err)))
}

// withDiagnosis adds to a symptom what lies behind it, if that is known.
func (c *Conn) withDiagnosis(symptom message.Message) message.Message {
	if c.diagnose != nil {
		if found := c.diagnose(); !found.IsZero() {
			return message.New("%s, because %s", symptom, found)
		}
	}
	return symptom
}

func hungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
}

// explainIn is Explain for a command that ran under ctx, whose deadline go-redis
// reports as a timeout of the socket.
func (c *Conn) explainIn(ctx context.Context, err error) error {
	if over := ended(ctx); over != nil && err != nil {
		return over
	}
	return c.Explain(err)
}

// ended is ctx.Err, without the moment by which a context's timer may trail a socket's.
func ended(ctx context.Context) error {
	if deadline, ok := ctx.Deadline(); ok && ctx.Err() == nil && !time.Now().Before(deadline) {
		return context.DeadlineExceeded
	}
	return ctx.Err()
}

func (c *Conn) explainReply(reply redis.Error) error {
	// Redis echoes the arguments of a command it does not know, AUTH's included.
	text, _, _ := strings.Cut(oneLine(reply), ", with args beginning with")
	code, _, _ := strings.Cut(text, " ")
	if code == "OOM" || strings.Contains(text, "OOM command not allowed") {
		return fault.New(fault.Unavailable, "Redis at %s is full: raise its maxmemory, or delete data", c.addr)
	}
	if code == "NOPERM" && strings.Contains(text, "'cluster") {
		return fault.New(fault.Unavailable, "Redis at %s does not let this user find the Cluster's nodes: add %s to the user's ACL", c.addr, clusterACL)
	}
	if strings.Contains(text, "bad lua script for redis cluster") {
		return fault.New(fault.Unavailable, "the proxy at %s refuses Rollcall's scripts: on Aliyun, set the instance's script_check_enable to 0 (%s)", c.addr, text)
	}
	if refusal, known := refusals[code]; known {
		// The script and the line at which Redis refused say nothing about the cause.
		text, _, _ = strings.Cut(text, " script: ")
		said := message.Text(text)
		// A call that meets the replacement of a server that has just died is told why it died.
		if code == "LOADING" {
			said = c.withDiagnosis(said)
		}
		return fault.New(fault.Unavailable, "%s", message.Sense("refusal and reply", "%s (%s)", message.Listed(refusal, c.addr), said))
	}
	return fault.New(fault.Unavailable, "Redis at %s answered: %s", c.addr, text)
}

// failedAddr names the very node that could not be dialled, where there are several.
func (c *Conn) failedAddr(err error) string {
	if _, several := c.UniversalClient.(*redis.ClusterClient); several {
		if op, ok := errors.AsType[*net.OpError](err); ok && op.Addr != nil {
			return op.Addr.String()
		}
	}
	return c.addr
}

// reason is the part of a network error that means something to a person.
func reason(err error) message.Message {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return message.Of(call.Err)
	}
	if file, ok := errors.AsType[*fs.PathError](err); ok {
		return message.Of(file.Err)
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return message.New("its certificate is from an unknown authority: name that authority's file with ?tls_ca=FILE")
	}
	if name, ok := errors.AsType[x509.HostnameError](err); ok {
		return message.New("its certificate is not for %s: give the name that it is for with ?tls_server_name=NAME", name.Host)
	}
	if strings.Contains(err.Error(), "tls: certificate required") {
		return message.New("it wants a client certificate: name one with ?tls_cert=FILE&tls_key=FILE")
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return message.New("no answer in time")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return message.New("the connection was closed")
	}
	return message.Text(strings.TrimPrefix(oneLine(err), "redis: "))
}

func oneLine(err error) string {
	return strings.Join(strings.Fields(err.Error()), " ")
}
