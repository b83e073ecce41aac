package stats_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"rollcall/service/internal/stats"
)

const simulations = 1000

// shoppers draws an arm in which some users pay, by a skewed distribution of cents.
func shoppers(dice *rand.Rand, users int64, chance, scale float64) (stats.Rate, stats.Mean) {
	var payers, sum, squares int64
	for range users {
		if dice.Float64() < chance {
			cents := int64(scale * 3000 * math.Exp(dice.NormFloat64()))
			payers, sum, squares = payers+1, sum+cents, squares+cents*cents
		}
	}
	return stats.Rate{Did: payers, Of: users}, stats.MeanOf(users, big.NewRat(sum, 100), big.NewRat(squares, 100*100))
}

// expectShare allows three standard deviations of so many simulations.
func expectShare(t *testing.T, what string, times int, want float64) {
	t.Helper()
	got := float64(times) / simulations
	if t.Logf("%s: %.1f%%", what, 100*got); math.Abs(got-want) > 3*math.Sqrt(want*(1-want)/simulations) {
		t.Errorf("%s: %.1f%% of the time, want about %.0f%%", what, 100*got, 100*want)
	}
}

func count(into *int, happened bool) {
	if happened {
		*into++
	}
}

func TestArmsThatAreAlikeDifferOneTimeInTwenty(t *testing.T) {
	for name, sizes := range map[string][]int64{"equal": {2000, 2000}, "a holdout": {1000, 9000}, "four arms": {1500, 1500, 1500, 1500}} {
		dice := rand.New(rand.NewPCG(1, uint64(sizes[0])))
		var onRate, onMean int
		for range simulations {
			controlRate, controlMean := shoppers(dice, sizes[0], 0.2, 1)
			var ofRates, ofMeans []*float64
			for _, size := range sizes[1:] {
				rate, mean := shoppers(dice, size, 0.2, 1)
				ofRates, ofMeans = append(ofRates, rate.P(controlRate)), append(ofMeans, mean.P(controlMean))
			}
			count(&onRate, anyRejects(ofRates))
			count(&onMean, anyRejects(ofMeans))
		}
		expectShare(t, name+", a rate is said to differ", onRate, stats.Alpha)
		expectShare(t, name+", a mean is said to differ", onMean, stats.Alpha)
	}
}

func anyRejects(ps []*float64) (rejects bool) {
	stats.Holm(ps)
	for _, p := range ps {
		rejects = rejects || *p < stats.Alpha
	}
	return rejects
}

func TestIntervalsCoverAPlantedLiftNineteenTimesInTwenty(t *testing.T) {
	dice := rand.New(rand.NewPCG(2, 0))
	covers := func(i *stats.Interval, lift float64) bool { return i.Low <= lift && lift <= i.High }
	var onRate, onMean int
	for range simulations {
		controlRate, controlMean := shoppers(dice, 3000, 0.2, 1)
		rate, mean := shoppers(dice, 3000, 0.2*1.1, 1.2)
		count(&onRate, covers(rate.Interval(controlRate, 1), 0.1))
		count(&onMean, covers(mean.Interval(controlMean, 1), 1.1*1.2-1))
	}
	expectShare(t, "a rate's interval covers the lift", onRate, 1-stats.Alpha)
	expectShare(t, "a mean's interval covers the lift", onMean, 1-stats.Alpha)
}

func TestTheUsersNeededFindTheLiftFourTimesInFive(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 0))
	users, found := int64(*stats.Rate{Did: 1, Of: 5}.Needed(0.25, 3, 1)), 0
	for range simulations {
		control, _ := shoppers(dice, users, 0.2, 1)
		rate, _ := shoppers(dice, 3*users, 0.25, 1)
		count(&found, *rate.P(control) < stats.Alpha)
	}
	expectShare(t, "the lift is found", found, stats.Power)
}
