package delivery_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"rollcall/internal/receivertest"
	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/report"
)

const day = 24 * time.Hour

// alarm is an alert with the webhook that it tells.
type alarm struct {
	*office
	hook
	alert string
}

// alarm saves a rule, written as the API takes it.
func (o *office) alarm(rule string) alarm {
	o.t.Helper()
	channels, err := o.Channels(o.ctx)
	o.must(err)
	a := alarm{office: o, hook: o.hook("hook "+strconv.Itoa(len(channels)), delivery.Webhook)}
	saved, err := o.CreateAlert(o.ctx, "ada", a.rule(rule))
	o.must(err)
	a.alert = saved.ID
	return a
}

func (a alarm) rule(text string) delivery.Rule {
	rule := delivery.Rule{Title: "DAU", Channels: []string{a.id}}
	a.must(json.Unmarshal([]byte("{"+text+"}"), &rule))
	return rule
}

// checks expects a check's status and value, such as "firing 3", and words of its reason.
func (a alarm) checks(want, reason string) {
	a.t.Helper()
	v, err := a.CheckAlert(a.ctx, a.alert)
	a.must(err)
	if got := strings.TrimSpace(fmt.Sprint(v.Status, " ", v.Value)); got != want || !strings.Contains(v.Reason, reason) {
		a.t.Fatalf("checking %s: got %s (%s), want %s (%s)", v.Period, got, v.Reason, want, reason)
	}
}

// after lets some time pass, has the schedule judge and send, and expects the statuses that have been told so far.
func (a alarm) after(d time.Duration, want string) {
	a.t.Helper()
	a.pass(d)
	a.must(a.CheckDue(a.ctx))
	a.must(a.SendDue(a.ctx))
	a.told(want)
}

func (a alarm) told(want string) {
	a.t.Helper()
	var statuses []string
	for _, m := range a.Messages() {
		var payload struct {
			Data struct{ Alert struct{ ID, Status string } }
		}
		a.must(json.Unmarshal([]byte(m.Body), &payload))
		same(a.t, "the alert of "+m.Body, payload.Data.Alert.ID, a.alert)
		statuses = append(statuses, payload.Data.Alert.Status)
	}
	same(a.t, "told", strings.Join(statuses, " "), want)
}

func (a alarm) says(words ...string) {
	a.t.Helper()
	all := a.Messages()
	for _, word := range words {
		if last := all[len(all)-1].Body; !strings.Contains(last, word) {
			a.t.Errorf("the message lacks %q: %s", word, last)
		}
	}
}

func (a alarm) state() delivery.Alert {
	a.t.Helper()
	alert, err := a.Alert(a.ctx, a.alert)
	a.must(err)
	return alert
}

func (a alarm) history() string {
	a.t.Helper()
	changes, err := a.AlertHistory(a.ctx, a.alert)
	a.must(err)
	var lines []string
	for _, c := range changes {
		line := string(c.Status)
		if c.Muted {
			line += "(muted)"
		} else if c.Edited {
			line += "(edited)"
		}
		lines = append([]string{line}, lines...)
	}
	return strings.Join(lines, " ")
}

// record writes an event of the users 1 to n.
func (o *office) record(event, when string, n int) {
	o.t.Helper()
	events := make([]service.Event, n)
	for i := range events {
		events[i] = service.Event{Event: event, User: service.UserID(strconv.Itoa(i + 1)), Time: when}
	}
	o.must(errorOf(o.service.Record(o.ctx, events...)))
}

func (o *office) importOrders(rows string) {
	o.t.Helper()
	o.must(errorOf(importer.Import(o.ctx, o.service, strings.NewReader("user,time\n"+rows), importer.Options{Event: "order"}, nil)))
}

const (
	dau    = `"metric":"users(signin)",`
	fewDAU = dau + `"below":4`
)

// inAlertOffices plays each case in a store of its own.
func inAlertOffices(t *testing.T, cases map[string]func(*testing.T, *office)) {
	t.Parallel()
	redis := redistest.Single(t)
	for name, play := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, newOffice(t, redis))
		})
	}
}

func TestAlertConditions(t *testing.T) {
	inAlertOffices(t, map[string]func(*testing.T, *office){
		"thresholds are exact": func(_ *testing.T, o *office) {
			o.record("signin", "2037-12-17", 5)
			o.record("order", "2037-12-17", 1)
			o.record("order", "2037-12-24", 2)
			for rule, want := range map[string]string{
				dau + `"below":3`: "ok 3", dau + `"below":3.000000000000000000001`: "firing 3",
				dau + `"above":3`: "ok 3", dau + `"above":0`: "firing 3", dau + `"above":"2,999e-3"`: "firing 3",
				dau + `"drop":0.4`: "firing 3", dau + `"drop":"40.001%"`: "ok 3", dau + `"rise":0`: "ok 3",
				dau + `"where":"order","below":3`: "firing 2", dau + `"no_data":true`: "ok 3",
				`"metric":"users(order)","rise":1`: "firing 2", `"metric":"users(order)","rise":1.01`: "ok 2",
				`"metric":"users(order) - users(signin)","below":-0.5`:                   "firing -1",
				`"metric":"users(order) - users(signin)","rise":0.75`:                    "firing -1",
				`"metric":"users(order) / users(signin)","below":0.66666666666666666667`: "firing 0.66666666666666666667",
				`"metric":"users(signin[yesterday])","below":3`:                          "ok 3",
				`"metric":"users(signin and signin[this month])","below":4`:              "firing 3",
			} {
				o.t.Log(rule)
				o.alarm(rule).checks(want, "")
			}
		},
		"silence is zero unless the rule says otherwise": func(_ *testing.T, o *office) {
			o.pass(day)
			o.alarm(fewDAU).checks("firing 0", "")
			o.alarm(fewDAU+`,"no_data":true`).checks("no-data", "Nothing was recorded for 25 Dec 2037")
			o.alarm(dau+`"no_data":true`).checks("no-data", "Nothing was recorded")
			o.alarm(`"metric":"1 / users(signin)","below":1`).checks("no-data", "nothing to divide by")
		},
		"days before the data": func(_ *testing.T, o *office) {
			o.alarm(dau+`"rise":0.1`).checks("no-data 3", "The data begins after 17 Dec 2037")
			o.record("order", "2037-12-25", 1)
			o.alarm(`"metric":"users(order)","below":1`).checks("no-data", "The data begins after 24 Dec 2037")
		},
		"a lost day": func(t *testing.T, o *office) {
			o.record("signin", "2037-12-17", 9)
			keys, err := o.redis.Keys(o.ctx, o.prefix+":*:day:2037-12-24:signin")
			o.must(err)
			o.must(o.redis.Client.Del(o.ctx, keys...).Err())
			a := o.alarm(dau + `"drop":0.1`)
			a.checks("no-data", "Data of signin for 2037-12-24 is gone from Redis")
			a.says("No data: DAU", "has expired, is lost or is still being imported")
			if body := a.Messages()[0].Body; strings.Contains(body, "gone from Redis") || strings.Contains(body, "▼") {
				t.Errorf("the message has a note or a change: %s", body)
			}
			o.record("signin", "2037-12-24", 1)
			o.alarm(fewDAU).checks("no-data", "is lost")
			o.pass(7 * day)
			a.checks("no-data 0", "no number from a week before")
			a.told("no-data")
		},
		"an expired day": func(_ *testing.T, o *office) {
			o.must(o.service.Configure(o.ctx, "play", service.NameSettings{Keep: new("3d")}))
			o.record("play", "2037-12-25", 1)
			o.pass(8 * day)
			o.record("play", "2038-01-01", 5)
			o.alarm(`"metric":"users(play)","rise":0.1`).checks("no-data 5", "Data of play for 2037-12-25 has expired")
		},
		"a deleted day": func(_ *testing.T, o *office) {
			o.must(o.service.DeleteDays(o.ctx, service.DayRange{Event: "signin", From: "2037-12-24", To: "2037-12-24"}))
			o.alarm(fewDAU).checks("no-data", "was deleted")
		},
		"a day that is not imported": func(_ *testing.T, o *office) {
			o.importOrders("1,2037-12-22\n1,2037-12-23\n")
			o.alarm(`"metric":"users(order)","below":1`).checks("no-data", "has not been imported yet")
			o.alarm(`"metric":"users(signin and order[last 2d])","below":9`).checks("no-data", "has not been imported yet")
			o.alarm(`"metric":"users(signin and order[yesterday])","below":9`).checks("firing 1", "")
		},
		"a deleted event": func(t *testing.T, o *office) {
			a := o.alarm(fewDAU)
			a.after(0, "firing")
			o.must(o.service.Delete(o.ctx, "signin"))
			a.after(5*time.Minute, "firing no-data")
			if alert := a.state(); !strings.Contains(alert.Reason, "cannot be worked out for 24 Dec 2037") || !strings.Contains(alert.Reason, "signin") || alert.Failure != "" {
				t.Errorf("got %+v", alert)
			}
		},
		"by the hour": func(t *testing.T, o *office) {
			o.must(o.service.Configure(o.ctx, "signin", service.NameSettings{Hourly: new(true)}))
			o.record("signin", "2037-12-18T07:10:00+08:00", 4)
			o.record("signin", "2037-12-18T08:10:00+08:00", 4)
			o.record("signin", "2037-12-25T07:59:59+08:00", 3)
			o.record("signin", "2037-12-25T08:00:00+08:00", 4)
			a := o.alarm(dau + `"unit":"hour","drop":0.25`)
			o.alarm(`"metric":"users(signin and signin[today-7d..yesterday])","unit":"hour","below":4`).checks("firing 3", "")
			a.after(4*time.Minute, "")
			a.after(time.Minute, "firing")
			a.says("25 Dec 2037, 07:00", "▼ 25.0% on the week", "A week before it was 4.", `"period":"2037-12-25T07"`)
			a.after(time.Hour, "firing ok")
			same(t, "period", a.state().Period, "2037-12-25T08")
		},
		"hours that a file has not reached": func(_ *testing.T, o *office) {
			o.importOrders("1,2037-12-23 06:00:00\n")
			o.must(o.service.Configure(o.ctx, "order", service.NameSettings{Hourly: new(true)}))
			o.importOrders("1,2037-12-25 06:00:00\n")
			a := o.alarm(`"metric":"users(order)","unit":"hour","below":1`)
			a.checks("no-data", "has not been imported yet")
			o.pass(16 * time.Hour)
			a.checks("no-data", "25 Dec 2037, 23:00 has not been imported yet")
		},
		"only a file's own rows say how far it has come": func(_ *testing.T, o *office) {
			o.importOrders("1,2037-12-23 06:00:00\n")
			o.must(o.service.Configure(o.ctx, "order", service.NameSettings{Hourly: new(true)}))
			o.must(o.service.Configure(o.ctx, "signin", service.NameSettings{Hourly: new(true)}))
			o.pass(30 * time.Minute)
			o.importOrders("1,2037-12-25 06:00:00\n")
			o.record("signin", "2037-12-25T07:10:00+08:00", 1)
			o.record("signin", "2037-12-25T08:10:00+08:00", 1)
			o.alarm(`"metric":"users(order) / users(signin)","unit":"hour","below":1`).checks("no-data", "has not been imported yet")
			o.importOrders("2,2037-12-25 08:20:00\n")
			o.alarm(`"metric":"users(order and signin)","unit":"hour","below":1`).checks("firing 0", "")
		},
		"a day whose file came before it was over": func(_ *testing.T, o *office) {
			o.importOrders("1,2037-12-24\n2,2037-12-24\n1,2037-12-25\n")
			o.pass(day)
			a := o.alarm(`"metric":"users(order)","below":2`)
			a.checks("no-data", "has not been imported yet")
			o.alarm(`"metric":"users(order[last 2d])","below":3`).checks("no-data", "has not been imported yet")
			o.alarm(`"metric":"users(signin and order[2037-12-24..2037-12-25])","below":1`).checks("firing 0", "")
			o.importOrders("1,2037-12-26\n")
			a.checks("firing 1", "")
		},
		"an import that was stopped": func(t *testing.T, o *office) {
			const file = "user,time\n1,2037-12-24\n"
			ctx, stop := context.WithCancel(o.ctx)
			defer stop()
			if _, err := importer.Import(ctx, o.service, strings.NewReader(file), importer.Options{Event: "signin"}, func(int, int) { stop() }); err == nil {
				t.Fatal("the import was not stopped")
			}
			a := o.alarm(fewDAU)
			a.checks("no-data", "An import of signin for 2037-12-24 has not finished")
			o.must(errorOf(importer.Import(o.ctx, o.service, strings.NewReader(file), importer.Options{Event: "signin"}, nil)))
			a.checks("firing 3", "")
		},
		"a funnel is judged once its window has closed": func(t *testing.T, o *office) {
			o.record("order", "2037-12-22", 1)
			o.record("order", "2037-12-25", 3)
			for metric, want := range map[string]string{
				"users(funnel(signin, order, 0d))":              "0 2037-12-24",
				"users(funnel(signin, order, 2d))":              "1 2037-12-22",
				"users(after(signin, order, 0..2d))":            "1 2037-12-22",
				"users(after(signin[yesterday], order, 0..2d))": "1 2037-12-23",
				"users(funnel(signin, order, 2d)[today])":       "1 2037-12-22",
				"users(funnel(signin, order, 2d)[yesterday])":   "1 2037-12-23",
				"users(funnel(signin, order, 2d)[today-2d])":    "1 2037-12-24",
			} {
				a := o.alarm(`"metric":"` + metric + `","below":9`)
				a.after(0, "firing")
				b, err := o.Backtest(o.ctx, a.state().Rule)
				o.must(err)
				for _, v := range []delivery.Verdict{a.state().Verdict, b.Periods[len(b.Periods)-1]} {
					same(t, metric, fmt.Sprint(v.Status, " ", v.Value, " ", v.Period), "firing "+want)
				}
			}
		},
		"retention counts from the day that is judged": func(_ *testing.T, o *office) {
			o.record("signin", "2037-12-16", 2)
			o.record("signin", "2037-12-17", 2)
			o.record("signin", "2037-12-23", 6)
			const retained = `"metric":"users(signin and signin[yesterday]) / users(signin[yesterday])",`
			o.alarm(retained+`"drop":"66%"`).checks("firing 0.33333333333333333333", "")
			o.alarm(retained+`"drop":"67%"`).checks("ok 0.33333333333333333333", "")
			const asOnAPage = `"metric":"users(signin[yesterday] and signin[today-2d]) / users(signin[today-2d])",`
			o.alarm(asOnAPage+`"drop":"66%"`).checks("firing 0.33333333333333333333", "")
		},
	})
}

func TestAlertRefusals(t *testing.T) {
	t.Parallel()
	o := newOffice(t, redistest.Single(t))
	o.must(errorOf(o.service.Record(o.ctx, service.Event{Event: "order", User: "1", Amounts: &service.Amounts{"revenue": amount.Whole(5)}})))
	o.must(o.service.Configure(o.ctx, "order", service.NameSettings{Hourly: new(true)}))
	a := o.alarm(fewDAU)
	for _, c := range []struct{ rule, field, words string }{
		{`"title":" ",` + fewDAU, "title", "empty"},
		{`"below":1`, "metric", "needs a metric"},
		{`"metric":"users(signin)"`, "below", "needs a condition"},
		{fewDAU + `,"above":9`, "above", "only one"},
		{dau + `"below":"few"`, "below", "not a decimal"},
		{dau + `"below":1e999999999`, "below", "not a decimal"},
		{dau + `"below":1e40`, "below", "not a decimal"},
		{dau + `"drop":1e-40`, "drop", "not a decimal"},
		{dau + `"below":"0,125"`, "below", "not a decimal"},
		{dau + `"below":true`, "below", "not a decimal"},
		{dau + `"drop":20`, "drop", "20% is 0.2"},
		{dau + `"rise":-1`, "rise", "negative"},
		{fewDAU + `,"unit":"week"`, "unit", "day or hour"},
		{fewDAU + `,"unit":"hour"`, "unit", "not counted by the hour"},
		{`"metric":"sum(order, revenue)","unit":"hour","below":1`, "metric", "kept by the day"},
		{`"metric":"users(order[today])","unit":"hour","below":1`, "unit", "same in every hour"},
		{`"metric":"users(order)","where":"signin[last 7d]","unit":"hour","drop":0.1`, "unit", "end it yesterday"},
		{`"metric":"users(signon)","below":1`, "metric", "signin"},
		{`"metric":"3","below":1`, "metric", "same every day"},
		{`"metric":"users(all)","below":1`, "metric", "no event"},
		{fewDAU + `,"where":"vip"`, "where", "vip"},
		{fewDAU + `,"wait":1440`, "wait", "from 0 to"},
		{fewDAU + `,"channels":[]`, "channels", "choose a channel"},
		{fewDAU + `,"redis":"memory"`, "metric", "not both"},
		{`"redis":"disk"`, "redis", "evictions"},
		{`"redis":"memory","above":90`, "above", "90% is 0.9"},
		{`"redis":"evictions","above":1`, "above", "no meaning"},
	} {
		_, err := o.CreateAlert(o.ctx, "ada", a.rule(c.rule))
		if err == nil || fault.From(err).Field != c.field || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%s: got %#v, want %q in %s", c.rule, err, c.words, c.field)
		}
	}
	refused(t, errorOf(o.UpdateAlert(o.ctx, "bo", a.alert, 7, a.rule(fewDAU))), fault.Conflict, "version", "ada saved this")
	refused(t, errorOf(o.MuteAlert(o.ctx, a.alert, delivery.Mute{})), fault.InvalidInput, "for", "either")
	refused(t, errorOf(o.MuteAlert(o.ctx, a.alert, delivery.Mute{For: "forever"})), fault.InvalidInput, "for", "within the next year")
	refused(t, errorOf(o.MuteAlert(o.ctx, a.alert, delivery.Mute{Until: eight})), fault.InvalidInput, "until", "within the next year")
	alerts, err := o.Alerts(o.ctx)
	o.must(err)
	same(t, "alerts", len(alerts), 1)

	a.checks("firing 3", "")
	o.must(o.DeleteAlert(o.ctx, a.alert))
	refused(t, errorOf(o.CheckAlert(o.ctx, a.alert)), fault.NotFound, "", "no such alert")
	same(t, "keys left", o.redis.Client.Exists(o.ctx, o.key("alerts"), o.key("progress"), o.key("history:"+a.alert)).Val(), 0)
}

func TestAlertMessages(t *testing.T) {
	inAlertOffices(t, map[string]func(*testing.T, *office){
		"one when it fires and one when it ends": func(t *testing.T, o *office) {
			a := o.server(delivery.Config{BaseURL: "https://stats.example"}).alarm(fewDAU)
			same(t, "status", a.state().Status, delivery.OK)
			v, err := a.CheckAlert(o.ctx, a.alert)
			o.must(err)
			answer, _ := json.Marshal(v)
			same(t, "answer", string(answer), `{"status":"firing","value":3,"period":"2037-12-24"}`)
			a.told("firing")
			a.says("Firing: DAU", "“users of signin” for a day is below 4", "24 Dec 2037", "https://stats.example/alerts/"+a.alert)
			a.checks("firing 3", "")
			a.after(10*time.Minute, "firing")
			o.signIn("2037-12-24", "late")
			a.after(4*time.Minute, "firing")
			a.after(time.Minute, "firing ok")
			a.says("Back to normal: DAU", `"previous":"firing"`)
			same(t, "since", a.state().Since, o.now().UTC())
			same(t, "history", a.history(), "firing ok")
		},
		"a day settles, and only the last one counts": func(t *testing.T, o *office) {
			a := o.alarm(dau + `"below":1`)
			a.after(0, "")
			a.after(16*time.Hour+4*time.Minute, "")
			a.after(time.Minute, "firing")
			o.pass(3 * day)
			o.signIn("2037-12-26", "1")
			a.after(0, "firing")
			same(t, "period", a.state().Period, "2037-12-28")
		},
		"an import is waited for": func(t *testing.T, o *office) {
			o.importOrders("1,2037-12-22\n1,2037-12-23\n")
			a, hasty := o.alarm(`"metric":"users(order)","below":1`), o.alarm(`"metric":"users(order)","below":1,"wait":0`)
			a.after(55*time.Minute, "")
			hasty.told("no-data")
			same(t, "awaited", a.state().Awaited, "2037-12-24")
			a.after(5*time.Minute, "no-data")
			o.importOrders("1,2037-12-24\n")
			a.after(5*time.Minute, "no-data ok")
			a.says("Data is back, and OK: DAU")
		},
		"muting": func(t *testing.T, o *office) {
			a := o.alarm(fewDAU)
			o.must(errorOf(o.MuteAlert(o.ctx, a.alert, delivery.Mute{For: "1h"})))
			a.checks("firing 3", "")
			a.after(59*time.Minute, "")
			a.after(time.Minute, "firing")
			same(t, "muted", a.state().MutedUntil.IsZero(), true)

			o.must(errorOf(o.MuteAlert(o.ctx, a.alert, delivery.Mute{Until: eight.Add(day + time.Hour)})))
			o.signIn("2037-12-24", "late")
			a.after(5*time.Minute, "firing")
			a.after(day, "firing")
			same(t, "history", a.history(), "firing(muted) ok(muted) firing")

			o.must(errorOf(o.MuteAlert(o.ctx, a.alert, delivery.Mute{For: "7d"})))
			o.record("signin", "2037-12-25", 4)
			a.after(5*time.Minute, "firing")
			o.must(errorOf(o.UnmuteAlert(o.ctx, a.alert)))
			a.told("firing ok")
		},
		"a backup has its rule, status, mute and history": func(t *testing.T, o *office) {
			a := o.alarm(fewDAU)
			a.after(0, "firing")
			muted, err := o.MuteAlert(o.ctx, a.alert, delivery.Mute{For: "1h"})
			o.must(err)
			a.office = o.restored()
			same(t, "the mute", a.state().MutedUntil, muted.MutedUntil)
			a.after(2*time.Hour, "firing")
			a.record("signin", "2037-12-24", 4)
			a.after(5*time.Minute, "firing ok")
			same(t, "history", a.history(), "firing ok")
		},
		"editing": func(t *testing.T, o *office) {
			a := o.alarm(fewDAU)
			a.after(0, "firing")
			o.must(errorOf(o.UpdateAlert(o.ctx, "bo", a.alert, 1, a.rule(dau+`"below":4.0,"title":"Sign-ins","wait":5`))))
			a.after(5*time.Minute, "firing")
			o.must(errorOf(o.UpdateAlert(o.ctx, "bo", a.alert, 2, a.rule(dau+`"below":2`))))
			o.must(errorOf(o.UnmuteAlert(o.ctx, a.alert)))
			a.told("firing") // nothing is said of a condition until it is judged
			a.after(0, "firing ok")
			same(t, "history", a.history(), "firing ok(edited)")
			o.must(errorOf(o.UpdateAlert(o.ctx, "bo", a.alert, 3, a.rule(dau+`"below":1`))))
			a.after(0, "firing ok")
			o.must(errorOf(o.UpdateAlert(o.ctx, "bo", a.alert, 4, a.rule(dau+`"above":2`))))
			a.after(0, "firing ok firing")
			o.must(errorOf(o.UpdateAlert(o.ctx, "bo", a.alert, 5, a.rule(dau+`"above":1`))))
			a.after(0, "firing ok firing firing")
			a.after(5*time.Minute, "firing ok firing firing")
		},
		"a receiver that is down": func(t *testing.T, o *office) {
			a := o.alarm(fewDAU)
			a.Next(receivertest.Answer{Status: http.StatusServiceUnavailable})
			a.checks("firing 3", "")
			same(t, "waiting", o.outbox().Waiting[0].Origin.Alert, a.alert)
			a.after(time.Minute, "firing")
		},
		"a receiver that hangs": func(t *testing.T, o *office) {
			a := o.alarm(fewDAU)
			release := a.Hang()
			a.checks("firing 3", "")
			same(t, "waiting", len(o.outbox().Waiting), 1)
			release()
			redistest.Await(t, "the message is sent", func() bool { return len(o.outbox().Waiting) == 0 })
			a.told("firing")
		},
		"its channels are deleted": func(t *testing.T, o *office) {
			a := o.alarm(fewDAU)
			o.must(o.DeleteChannel(o.ctx, a.id))
			a.checks("firing 3", "")
			same(t, "failure", a.state().Failure, "its channels have been deleted; choose another")
		},
		"e-mail has a chart": func(t *testing.T, o *office) {
			inbox := receivertest.Mailpit(t)
			mail, err := delivery.ParseMailServer(inbox.URL)
			o.must(err)
			o = o.server(delivery.Config{Mail: mail})
			to, err := o.AddChannel(o.ctx, "ada", delivery.Setup{Name: "mail", Kind: delivery.Email, To: []string{"ops@example.com"}})
			o.must(err)
			for day, text := range map[string]string{"today-3d": "released", "today-60d": "long ago"} {
				_, _, err = o.reports.Annotate(o.ctx, "ada", report.Annotating{Day: day, Text: text})
				o.must(err)
			}
			o.alarm(fewDAU+`,"channels":["`+to.ID+`"]`).checks("firing 3", "")
			m := inbox.Await(t, 1)[0]
			if !strings.Contains(m.Subject, "Firing: DAU") || len(m.Inline) != 1 {
				t.Errorf("got %q with %d pictures", m.Subject, len(m.Inline))
			}
			if !strings.Contains(m.HTML, "released") || strings.Contains(m.HTML, "long ago") {
				t.Errorf("the chart has the wrong notes:\n%s", m.HTML)
			}
		},
	})
}

func TestServersThatRaceTellAnAlertOnce(t *testing.T) {
	inOffices(t, map[string]func(*testing.T, *office){"racing": func(t *testing.T, o *office) {
		a, servers := o.alarm(fewDAU), []*office{o, o.server(delivery.Config{})}
		race := func() {
			var running sync.WaitGroup
			for i := range 8 {
				running.Go(func() {
					err := servers[i%2].CheckDue(o.ctx)
					if err == nil {
						_, err = servers[i%2].CheckAlert(o.ctx, a.alert)
					}
					if err != nil {
						t.Error(err)
					}
				})
			}
			running.Wait()
			redistest.Await(t, "the outbox is empty", func() bool { return o.SendDue(o.ctx) == nil && len(o.outbox().Waiting) == 0 })
		}
		race()
		o.signIn("2037-12-24", "late")
		o.pass(5 * time.Minute)
		race()
		a.told("firing ok")
		same(t, "history", a.history(), "firing ok")
	}})
}

func TestBacktest(t *testing.T) {
	t.Parallel()
	o := newOffice(t, redistest.Single(t))
	o.record("signin", "2037-12-19", 1)
	o.record("signin", "2037-12-20", 3)
	b, err := o.Backtest(o.ctx, delivery.Rule{Metric: "users(signin)", Below: "3"})
	o.must(err)
	same(t, "periods", len(b.Periods), 90)
	same(t, "episodes", fmt.Sprint(b.Episodes), "[{2037-12-19 2037-12-19 1} {2037-12-21 2037-12-23 3}]")

	b, err = o.Backtest(o.ctx, delivery.Rule{Metric: "users(signin[last 2d])", Below: "3"})
	o.must(err)
	same(t, "episodes of two days each", fmt.Sprint(b.Episodes), "[{2037-12-19 2037-12-19 1} {2037-12-22 2037-12-23 2}]")

	b, err = o.Backtest(o.ctx, delivery.Rule{Metric: "users(signin[2037-12-22..today])", Below: "3"})
	o.must(err)
	same(t, "episodes of a period that grows", fmt.Sprint(b.Episodes), "[{2037-12-22 2037-12-23 2}]")

	o.must(o.service.Configure(o.ctx, "play", service.NameSettings{Hourly: new(true)}))
	o.record("play", "2037-12-25T03:00:00+08:00", 1)
	o.record("play", "2037-12-25T05:00:00+08:00", 1)
	b, err = o.Backtest(o.ctx, delivery.Rule{Metric: "users(play)", Unit: "hour", Below: "1"})
	o.must(err)
	same(t, "hours", len(b.Periods), 90*24+8)
	same(t, "episodes of hours", fmt.Sprint(b.Episodes), "[{2037-12-25T04 2037-12-25T04 1} {2037-12-25T06 2037-12-25T07 2}]")
}
