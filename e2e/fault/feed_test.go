package fault_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/intake"
)

// followForever is the job that does what serve does for feeds.
func followForever(ctx context.Context, svc *service.Service) {
	warn := func(job string, err error) { log.Println(job, err) }
	go svc.KeepMerging(ctx, warn)
	intake.New(svc).FollowFeeds(ctx, warn)
}

// feedTrial is a feed whose server is killed again and again.
type feedTrial struct {
	redis *redistest.Redis
	// setup must put the rows into the event pay, with the amount revenue and the property platform.
	setup intake.FeedSetup
	// put adds sales to the source. A user anon:N has not logged in, and a user N+anon:M is N logging in from anon:M.
	put func(sales []sale)
	// logins allows those two kinds of user.
	logins bool
	// bury, if it is set, does what the source would do some time after its reader has died.
	bury func(feedID string)
	// backlog, if it is set, is the sales of each round, and the server is killed once a random part of them is written.
	// It is for a source that notes its position only after several batches.
	backlog int
	// job is the server: follow, or with the build tag servers also real-serve.
	job   string
	kills int
	seed  uint64
}

// salesStory draws sales, and knows whose they are in the end.
type salesStory struct {
	dice   *rand.Rand
	logins bool
	sales  []sale
	links  map[string]string
}

func (s *salesStory) draw(n int) (sales []sale) {
	for range n {
		// The users lie in three segments of numbers, and in one of text ids. Each anonymous id has one user.
		who := s.dice.IntN(600)
		user := []string{fmt.Sprint(who), fmt.Sprint(1_000_000 + who), fmt.Sprint(7_000_000 + who), fmt.Sprint("text", who)}[who%4]
		anonymous := fmt.Sprint(service.AnonymousPrefix, "a", who)
		drawn := sale{user: user, day: days[s.dice.IntN(3)], cents: s.dice.Int64N(100_000) - 10_000, platform: platforms[s.dice.IntN(2)]}
		switch kind := s.dice.IntN(50); {
		case s.logins && kind == 0:
			s.links[anonymous], drawn.user = user, user+"+"+anonymous
		case s.logins && kind < 20:
			drawn.user = anonymous
		}
		sales = append(sales, drawn)
	}
	s.sales = append(s.sales, sales...)
	return sales
}

// model is the sales under the ids that they end with.
func (s *salesStory) model() []sale {
	sales := slices.Clone(s.sales)
	for i := range sales {
		sales[i].user, _, _ = strings.Cut(sales[i].user, "+")
		if user, linked := s.links[sales[i].user]; linked {
			sales[i].user = user
		}
	}
	return sales
}

// scriptsRun counts the scripts that Redis has been given.
func scriptsRun(t *testing.T, r *redistest.Redis) (n int) {
	for _, master := range r.Masters() {
		stats, err := master.InfoMap(t.Context(), "commandstats").Result()
		must(t, err)
		calls, _, _ := strings.Cut(strings.TrimPrefix(stats["Commandstats"]["cmdstat_evalsha"], "calls="), ",")
		count, _ := strconv.Atoi(calls)
		n += count
	}
	return n
}

// killServer runs a job until its moment is due, and returns once Redis has run what it sent and its locks are gone.
func killServer(t *testing.T, r *redistest.Redis, job string, due func() bool) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], r.URL+"?client_name=job")
	cmd.Env, cmd.Stderr = append(os.Environ(), jobVariable+"="+job), os.Stderr
	must(t, cmd.Start())
	redistest.Await(t, "the moment to kill", due)
	must(t, cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
	redistest.Await(t, "Redis to run what it was sent", func() bool {
		return !slices.ContainsFunc(r.Masters(), func(n *redistest.Node) bool { return strings.Contains(n.ClientList(t.Context()).Val(), "name=job") })
	})
	expireLocks(t, r)
}

// run kills the server each time after a random number of its scripts, lets the feed catch up, and compares the store with the model.
func (f feedTrial) run(t *testing.T) {
	ctx, svc := t.Context(), openWith(t, configAt(f.redis.URL, later))
	in, told := intake.New(svc), &salesStory{dice: rand.New(rand.NewPCG(f.seed, 0)), logins: f.logins, links: map[string]string{}}
	must(t, svc.Configure(ctx, "pay", service.NameSettings{Amounts: &service.NameList{"revenue"}, Properties: &service.NameList{"platform"}}))
	f.put(told.draw(100))
	feed, err := in.AddFeed(ctx, "ann", f.setup)
	must(t, err)
	taken := func() int {
		status, err := in.Feed(ctx, feed.ID)
		if must(t, err); status.SetAside > 0 {
			t.Fatalf("the feed has set aside %d rows", status.SetAside)
		}
		return int(status.Taken)
	}
	written := func() int {
		times, err := total(ctx, svc, "times(pay)", "")
		must(t, err)
		n, _ := strconv.Atoi(strings.Fields(times)[0])
		return n
	}
	midway := 0
	for kill := 0; kill < f.kills || midway == 0; kill++ {
		if kill > 10*f.kills {
			t.Fatal("no kill came between writing rows and noting that")
		}
		f.put(told.draw(cmp.Or(f.backlog, 1500)))
		before, last := taken(), scriptsRun(t, f.redis)+1+told.dice.IntN(60)
		due := func() bool { return scriptsRun(t, f.redis) >= last || taken() >= before+1500 }
		caught := func() bool { return written() > taken() }
		if f.backlog > 0 {
			enough := len(told.sales) - f.backlog + 1 + told.dice.IntN(f.backlog*3/4)
			due = func() bool { return written() >= enough }
			caught = func() bool { return written() < len(told.sales)-f.backlog/100 }
		}
		if killServer(t, f.redis, f.job, due); f.bury != nil {
			f.bury(feed.ID)
		}
		if caught() {
			midway++
		}
	}
	t.Logf("seed %d: %d kills found rows that were written and not noted; %d sales and %d logins", f.seed, midway, len(told.sales), len(told.links))
	must(t, in.CatchUp(ctx, feed.ID))
	wantSales(t, svc, told.model())
	wantSound(t, svc)
}

// wantSales compares the users of each day, and the sums of all users and of some single ones.
func wantSales(t *testing.T, svc *service.Service, sales []sale) {
	t.Helper()
	must(t, compareSums(t.Context(), svc, "pay", "", sales))
	those := func(wanted func(sale) bool) []sale {
		return slices.DeleteFunc(slices.Clone(sales), func(s sale) bool { return !wanted(s) })
	}
	for _, day := range days[:3] {
		var users []string
		for _, s := range those(func(s sale) bool { return s.day == day }) {
			users = append(users, s.user)
		}
		wantMembers(t, svc, on("pay", day), slices.Compact(slices.Sorted(slices.Values(users))))
	}
	for i, one := range sales[:40] {
		tag := fmt.Sprint("one", i)
		must(t, failure(svc.ChangeTag(t.Context(), service.TagChange{Tag: tag, Add: []service.UserID{service.UserID(one.user)}})))
		must(t, compareSums(t.Context(), svc, "pay", tag, those(func(s sale) bool { return s.user == one.user })))
	}
}
