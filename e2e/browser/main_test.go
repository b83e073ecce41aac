// Package browser_test walks the built program in Chromium, as its users do.
// A journey runs a program, and opens the URL that it prints with visit.
package browser_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// patience allows for a machine that runs many tests at once.
const patience = time.Minute

// All journeys share one build and one browser.
var (
	binary   string
	chromium playwright.Browser
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	dir, err := os.MkdirTemp("", "rollcall-browser")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "rollcall")
	// Without symbols and debugging data, it links in half the time.
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "rollcall").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the program: %w\n%s", err, output)
	}

	if axe, err = os.ReadFile(axePath); err != nil {
		return fmt.Errorf("%w; make test installs axe-core", err)
	}
	program, err := findChromium()
	if err != nil {
		return err
	}
	driver, err := playwright.Run(&playwright.RunOptions{SkipInstallBrowsers: true})
	if err != nil {
		return fmt.Errorf("%w; make test installs Playwright, and sets PLAYWRIGHT_NODEJS_PATH and PLAYWRIGHT_CLI_PATH", err)
	}
	defer func() { err = errors.Join(err, driver.Stop()) }()
	// No page lives long enough to repay V8's optimising compilers for their work on axe-core.
	launch := playwright.BrowserTypeLaunchOptions{ExecutablePath: &program, Args: []string{"--js-flags=--no-opt --no-maglev"}}
	if chromium, err = driver.Chromium.Launch(launch); err != nil {
		return err
	}
	m.Run() // the test binary exits with its result
	return chromium.Close()
}

// findChromium prefers Chromium's headless shell. It has the same engine as the whole browser,
// which spends a third of its time on windows and toolbars that nobody sees.
func findChromium() (string, error) {
	for _, name := range []string{"chromium-headless-shell", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither chromium-headless-shell nor chromium is on PATH; make test installs one")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
