package signon

import (
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"rollcall/service/message"
)

const (
	requestTimeout = 10 * time.Second
	maxAnswerBytes = 1 << 20
)

// client follows no redirect, which could take the secret elsewhere.
var client = &http.Client{
	Transport:     guardedTransport{},
	Timeout:       requestTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// guardedTransport holds every endpoint that a provider names to CheckURL, and bounds its answers.
type guardedTransport struct{}

func (guardedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := CheckURL(r.URL.String()); err != nil {
		return nil, err
	}
	answer, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		answer.Body = http.MaxBytesReader(nil, answer.Body, maxAnswerBytes)
	}
	return answer, err
}

// CheckURL refuses an address of a provider at which others on the network could read or forge its answers.
func CheckURL(address string) error {
	if u, err := url.Parse(address); err == nil && u.Hostname() != "" && u.User == nil {
		ip, _ := netip.ParseAddr(u.Hostname()) // a name gives the zero address
		if u.Scheme == "https" || u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost") {
			return nil
		}
	}
	return message.Errorf("it must be an https:// URL with no password; http:// will do only on this machine")
}
