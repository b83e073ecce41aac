package conn

import (
	"testing"

	"rollcall/service/fault"
)

// clientFor goes as far as Open does before it dials.
func clientFor(url string) (addr string, err error) {
	target, err := parseTarget(url)
	if err != nil {
		return "", err
	}
	client, err := target.client()
	if err != nil {
		return "", err
	}
	return target.addr(), client.Close()
}

func TestGoodURLs(t *testing.T) {
	for url, want := range map[string]string{
		"redis://db":                              "db:6379",
		"REDIS://u:p@db:1/3?pool_size=2":          "db:1",
		"rediss://:p,q@[::1]:2/":                  "[::1]:2",
		"unix:///home/a@b/%E6%95%B0%20/s?db=1":    "/home/a@b/数 /s",
		"unix://u:p@/s":                           "/s",
		"rediss+cluster://u:p@a:1,[::1]:2,c":      "a:1,[::1]:2,c:6379",
		"redis+sentinel://:p@a,b:1/main/2":        "a:26379,b:1/main",
		"rediss+sentinel://a/m?sentinel_password": "a:26379/m",
	} {
		if got, err := clientFor(url); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", url, got, err, want)
		}
	}
}

func TestBadURLsNeverShowThePassword(t *testing.T) {
	for url, words := range map[string]string{
		"":                                         "must start with",
		"u:s3cret@db:6379":                         "must start with",
		"s3cret://db":                              "must start with",
		"redis://":                                 "needs a host",
		"redis://u:s3cret":                         "needs a host",
		"redis://:s3cret@:6379":                    "needs a host",
		"redis+cluster://:s3cret@a:1,":             "needs a host",
		"redis://:s3cret@db:70000":                 "needs a port",
		"redis://u:1/s3cret@db":                    "malformed",
		"redis://u:1#s3cret@db":                    "malformed",
		"redis://u:1?s3cret@db":                    "malformed",
		"redis://u:%s3cret@db":                     "malformed",
		"redis://u:s3cret\n@db":                    "malformed",
		"unix://u:a/s3cret@/s":                     "malformed",
		"redis://db?s3cret=%":                      "malformed options",
		"redis://db/s3cret":                        "database number",
		"redis://db?s3cret=1":                      "unknown option",
		"redis://db?read_timeout=s3cret":           "wrong value",
		"redis://:s3cret@a:1,b:2":                  "several hosts",
		"unix://:s3cret@relative/s":                "full path",
		"redis+cluster://:s3cret@db/1":             "only database 0",
		"redis+sentinel://:s3cret@db":              "master's name",
		"redis+sentinel://db/m?route_randomly=yes": "option",
		"redis+sentinel://db/m?route_randomly=1":   "option",
	} {
		t.Run(url, func(t *testing.T) {
			_, err := clientFor(url)
			wantFault(t, err, fault.InvalidInput, words)
		})
	}
}
