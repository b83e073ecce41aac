package browser_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

func TestJobJudgeAnExperiment(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	b := visit(t, desktop, site)
	b.goTo("Experiment")
	b.picture("experiment")
	b.finds(".answer >> nth=0", "“B” is higher than the control, by more than chance explains")
	b.pick("Control", "B")
	b.finds(".answer >> nth=0", "“A” is lower than the control")

	b.fill("Smallest lift", "5")
	b.follow("button.primary")
	b.refused(http.StatusBadRequest)
	b.finds("#mde-mistake", "such as 5%")
	b.fill("Smallest lift", "1%")
	b.fill("Weights", "9:1")
	b.follow("button.primary")
	b.finds(".answer >> nth=0", "Too early to tell: finding a lift of +1.0% in the goal takes")
	b.finds(".finding .warning", "The arms’ sizes do not fit their weights")

	// The control and the weights were about the other dimension's values.
	b.pick("Arms", "the values of gender")
	if url := b.URL(); strings.Contains(url, "control") || strings.Contains(url, "weights") {
		t.Errorf("the question is %s", url)
	}
	b.pick("Exposure", "register")
	b.finds(".finding .warning >> nth=-1", "whose window of 7 days has not ended")
	visit(t, phone, b.URL()).fits()
	converted := b.numbers("#arms-goal td.count")[1]
	b.follow("#arms-goal td.count a >> nth=1")
	b.sees("#answer .stat-value", humanize.Comma(converted))

	b.open(site + "/experiment?goal=order")
	b.pick("Add an arm", "vip")
	b.pick("Add an arm", "city = 北京")
	b.sees(".answer", "There is no verdict, because the arms overlap. Partial")
	inBoth := b.numbers("#overlap a")[0]
	b.follow("#overlap a")
	b.sees("#answer .stat-value", humanize.Comma(inBoth))
}
