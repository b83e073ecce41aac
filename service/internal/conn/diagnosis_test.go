package conn

import (
	"strings"
	"testing"

	"rollcall/service/message"
)

// errorReply is an error as Redis sends it.
type errorReply string

func (e errorReply) Error() string { return string(e) }

func (errorReply) RedisError() {}

func TestAServerThatIsLoadingAfterItDiedSaysWhyItDied(t *testing.T) {
	c := &Conn{addr: "here", diagnose: func() message.Message { return message.Text("the disk is full") }}
	for reply, want := range map[errorReply]bool{"LOADING Redis is loading the dataset in memory": true, "NOAUTH Authentication required.": false} {
		if err := c.Explain(reply); strings.Contains(err.Error(), "because the disk is full") != want {
			t.Errorf("%s is explained as %q", reply, err)
		}
	}
}
