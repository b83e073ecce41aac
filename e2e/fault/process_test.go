package fault_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

// jobVariable makes the test program a Rollcall that does one job, on the Redis that its argument names.
const jobVariable = "FAULT_TEST_JOB"

// imported lies in four segments, one of them of text ids.
var imported = append(numbered("text", 40), append(numbered("", 2000), append(numbered("100000", 10), numbered("200000", 10)...)...)...)

func runJob(job, url string) error {
	ctx, config := context.Background(), configAt(url, later)
	if job == "restore" {
		file, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		return service.Restore(ctx, config, bytes.NewReader(file), int64(len(file)), nil)
	}
	if job == "serve" {
		return deliverForever(ctx, url)
	}
	svc, err := service.Open(ctx, config)
	if err != nil {
		return err
	}
	if write := salesJobs[job]; write != nil {
		return write(ctx, svc)
	}
	switch job {
	case "deliver":
		return deliverOnce(ctx, svc)
	case "follow":
		followForever(ctx, svc)
		return nil
	case "pack":
		return svc.Tidy(ctx)
	case "upgrade":
		_, err := svc.Upgrade(ctx, nil)
		return err
	}
	return load(ctx, svc, "signin", imported, days...)
}

// killAgainAndAgain runs a job, and kills it when it has sent Redis more bytes than the time
// before, until it gets to its end. It calls inspect after each kill.
func killAgainAndAgain(t *testing.T, r *redistest.Redis, job string, input []byte, inspect func()) {
	t.Helper()
	proxy := r.Proxy(t)
	for allowed := int64(1000); ; allowed += allowed / 3 {
		proxy.Mend(t)
		proxy.StallAfter(allowed)
		cmd := exec.CommandContext(t.Context(), os.Args[0], proxy.URL+"?client_name=job")
		cmd.Env = append(os.Environ(), jobVariable+"="+job, "GORACE=atexit_sleep_ms=0")
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
		must(t, cmd.Start())
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		redistest.Await(t, "the job to end or stall", func() bool { return len(ended) > 0 || proxy.Stalled() })
		if !proxy.Stalled() {
			must(t, <-ended)
			return
		}
		must(t, cmd.Process.Kill())
		if err := <-ended; err == nil {
			t.Log("the job ended before it could be killed")
		}
		redistest.Await(t, "Redis to run what it was sent", func() bool {
			return !strings.Contains(r.Masters()[0].ClientList(t.Context()).Val(), "name=job")
		})
		expireLocks(t, r)
		inspect()
	}
}

// expireLocks spares the test the half minute in which a dead process's locks run out.
func expireLocks(t *testing.T, r *redistest.Redis) {
	t.Helper()
	locks, err := r.Keys(t.Context(), "rollcall:lock:*")
	must(t, err)
	for _, lock := range locks {
		if r.Client.TTL(t.Context(), lock).Val() == -1 {
			t.Errorf("%s never runs out", lock)
		}
		must(t, r.Client.Del(t.Context(), lock).Err())
	}
}

func wantImported(t *testing.T, svc *service.Service) {
	t.Helper()
	for _, q := range []string{on("signin", days[0]), on("signin", days[2]), "all"} {
		wantCount(t, svc, q, fmt.Sprint(len(imported), " complete"))
		wantMembers(t, svc, q, imported)
	}
}

func TestAnImportIsKilled(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t)
	svc, midway := open(t, r.URL), 0
	must(t, svc.Configure(t.Context(), "signin", service.NameSettings{Keep: new("90d")}))
	killAgainAndAgain(t, r, "import", nil, func() {
		switch got := count(t, svc, on("signin", days[2])); {
		case strings.HasSuffix(got, "partial"):
			midway++
		case got != "0 complete" && got != fmt.Sprint(len(imported), " complete"):
			t.Errorf("after a kill the day is %s", got)
		}
	})
	if midway == 0 {
		t.Error("no kill came in the middle of the data")
	}
	wantImported(t, svc)
	wantSound(t, svc)
}

func TestAPackingIsKilled(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t)
	svc, midway := open(t, r.URL), 0
	for day := days[0] - 7; day <= days[2]; day++ {
		signIn(t, svc, day.String(), imported...)
	}
	indexes, err := r.Keys(t.Context(), "*:index:*")
	must(t, err)
	// live counts the index entries that have the time of a live write, which packing clears.
	live := func() (n int) {
		for _, index := range indexes {
			n += strings.Count(fmt.Sprint(r.Client.HVals(t.Context(), index).Val()), fmt.Sprint(":", noon.Unix(), ":"))
		}
		return n
	}
	total := live()
	killAgainAndAgain(t, r, "pack", nil, func() {
		if n := live(); n > 0 && n < total {
			midway++
		}
		wantImported(t, open(t, r.URL))
	})
	if midway == 0 || live() > 0 {
		t.Errorf("%d kills came in the middle, and %d of %d segments are not packed", midway, live(), total)
	}
	wantSound(t, svc)
}

func TestAnUpgradeIsKilled(t *testing.T) {
	t.Parallel()
	r := redistest.Single(t)
	svc, midway := open(t, r.URL), 0
	must(t, svc.SetTimezone(t.Context(), configAt(r.URL, noon).Timezone))
	for _, key := range []string{"meta", "meta-copy"} {
		must(t, r.Client.HSet(t.Context(), "rollcall:{catalog}:"+key, "format", 1).Err())
	}
	must(t, load(t.Context(), svc, "signin", imported, days[0]-4, days[0]-3, days[0]-2, days[0]-1, days[0], days[2]))
	keys := func(glob string) int {
		found, err := r.Keys(t.Context(), glob)
		must(t, err)
		return len(found)
	}
	before := keys("*:day:*")
	killAgainAndAgain(t, r, "upgrade", nil, func() {
		if keys("*:day:*") < before {
			midway++
		}
		wantCount(t, open(t, r.URL), "signin["+(days[0]-4).String()+".."+days[0].String()+"]", fmt.Sprint(len(imported), " complete"))
	})
	// Two of the four segments have few users.
	if midway == 0 || keys("*:day:*") != before/2 || keys("*:month:*") != 2 {
		t.Errorf("%d kills came in the middle; %d of %d days have a key, and %d unions", midway, keys("*:day:*"), before, keys("*:month:*"))
	}
	wantImported(t, svc)
	wantSound(t, svc)
}

func TestARestoreIsKilled(t *testing.T) {
	t.Parallel()
	from, r := open(t, redistest.Single(t).URL), redistest.Single(t)
	must(t, load(t.Context(), from, "signin", imported, days...))
	var file bytes.Buffer
	must(t, from.Backup(t.Context(), &file, nil))

	svc, midway := open(t, r.URL), 0
	killAgainAndAgain(t, r, "restore", file.Bytes(), func() {
		if r.Client.DBSize(t.Context()).Val() == 0 {
			return
		}
		midway++
		_, opening := service.Open(t.Context(), configAt(r.URL, noon))
		_, asking := svc.Count(t.Context(), service.CountRequest{Query: "all"})
		_, writing := svc.Record(t.Context(), signIns("", "1")...)
		for _, err := range []error{opening, asking, writing, svc.Tidy(t.Context())} {
			wantUnavailable(t, err, "run it again")
		}
	})
	if midway == 0 {
		t.Error("no kill came in the middle")
	}
	wantImported(t, svc)
	wantSound(t, svc)
}
