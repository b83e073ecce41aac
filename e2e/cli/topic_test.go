package cli_test

import (
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"rollcall/internal/kafkatest"
)

// produce FILE writes each line of a file to the topic events at $BROKER, where ann logs in with hunter2. The first call starts that.
func produce(ts *testscript.TestScript, args []string) {
	w := worldOf(ts)
	if w.topic == nil {
		w.topic = kafkatest.New(w.t, 1, kfake.EnableSASL(), kfake.Superuser("PLAIN", "ann", "hunter2"))
		w.topic.ClientOptions = []kgo.Opt{kgo.SASL(plain.Auth{User: "ann", Pass: "hunter2"}.AsMechanism())}
		ts.Setenv("BROKER", w.topic.Host)
	}
	w.topic.Put(0, strings.Split(strings.TrimSpace(ts.ReadFile(args[0])), "\n")...)
}

// prepareTopic gives a line of the manual the topic that it names, on loopback.
func (r *reader) prepareTopic(line string) {
	const named = "kafka://localhost:9092/events"
	if strings.Contains(line, named) {
		topic := kafkatest.New(r.t, 1)
		topic.Put(0, `{"user_id":42,"event":"purchase","revenue":19.9,"platform":"ios"}`)
		r.places = append(r.places, named, topic.URL)
	}
}
