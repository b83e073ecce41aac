package service_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
)

// span is the users from one id to another.
func span(from, to int) []service.UserID { return idsUpTo(to)[from-1:] }

func (f *fixture) assign(variant string, users []service.UserID) {
	f.t.Helper()
	var updates []service.UserUpdate
	for _, user := range users {
		updates = append(updates, service.UserUpdate{User: user, Dimensions: map[string]*string{"variant": &variant}})
	}
	f.must(f.UpdateUsers(f.t.Context(), updates...))
}

func (f *fixture) pay(day string, yuan int64, users []service.UserID) {
	f.t.Helper()
	var events []service.Event
	for _, user := range users {
		events = append(events, service.Event{Event: "order", User: user, Time: day, Amounts: &service.Amounts{"revenue": amount.Whole(yuan)}})
	}
	_, err := f.Record(f.t.Context(), events...)
	f.must(err)
}

// newTrial has 1,000 users in each of A, B and C, of whom 200, 260 and 205 order. All saw a banner on 10 December but
// the last 100 of each, who saw it on the 24th.
func newTrial(t *testing.T) *fixture {
	f := newFixture(t)
	f.assign("gone", span(1, 5))
	for i, buyers := range []int{200, 260, 205} {
		first := 1000*i + 1
		f.assign("ABC"[i:i+1], span(first, first+999))
		f.record("banner", "2026-12-10", span(first, first+899)...)
		f.record("banner", "2026-12-24", span(first+800, first+999)...)
		f.pay("2026-12-09", 5, span(first, first+9))
		f.pay("2026-12-12", 10, span(first, first+99))
		f.pay("2026-12-13", 30, span(first+50, first+buyers-1))
	}
	return f
}

const december = "&from=2026-12-01&to=2026-12-24"

func (f *fixture) experiment(params string) *service.ExperimentResult {
	f.t.Helper()
	result, err := f.Run(f.t.Context(), f.requestFor("experiment?"+params))
	f.must(err)
	return result.(*service.ExperimentResult)
}

func TestAnExperimentHasTheFieldsOfItsInterface(t *testing.T) {
	t.Parallel()
	f := newTrial(t)
	text, err := json.Marshal(f.experiment("by=variant&goal=order&metric=sum(order, revenue)" + december))
	f.must(err)
	var got struct {
		Arms []struct {
			Name               string
			Users, Converted   int
			Rate, Mean         float64
			Lift, Low, High, P *float64
			MeanP              *float64 `json:"mean_p"`
			Verdict            string
		}
		ImbalanceP float64 `json:"imbalance_p"`
	}
	f.must(json.Unmarshal(text, &got))
	rounded := func(x *float64) string {
		if x == nil {
			return "null"
		}
		return strconv.FormatFloat(*x, 'g', 5, 64)
	}
	var rows []string
	for _, a := range got.Arms {
		rows = append(rows, fmt.Sprintln(a.Name, a.Users, a.Converted, a.Rate, rounded(a.Lift), rounded(a.Low), rounded(a.High), rounded(a.P), a.Mean, rounded(a.MeanP), a.Verdict))
	}
	// The intervals and the p-values are those of SciPy 1.10 and statsmodels 0.13 for the same users.
	want := "A 1000 200 0.2 null null null null 5.55 null \n" +
		"B 1000 260 0.26 0.3 0.079942 0.5649 0.0028646 7.35 0.0030732 higher\n" +
		"C 1000 205 0.205 0.025 -0.15991 0.25062 0.78085 5.7 0.78208 no-difference\n"
	if strings.Join(rows, "") != want || got.ImbalanceP != 1 {
		t.Errorf("got\n%swith an imbalance of %v; want\n%s", strings.Join(rows, ""), got.ImbalanceP, want)
	}
}

func TestAnExperimentSaysWhatItFoundInOneSentence(t *testing.T) {
	t.Parallel()
	f := newTrial(t)
	f.record("mail", "2026-12-11", "1")
	f.record("mail", "2026-12-20", "1")
	f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "mail", From: "2026-12-11", To: "2026-12-11"}))
	f.start(service.CampaignRequest{Name: "spring", Query: "all", Holdout: "50%"})
	const ab = "by=variant&only=A&only=B&"
	for params, want := range map[string][]string{
		"by=variant&goal=order":           {"“B” is higher than the control, by more than chance explains: 26.0% of “B” reached the goal, against 20.0% of “A”, a lift of +30.0% whose true size is probably between +8.0% and +56.5%."},
		"by=variant&goal=order&control=B": {"“A” is lower than the control"},
		"by=variant&only=A&only=C&goal=order": {
			"No clear difference, since chance could explain this one: 20.5% of “C” reached the goal, against 20.0% of “A”, a lift of +2.5% whose true size is probably between −13.9% and +22.0%.",
		},
		"by=variant&only=A&only=C&goal=order&mde=30%25": {"No clear difference, with enough users to find a lift of +30.0%: 20.5% of “C”"},
		ab + "goal=order&mde=0.1":                       {"Too early to tell: finding a lift of +10.0% in the goal takes 6,510 users in “A”, which has 1,000, and"},
		ab + "metric=sum(order, revenue)":               {"“B” is higher than the control, by more than chance explains: sum of revenue of order averages 7.35 per user in “B”, against 5.55 in “A”"},
		ab + "goal=order&weights=60:40": {
			"“B” differs from the control, but the arms’ sizes put that in doubt", "The arms’ sizes do not fit their weights: “B” has 50.0% of the users, not 40.0%.",
		},
		"arm=variant = A&arm=id in 991..2000&goal=order&metric=times(order)": {
			"There is no verdict, because the arms overlap.", "More than one arm has the same 10 users.",
		},
		"arm=id in 193..212&arm=id in 1261..1280&goal=order&metric=times(order)": {
			"Too early to tell, since too few users reached the goal, or too few missed it: 0.0% of “id in 1261..1280” reached the goal, against 40.0% of “id in 193..212”.", "Too early to tell, since too few users did the metric’s event: times of order averages",
			"There are too few users to test the goal.", "There are too few users to test the metric.",
		},
		ab + "goal=order&exposure=banner&window=3": {
			"Too early to tell, since chance could explain the difference: 11.1% of “B” reached the goal, against 11.1% of “A”", "This leaves out 200 users whose window of 3 days has not ended.",
		},
		ab + "goal=order&exposure=banner&window=4":                                       {"28.9% of “B” reached the goal, against 22.2% of “A”", "This leaves out 200 users"},
		ab + "goal=order&exposure=banner&window=16":                                      {"Too early to tell: nobody’s window has ended yet.", "This leaves out 2,000 users"},
		"by=variant&only=gone&only=A&goal=order":                                         {"Too early to tell: “gone” has no users.", "The arms’ sizes do not fit"},
		ab + "goal=order[2027-01]":                                                       {"There is no verdict, because there is no data for these days yet."},
		ab + "goal=order&exposure=banner&from=2027-02-01&to=2027-02-10":                  {"There is no verdict, because there is no data for these days yet."},
		ab + "goal=order or mail&metric=times(order)":                                    {"There is no verdict on the goal, because some of the data has expired", "“B” is higher"},
		ab + "goal=mail&exposure=banner&window=2&where=id in 1..800 or id in 1001..1800": {"There is no verdict on the goal, because some of the data has expired"},
		"by=variant&only=A&only=C&goal=order&to=today":                                   {"Too early to tell, since chance could explain the difference"},
		"arm=spring:holdout-50&arm=spring:treated-50&goal=order":                         {"No clear difference", "The campaign began on 25 Dec 2026."},
		"by=variant&goal=order&where=variant != A":                                       {"“C” is lower than the control"},
		ab + "goal=order&metric=times(order)&mde=26.7%25":                                {"“B” is higher", "Too early to tell: finding a lift of +26.7% in times of order takes"},
		ab + "goal=order and not order&metric=sum(order, revenue)&mde=50%25":             {"too few users reached the goal", "“B” is higher", "too few users to test the goal"},
	} {
		result := f.experiment(params + december)
		findings := result.Findings()
		findings.Cautions = nil
		said := findings.All()
		for i, words := range want {
			if len(said) != len(want) || !strings.Contains(said[i].String(), words) || result.Notes[i] != said[i].String() {
				t.Errorf("%s says %q; want %q", params, result.Notes, want)
				break
			}
		}
		if peeking := strings.Contains(strings.Join(result.Notes, ""), "false winners"); peeking == strings.Contains(params, "mde") {
			t.Errorf("%s has the notes %q", params, result.Notes)
		}
	}
}

func TestAWindowCountsAsItsDaysDo(t *testing.T) {
	t.Parallel()
	f := newTrial(t)
	const asked = "by=variant&goal=order&metric=sum(order, revenue)&mde=0.5"
	windowed := f.experiment(asked + "&exposure=banner&window=4" + december).Table()
	dated := f.experiment(asked + "&where=banner[2026-12-10]&from=2026-12-10&to=2026-12-13")
	if dated.Arms[1].MeanP == nil || !reflect.DeepEqual(windowed.Rows, dated.Table().Rows) {
		t.Errorf("got %v, want %v", windowed.Rows, dated.Table().Rows)
	}
}

func TestTheControlComesFirstAndKeepsItsWeight(t *testing.T) {
	t.Parallel()
	f := newTrial(t)
	f.assign("对照组", span(2901, 3000))
	for params, want := range map[string]string{
		"by=variant":                                                  "对照组 0.25, A 0.25, B 0.25, C 0.25",
		"by=variant&control=C&weights=10,10,9,1":                      "C 0.3, A 0.33, B 0.33, 对照组 0.033",
		"by=variant&only=B&only=A&weights=90%25，10%25":                "B 0.9, A 0.1",
		"by=variant&only=(no value)&only=B":                           "(no value) 0.5, B 0.5",
		"arm=variant=A&arm=variant=B&weights=.75&weights=0.25":        "variant = A 0.75, variant = B 0.25",
		"arm=variant=A&arm=variant=B&weights=3/1&control=variant  =B": "variant = B 0.25, variant = A 0.75",
	} {
		var arms []string
		for _, a := range f.experiment(params + "&goal=order").Arms {
			arms = append(arms, fmt.Sprintf("%s %.2g", a.Name, a.Weight))
		}
		if got := strings.Join(arms, ", "); got != want {
			t.Errorf("%s has %s, want %s", params, got, want)
		}
	}
	f.expectTables(map[string]string{
		"experiment?arm=variant=A&arm=id in 1301..2000&goal=order&mde=50%25" + december: "variant = A,1000,294,200,0.2,,,,, | id in 1301..2000,700,294,0,0,-1,,,0.000001,lower",
	})
	f.expectRefusals(map[string]string{
		"experiment?goal=order":                                     "arm: needs 2 to 20 arms, not 0",
		"experiment?goal=order&by=variant&arm=order":                "arm: not from both",
		"experiment?goal=order&arm=order&arm= order":                "arm: “order” is given twice",
		"experiment?goal=order&arm=order&arm=ordr":                  "arm: ordr",
		"experiment?goal=order&by={platform}":                       "by: its values are no arms",
		"experiment?goal=order&by=variant&only=A":                   "only: needs 2 to 20 arms",
		"experiment?goal=order&by=variant&only=A&only=b":            "only: variant has no value b",
		"experiment?goal=order&by=variant&control=D":                "control: and not \"D\"",
		"experiment?by=variant":                                     "goal: an experiment needs",
		"experiment?by=variant&metric=users(order)":                 "metric: is not one times",
		"experiment?goal=order&by=variant&weights=1,1":              "weights: for each of “A”, “B”, “C” and “对照组”, in that order, and not 2",
		"experiment?goal=order&by=variant&weights=1,0,1,1":          "weights: \"0\" is none",
		"experiment?goal=order&by=variant&weights=1,NaN,1,1":        "weights: \"NaN\" is none",
		"experiment?goal=order&by=variant&mde=5":                    "mde: such as 5%",
		"experiment?goal=order&by=variant&mde=-0.1":                 "mde: such as 5%",
		"experiment?goal=order&by=variant&exposure=variant = A":     "exposure: has no event",
		"experiment?goal=order&by=variant&exposure=banner&window=0": "window: from 1 to",
	})
}

// Each salt draws other arms from the same consecutive ids, and other users who reach the goal.
func TestAThousandExperimentsAreWrongAsOftenAsTheySay(t *testing.T) {
	t.Parallel()
	const runs = 1000
	f := newFixture(t)
	f.importDay("signin", period.Date(2026, 12, 24), idsUpTo(10_000)...)
	var differed, imbalanced, covered float64
	for i := range runs {
		treated := fmt.Sprintf("sample(50%%25, arm%d)", i)
		arms := "arm=not " + treated + "&arm=" + treated
		alike := f.experiment(fmt.Sprintf("%s&goal=sample(20%%25, goal%d)", arms, i))
		if verdict := alike.Arms[1].Verdict; verdict != service.ArmNoDifference {
			differed++
		}
		if *alike.ImbalanceP < 0.05 {
			imbalanced++
		}
		lifted := f.experiment(fmt.Sprintf("%s&goal=sample(20%%25, lift%d) or %s and sample(23%%25, lift%[2]d)", arms, i, treated)).Arms[1]
		if *lifted.Low <= 0.15 && 0.15 <= *lifted.High {
			covered++
		}
	}
	t.Logf("of %d, %v differed, %v were imbalanced, and %v covered the lift", runs, differed, imbalanced, covered)
	const allowed = 21 // three standard deviations
	if math.Abs(differed-50) > allowed || math.Abs(imbalanced-50) > allowed || math.Abs(covered-950) > allowed {
		t.Error("want about 50, 50 and 950")
	}
}
