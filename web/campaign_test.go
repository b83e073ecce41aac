package web_test

import (
	"net/http"
	"net/url"
	"testing"
)

// Of the shop's users, sample(20%, spring) has 2, 3 and 6.
func TestCampaignForm(t *testing.T) {
	t.Parallel()
	const form = "/data/campaign?q=signin&to=2037-12-08&where=has(city)"
	s := shop(t)
	s.walk(t, []step{
		{form, "name=spring&holdout=half", 400, shown{"[aria-invalid], #name": "spring | half"}},
		{form, "name=spring", 400, shown{"#holdout-mistake": "Hold out: sample(10%, spring) holds out nobody from an audience of 4 users, " +
			"so there would be nothing to compare with; hold out more, or widen the audience"}},
		{form, "name=spring&holdout=20%25", 303, shown{"#campaign h3 + p:has(a)": "spring:treated-80 has 2 users. | spring:holdout-20 has 2 users."}},
		{form, "name=spring&holdout=50", 409, shown{"[aria-invalid]": "spring"}},
	})
	link := s.page(t, "/data/name?name=spring:holdout-20", http.StatusOK).Find("#campaign .primary").AttrOr("href", "")
	want := url.Values{"arm": {"spring:holdout-20", "spring:treated-80"}, "weights": {"20,80"}, "from": {"2037-12-10"}}
	if link != "/experiment?"+want.Encode() {
		t.Errorf("the tag that was held out leads to %s", link)
	}
	s.play(t, []scenario{{"opens on coming back", link, http.StatusOK, shown{".asked [data-term=goal] dd": "signin"}}})

	for target, advised := range map[string]int{
		"/data/save-tag?q=vip": 1, "/members?q=vip": 1, "/subscriptions/new?q=vip": 1,
		"/members?q=spring:treated-80": 0, "/subscriptions/new?q=spring:treated-80": 0,
	} {
		if got := s.page(t, target, http.StatusOK).Find(`.holdout-advice a[href^="/data/campaign?"]`).Length(); got != advised {
			t.Errorf("%s leads to a campaign %d times, want %d", target, got, advised)
		}
	}
}
