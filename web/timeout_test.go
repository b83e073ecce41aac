package web_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/service"
)

// closing is a listener that tells when it has been closed.
type closing struct {
	net.Listener
	closed context.CancelFunc
}

func (c closing) Close() error {
	defer c.closed()
	return c.Listener.Close()
}

// dial serves, and opens one connection. stop returns once the server takes no more, and gives the end of Serve.
func (s *site) dial(t *testing.T) (client net.Conn, stop func() <-chan error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	serving, cancel := context.WithCancel(t.Context())
	open, closed := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- s.Serve(serving, closing{listener, closed}) }()
	client, err = net.Dial("tcp", listener.Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	must(t, client.SetDeadline(time.Now().Add(time.Minute)))
	return client, func() <-chan error {
		cancel()
		<-open.Done()
		return stopped
	}
}

const lateEvent = `{"event":"signin","user":"42"}`

// beginWrite returns once a handler is waiting for lateEvent.
func beginWrite(t *testing.T, client net.Conn) *bufio.Reader {
	_, err := fmt.Fprintf(client, "POST /api/v1/events HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(lateEvent))
	must(t, err)
	replies := bufio.NewReader(client)
	expectReply(t, replies, http.StatusContinue)
	return replies
}

func expectReply(t *testing.T, replies *bufio.Reader, status int) {
	t.Helper()
	reply, err := http.ReadResponse(replies, nil)
	must(t, err)
	must(t, reply.Body.Close())
	if reply.StatusCode != status {
		t.Fatalf("the status is %d, want %d", reply.StatusCode, status)
	}
}

func TestAStopLetsAWriteEnd(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	client, stop := s.dial(t)
	replies := beginWrite(t, client)
	stopped := stop()
	_, err := io.WriteString(client, lateEvent)
	must(t, err)
	expectReply(t, replies, http.StatusOK)
	must(t, <-stopped)
	result, err := s.service.Count(t.Context(), service.CountRequest{Query: "signin"})
	if must(t, err); *result.Count != 1 {
		t.Errorf("%d users signed in", *result.Count)
	}
}

func TestAStopBreaksOffARequestThatDoesNotEnd(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.SetPatience(time.Minute, time.Minute, time.Millisecond)
	ended := make(chan struct{})
	s.Get("/endless", func(c echo.Context) error {
		defer close(ended)
		c.Response().Flush()
		<-c.Request().Context().Done()
		return nil
	})
	client, stop := s.dial(t)
	_, err := io.WriteString(client, "GET /endless HTTP/1.1\r\nHost: localhost\r\n\r\n")
	must(t, err)
	reply, err := http.ReadResponse(bufio.NewReader(client), nil)
	must(t, err)
	defer reply.Body.Close()
	must(t, <-stop())
	<-ended
	if _, err := io.ReadAll(reply.Body); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("reading the answer ends with %v, want it cut short", err)
	}
}

func TestASilentClientIsDropped(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.SetPatience(time.Millisecond, time.Minute, time.Minute)
	client, stop := s.dial(t)
	_, err := io.ReadAll(client)
	must(t, err)
	must(t, <-stop())
}

func TestAQuestionIsGivenUp(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.SetPatience(time.Minute, time.Millisecond, time.Minute)
	endless := func(c echo.Context) error {
		<-c.Request().Context().Done()
		return c.Request().Context().Err()
	}
	s.Get("/endless", endless)
	s.Get("/api/v1/endless", endless)
	if got := words(s.page(t, "/endless", http.StatusServiceUnavailable).Find("[role=alert]")); !strings.Contains(got, "took too long") {
		t.Errorf("the page says %q", got)
	}
	if got := failure(t, s.get(t, "/api/v1/endless"), http.StatusServiceUnavailable); !strings.Contains(got.Message, "took too long") {
		t.Errorf("the API says %q", got.Message)
	}
}
