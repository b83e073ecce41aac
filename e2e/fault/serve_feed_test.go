//go:build servers

package fault_test

import (
	"fmt"
	"io"
	"os"
	"testing"

	"rollcall/internal/cli"
	"rollcall/internal/redisproc/redistest"
)

// The job real-serve is the command itself. It is only here, since it brings in the pages.
func init() {
	if os.Getenv(jobVariable) == "real-serve" {
		os.Exit(cli.Main([]string{"serve", "--listen", "127.0.0.1:0", "--redis", os.Args[1], "--timezone", "UTC", "--log-level", "warn"}, nil, io.Discard, os.Stderr))
	}
}

func TestServeIsKilledDuringMerges(t *testing.T) {
	t.Parallel()
	killDuringMerges(t, redistest.Cluster(t), "real-serve", 20)
}

func TestServeIsKilledDuringAKafkaFeed(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(testing.TB) *redistest.Redis{
		"single": func(t testing.TB) *redistest.Redis { return redistest.Single(t) }, "cluster": redistest.Cluster,
	} {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				t.Parallel()
				trial := kafkaTrial(t, start(t))
				trial.job, trial.kills, trial.seed = "real-serve", 15, seed
				trial.run(t)
			})
		}
	}
}

// Here nobody tells the broker that the server has died.
func TestAKilledServersPartitionsPassToTheNext(t *testing.T) {
	t.Parallel()
	trial := kafkaTrial(t, redistest.Single(t))
	trial.job, trial.kills, trial.seed, trial.bury = "real-serve", 2, 1, nil
	trial.run(t)
}
