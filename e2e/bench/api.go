package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"rollcall/service"
)

const (
	eventsInBatch = 1000
	apiClients    = 8
)

var apiBatches = measurement{name: "api", take: func(ctx context.Context, b *bench) error {
	events := b.Users / 100
	var theirs times
	ours, err := b.repeat(func(run int) (took time.Duration, err error) {
		err = b.scratch(ctx, func(s *site) error {
			if run == 0 { // the baseline is slow and steady
				if took, err = b.benchmarkSetBit(ctx, s, events); err != nil {
					return err
				}
				theirs = times{took}
			}
			took, err = s.postEvents(ctx, s.plainEvents(events))
			return err
		})
		return took, err
	})
	if err == nil {
		b.addSpeed("api", fmt.Sprintf("recording %s events through the API, in batches of 1,000 from %d clients", comma(events), apiClients),
			"as many `SETBIT`s from `redis-benchmark`, 50 clients", theirs, ours)
	}
	return err
}}

// benchmarkSetBit sets one bit again and again, which is the quickest case. The
// program's random numbers have leading zeros, and Redis refuses those as offsets.
func (b *bench) benchmarkSetBit(ctx context.Context, s *site, n int) (time.Duration, error) {
	output, err := outputOf(b.tool(ctx, s, "redis-benchmark", "-c", "50", "-n", strconv.Itoa(n), "SETBIT", "benchmark", "7", "1"))
	if err != nil {
		return 0, err
	}
	_, summary, _ := strings.Cut(string(output), "throughput summary:")
	var rate float64
	if _, err := fmt.Sscan(summary, &rate); err != nil {
		return 0, fmt.Errorf("no rate in the output of redis-benchmark: %q", output)
	}
	return time.Duration(float64(n) / rate * float64(time.Second)), nil
}

// apiTotals has the two kinds of event take turns, so that a busy spell slows both.
var apiTotals = measurement{name: "api-totals", take: func(ctx context.Context, b *bench) error {
	n := b.Users / 100
	var plain times
	detailed, err := b.repeat(func(int) (took time.Duration, err error) {
		err = b.scratch(ctx, func(s *site) error {
			took, err := s.postEvents(ctx, s.plainEvents(n))
			plain = append(plain, took)
			return err
		})
		if err != nil {
			return 0, err
		}
		err = b.scratch(ctx, func(s *site) error {
			events, onIOS := s.detailedEvents(n)
			if took, err = s.postEvents(ctx, events); err != nil {
				return err
			}
			return s.sums(ctx, "sum(active{platform = ios}, revenue)", onIOS)
		})
		return took, err
	})
	if err == nil {
		b.addPair("api-totals", fmt.Sprintf("recording %s events with an amount and two properties through the API", comma(n)), "plain events", plain, detailed)
	}
	return err
}}

func (p population) plainEvents(n int) []service.Event {
	events, day := make([]service.Event, n), p.Days.To.String()
	for i := range events {
		events[i] = service.Event{Event: "active", User: service.UserID(strconv.Itoa(p.visitor(i))), Time: day}
	}
	return events
}

// detailedEvents is plainEvents with an amount and two properties each. It also gives the cents that were paid on iOS.
func (p population) detailedEvents(n int) (events []service.Event, onIOS int64) {
	events, platforms := p.plainEvents(n), []string{"android", "ios", "web"}
	for i := range events {
		cents, platform := draw(i, detailSalt, payers.details), platforms[draw(i, detailSalt+1, len(platforms))]
		events[i].Amounts = &service.Amounts{"revenue": inCents(cents)}
		events[i].Properties = &service.Properties{"platform": platform, "version": versions[draw(i, detailSalt+2, len(versions))]}
		if platform == "ios" {
			onIOS += int64(cents)
		}
	}
	return events, onIOS
}

// postEvents checks that each user is told "first" once, and is counted.
func (s *site) postEvents(ctx context.Context, events []service.Event) (took time.Duration, err error) {
	distinct := map[service.UserID]bool{}
	for _, event := range events {
		distinct[event.User] = true
	}
	var bodies [][]byte
	for batch := range slices.Chunk(events, eventsInBatch) {
		body, err := json.Marshal(struct {
			Events []service.Event `json:"events"`
		}{batch})
		if err != nil {
			return 0, err
		}
		bodies = append(bodies, body)
	}
	replies, took, err := s.postAll(ctx, "/api/v1/events/batch", bodies)
	if err != nil {
		return 0, err
	}
	if firsts := bytes.Count(slices.Concat(replies...), []byte("true")); firsts != len(distinct) {
		return 0, fmt.Errorf("%d events of %d users were told that they were the first", firsts, len(distinct))
	}
	return took, s.counts(ctx, "active", s.lastDay(), len(distinct))
}

// postAll times a server at some requests from several clients.
func (s *site) postAll(ctx context.Context, path string, bodies [][]byte) (replies [][]byte, took time.Duration, err error) {
	replies = make([][]byte, len(bodies))
	err = s.withAPI(ctx, func(a api) error {
		a.url = strings.TrimSuffix(a.url, "/api/v1")
		var clients errgroup.Group
		clients.SetLimit(apiClients)
		began := time.Now()
		for i, body := range bodies {
			clients.Go(func() (err error) {
				replies[i], err = a.post(ctx, path, body)
				return err
			})
		}
		err := clients.Wait()
		took = time.Since(began)
		return err
	})
	return replies, took, err
}

// api is a running server, and the header that lets a client record there.
type api struct {
	url    string
	header http.Header
	client *http.Client
}

// withAPI runs the real server for as long as use runs.
func (s *site) withAPI(ctx context.Context, use func(api) error) error {
	header, err := s.recorderHeader(ctx)
	if err != nil {
		return err
	}
	cmd, err := s.command(ctx, "serve", "--listen", "127.0.0.1:0")
	if err != nil {
		return err
	}
	var complaints strings.Builder
	cmd.Stderr = &complaints
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if address, ready := strings.CutPrefix(lines.Text(), "Rollcall is ready at "); ready {
			return use(api{address + "/api/v1", header, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: apiClients}}})
		}
	}
	err = cmd.Wait()
	return fmt.Errorf("the server stopped before it was ready: %w: %s", err, &complaints)
}

func (s *site) recorderHeader(ctx context.Context) (http.Header, error) {
	cmd, err := s.command(ctx, "token", "add", "bench", "--role", "recorder")
	if err != nil {
		return nil, err
	}
	output, err := outputOf(cmd)
	token, _, _ := strings.Cut(string(output), "\n")
	return http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}, err
}

func (a api) post(ctx context.Context, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = a.header.Clone()
	response, err := a.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", path, response.Status, reply)
	}
	return reply, err
}
