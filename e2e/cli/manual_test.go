package cli_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"rollcall/internal/receivertest"
	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/query"
	"rollcall/service/report"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	codeSpan   = regexp.MustCompile("`([^`\n]+)`")
	// aboutTheSample finds the spans that are queries, as opposed to flags, routes, JSON and key patterns.
	aboutTheSample = regexp.MustCompile(`^(\w+\(|\(|not |\w+:\* and )*((signin|read|order|vip|active)\b|city[ )])[^:]*$|^(id (in|=) \d.*|page:\*|all)$`)
	// notRun is the commands that need a Docker engine, or would write outside the test.
	notRun    = regexp.MustCompile(`^(docker |go install )`)
	serving   = regexp.MustCompile(`^(rollcall|go run \.) (serve|demo)\b`)
	assigning = regexp.MustCompile(`^(\w+)=`)
	// addsChannel and mailServer find the lines that name another side.
	addsChannel = regexp.MustCompile(`rollcall channel (add|edit) |/api/v1/channels`)
	mailServer  = regexp.MustCompile(`smtps?://[^'"\s]+`)
)

const repositoryRoot = "../.."

// pagesOfTheManual gives the text of the README and of each page under docs, by its path from the repository's root.
func pagesOfTheManual(t *testing.T) map[string]string {
	repository := os.DirFS(repositoryRoot)
	paths, err := fs.Glob(repository, "docs/*.md")
	must(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, "README.md", "README.zh-CN.md") {
		text, err := fs.ReadFile(repository, path)
		must(t, err)
		pages[path] = string(text)
	}
	return pages
}

// The commands of each page run in their order, on sample data of its own. Docker and go install are
// left out, and make gets a dry run.
func TestTheCommandsOfTheManualRun(t *testing.T) {
	t.Parallel()
	for name, page := range pagesOfTheManual(t) {
		blocks := shellBlock.FindAllStringSubmatch(page, -1)
		if blocks == nil {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			for _, block := range blocks {
				for line := range strings.Lines(block[1]) {
					r.follow(line)
				}
			}
			for _, span := range codeSpan.FindAllStringSubmatch(page, -1) {
				if strings.HasPrefix(span[1], "rollcall ") && strings.Contains(span[1], "|") {
					r.follow(span[1])
				}
			}
		})
	}
}

func TestTheQueriesOfTheManualAreAnswered(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.run("rollcall audience save active 'signin or read or order'")
	asked := map[string]bool{}
	for name, page := range pagesOfTheManual(t) {
		for _, span := range codeSpan.FindAllStringSubmatch(shellBlock.ReplaceAllString(page, ""), -1) {
			text := span[1]
			if name == "docs/queries.md" && strings.HasPrefix(text, "[") {
				text = "signin" + text
			}
			if text == "days(signin[last 30d])" || text == "days((signin or read)[last 30d])" { // shown without a test
				text += " >= 1"
			}
			if aboutTheSample.MatchString(text) && !asked[text] {
				asked[text] = true
				command := "count"
				if _, err := query.ParseMetric(text); err == nil && strings.Contains(text, "(") {
					command = "metric"
				}
				r.run("rollcall " + command + " '" + text + "'")
			}
		}
	}
	if len(asked) < 45 {
		t.Errorf("only %d queries were found", len(asked))
	}
}

// reader is someone with a shell, sample data, and the files that the manual names.
type reader struct {
	t   *testing.T
	dir string
	env []string
	// places turns the manual's servers and dates into the test's.
	places []string
	served bool
	// delivers is set once there are receivers, and a dashboard to send to them.
	delivers bool
}

func newReader(t *testing.T) *reader {
	source, now := redistest.Single(t), time.Now().UTC()
	must(t, source.Client.SetBit(t.Context(), "sign:"+now.Format(time.DateOnly), 42, 1).Err())
	lastMonth := now.AddDate(0, 0, -now.Day()).Format("2006-01")
	r := &reader{t: t, dir: t.TempDir(), places: []string{
		"redis://localhost:6379", source.URL, "2026-12", lastMonth, "--listen :8080", "",
		"tail -n 0 -F", "cat", "tail -n +1 -F", "cat", // which end
	}}
	r.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "SHELL=/bin/bash", "TZ=UTC", "PASSWORD=correct horse", "ROLLCALL_REDIS=" + redistest.Single(t).URL,
	}
	r.writeFiles(lastMonth)
	r.run("rollcall generate --users 500 --days 70 --amounts && rollcall erase 42 --yes && rollcall tag add vip 42")
	r.follow("TOKEN=$(rollcall token add reader --role admin)")
	return r
}

func (r *reader) writeFiles(lastMonth string) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, err := zipper.Write([]byte(`{"user_id":7,"time":"2024-04-03","event":"signin"}`))
	must(r.t, errors.Join(err, zipper.Close()))
	for name, content := range map[string]string{
		"log.csv": "user_id,date,event,城市\n7,2024-04-03,signin,北京\n", "orders.txt": "user_id\tdate\n7\t2024-04-03\n",
		"日志.csv":     "用户ID,日期,事件\n7,2024-04-03,注册\n7,2024-04-04,签到\n",
		"orders.csv": "user_id,date,paid,实付,platform\n7,2024-04-05,19.90,¥19.9,ios\n", "订单.csv": "用户ID,日期,金额,平台\n7,2024-04-04,12元,iOS\n",
		"warehouse/orders/dt=2024-04-08/platform=ios/part-0.csv": "user_id,paid\n7,19.90\n",
		"cdnow.txt":                        "customer_id date number_of_cds dollar_value\n00001 19970101 1 11.77\n",
		"log.jsonl":                        `{"user_id":7,"time":"2024-04-06","event":"read","properties":{"$os":"iOS"}}`,
		"events.jsonl":                     `{"user_id":7,"event":"order","revenue":5}` + "\n",
		"service.log." + lastMonth + "-01": `{"type":"track","event":"visit","distinct_id":"7","time":1712131200000,"properties":{}}`,
		"segment-logs/1.json":              `{"type":"track","event":"visit","userId":"8","timestamp":"2024-04-03T09:00:00Z","context":{"os":{"name":"iOS"}}}`,
		"today.txt":                        "7\n8\n", "vip.txt": "7\n", "lapsed.txt": "43\n", "users.csv": "user_id,city,plan\n7,上海,pro\n", "log.jsonl.gz": packed.String(),
		"amplitude.jsonl": `{"user_id":"7","event_time":"2024-04-03 20:00:00.008000","event_type":"signin"}`,
		"access.log":      `192.0.2.1 - - [03/Apr/2024:10:05:03 +0000] "GET /a HTTP/1.1" 200 12` + "\n",
	} {
		must(r.t, os.MkdirAll(filepath.Join(r.dir, filepath.Dir(name)), 0o700))
		must(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600))
	}
	book := excelize.NewFile()
	must(r.t, errors.Join(
		book.SetSheetName("Sheet1", "April"),
		book.SetSheetRow("April", "A1", &[]string{"user_id", "date", "event"}),
		book.SetSheetRow("April", "A2", &[]string{"7", "2024-04-03", "order"}),
		book.SaveAs(filepath.Join(r.dir, "report.xlsx")),
	))
}

// follow does what a line says. A comment that is JSON is the answer to expect.
func (r *reader) follow(line string) {
	r.t.Helper()
	line, comment, _ := strings.Cut(strings.TrimSpace(line), "  # ")
	if strings.HasPrefix(line, "curl ") && !r.served {
		r.serve("rollcall serve")
	}
	if cluster := "redis+cluster://db1:6379"; strings.Contains(line, cluster) {
		r.places = append(r.places, cluster, redistest.Cluster(r.t).URL)
	}
	r.prepareDelivery(line)
	r.prepareTopic(line)
	switch variable := assigning.FindStringSubmatch(line); {
	case notRun.MatchString(line):
		r.t.Log("not run:", line)
	case strings.HasPrefix(line, "make "): // these would run this test again
		root, err := filepath.Abs(repositoryRoot)
		must(r.t, err)
		r.run("cd '" + root + "' && " + line + " --dry-run")
	case serving.MatchString(line):
		r.serve(strings.Replace(strings.TrimRight(line, "& "), "go run .", "rollcall", 1))
	case variable != nil:
		r.env = append(r.env, variable[0]+r.run(line+`; printf %s "$`+variable[1]+`"`))
	default:
		if output := r.run(line); strings.HasPrefix(comment, "{") && strings.TrimSpace(output) != comment {
			r.t.Errorf("%s printed %s, want %s", line, output, comment)
		}
	}
}

// prepareDelivery gives a line the other side that it needs, on loopback. It stops at an address that is spelled out,
// which a later line would dial.
func (r *reader) prepareDelivery(line string) {
	r.t.Helper()
	if server := mailServer.FindString(line); server != "" {
		r.places = append(r.places, server, receivertest.Mailpit(r.t).URL)
	}
	if !addsChannel.MatchString(line) {
		return
	}
	if strings.Contains(strings.Replace(line, "http://127.0.0.1:8080/", "", 1), "://") {
		r.t.Fatalf("%s has an address; write $ROBOT_URL or $HOOK_URL", line)
	}
	if !r.delivers {
		r.env, r.delivers = append(r.env, receiverVariables(r.t)...), true
		r.saveMorningDashboard()
	}
}

func (r *reader) saveMorningDashboard() {
	svc, err := service.Open(r.t.Context(), service.Config{Redis: r.run(`printf %s "$ROLLCALL_REDIS"`)})
	must(r.t, err)
	defer svc.Close()
	reports := report.New(svc)
	saved, err := reports.Create(r.t.Context(), "ann", report.Definition{Heading: report.Heading{Title: "Daily users"}, Analysis: "count", Params: "q=signin&to=yesterday"})
	must(r.t, err)
	_, err = reports.CreateDashboard(r.t.Context(), "ann", report.Layout{Heading: report.Heading{Title: "Morning"}, Tiles: []report.Tile{{Report: saved.ID}}})
	must(r.t, err)
}

func (r *reader) command(line string) *exec.Cmd {
	const strictCurl = `curl() { command curl --silent --fail-with-body "$@"; }; `
	cmd := exec.CommandContext(r.t.Context(), "bash", "-euo", "pipefail", "-c", strictCurl+strings.NewReplacer(r.places...).Replace(line))
	cmd.Dir, cmd.Env, cmd.Stderr = r.dir, r.env, r.t.Output()
	return cmd
}

func (r *reader) run(line string) string {
	r.t.Helper()
	output, err := r.command(line).Output()
	if err != nil {
		r.t.Errorf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

// serve leaves a dashboard running on a free port, which later lines reach in place of 8080.
func (r *reader) serve(line string) {
	r.t.Helper()
	cmd := r.command("exec " + line + " --listen 127.0.0.1:0")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	stdout, err := cmd.StdoutPipe()
	must(r.t, err)
	must(r.t, cmd.Start())
	r.t.Cleanup(func() { _ = cmd.Wait() }) // always the cancelled context
	ready, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil || !strings.Contains(ready, " is ready at ") && !strings.Contains(ready, "已就绪") {
		r.t.Fatalf("%s printed %q: %v", line, ready, err)
	}
	if _, address, plain := strings.Cut(strings.TrimSpace(ready), "http://"); plain && strings.Contains(line, "serve") {
		r.places, r.served = append(r.places, "127.0.0.1:8080", address), true
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
