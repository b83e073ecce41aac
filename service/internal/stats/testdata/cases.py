"""Writes cases.json, the values that stats_test.go holds this package to:

    /usr/bin/python3 cases.py > cases.json

It needs Debian's python3-scipy and python3-statsmodels.
"""
import json
import math
import warnings

import numpy
import scipy
import statsmodels
from scipy import stats
from statsmodels.stats import multitest, power, proportion

warnings.simplefilter("ignore")


def known(x):
    return float(x) if math.isfinite(x) else None


def rate(did, of, control_did, control_of, comparisons):
    case = {"Rate": [did, of], "Control": [control_did, control_of], "Comparisons": comparisons}
    case["P"] = known(proportion.proportions_ztest([did, control_did], [of, control_of])[1])
    if did and control_did:
        risk = stats.contingency.relative_risk(did, of, control_did, control_of)
        low, high = risk.confidence_interval(1 - 0.05 / comparisons)
        case["Interval"] = {"Low": low - 1, "High": high - 1}
    return case


def mean(values, control, comparisons):
    """Each side lists [value, how many users have it]."""
    a, b = (numpy.repeat([float(v) for v, _ in side], [n for _, n in side]) for side in (values, control))
    case = {"Values": [{"Value": v, "Users": n} for v, n in values], "Control": [{"Value": v, "Users": n} for v, n in control]}
    case |= {"Comparisons": comparisons, "P": known(stats.ttest_ind(a, b, equal_var=False).pvalue)}
    if min(a.mean(), b.mean()) > 0 and min(len(a), len(b)) > 1:
        # Neither library has this interval, so it is put together from their parts.
        error = math.hypot(stats.sem(a) / a.mean(), stats.sem(b) / b.mean())
        low, high = stats.lognorm.interval(1 - 0.05 / comparisons, error, scale=a.mean() / b.mean())
        case["Interval"] = {"Low": low - 1, "High": high - 1}
    return case


def holm(*ps):
    return {"Raw": ps, "Corrected": list(multitest.multipletests(ps, method="holm")[1])}


def imbalance(sizes, weights):
    shares = [w / sum(weights) for w in weights]
    return {"Sizes": sizes, "Shares": shares, "P": stats.chisquare(sizes, [s * sum(sizes) for s in shares]).pvalue}


def needed_for_rate(did, of, lift, ratio, comparisons):
    base = did / of
    change = base * lift if base * (1 + lift) <= 1 else -base * lift
    others = proportion.samplesize_proportions_2indep_onetail(change, base, 0.8, ratio=1 / ratio, alpha=0.05 / comparisons)
    return {"Control": [did, of], "Lift": lift, "Ratio": ratio, "Comparisons": comparisons, "Users": others / ratio}


def needed_for_mean(control, lift, ratio, comparisons):
    values = numpy.repeat([float(v) for v, _ in control], [n for _, n in control])
    effect = abs(lift * values.mean()) / values.std(ddof=1)
    deviation = math.sqrt(1 + 1 / ratio)
    users = power.normal_sample_size_one_tail(effect, 0.8, 0.025 / comparisons, std_null=deviation, std_alternative=deviation)
    return {"Control": [{"Value": v, "Users": n} for v, n in control], "Lift": lift, "Ratio": ratio, "Comparisons": comparisons, "Users": users}


buyers = [["0", 900], ["19.9", 60], ["49.5", 30], ["299", 10]]
cases = {
    "Origin": f"SciPy {scipy.__version__} and statsmodels {statsmodels.__version__}, by cases.py",
    "Rates": [
        rate(30, 100, 20, 100, 1), rate(20, 100, 20, 100, 1), rate(2200, 10000, 2000, 10000, 1), rate(2200, 10000, 2000, 10000, 3),
        rate(6390, 9000, 710, 1000, 1), rate(3, 40, 11, 35, 2), rate(1, 1000000, 7, 1000000, 1), rate(999, 1000, 1000, 1000, 1),
        rate(1003000, 50000000, 1000000, 50000000, 1), rate(1100000, 50000000, 1050000, 50000000, 19),
        rate(0, 50, 5, 50, 1), rate(5, 50, 0, 50, 1), rate(0, 50, 0, 70, 1),
    ],
    "Means": [
        mean([["0", 880], ["19.9", 70], ["49.5", 35], ["299", 15]], buyers, 1), mean(buyers, buyers, 1),
        mean([["0", 8000], ["19.9", 700], ["49.5", 200], ["299", 100]], buyers, 4),
        mean([["1", 1], ["2", 1], ["7", 1]], [["4", 1], ["4.5", 1]], 1),
        mean([["0", 95], ["-12.25", 5]], [["0", 90], ["3", 10]], 1), mean([["0", 100]], [["0", 90], ["3", 10]], 1),
        mean([["0", 1960000], ["100.000001", 40000]], [["0", 1961000], ["100", 39000]], 1),
        mean([["1000000.25", 50], ["1000000.5", 50]], [["1000000.25", 70], ["1000000.5", 30]], 2),
        mean([["0", 10]], [["0", 20]], 1), mean([["5", 1]], buyers, 1),
    ],
    "Holm": [holm(0.03), holm(0.04, 0.01), holm(0.01, 0.02, 0.021, 0.6), holm(0.4, 0.4, 0.7), holm(1e-30, 0.05, 0.012, 0.013)],
    "Imbalances": [
        imbalance([100, 100], [1, 1]), imbalance([5100, 4900], [1, 1]), imbalance([9020, 980], [90, 10]), imbalance([3300, 3400, 3100], [1, 1, 1]),
        imbalance([50020000, 49980000], [1, 1]), imbalance([120, 0], [1, 1]), imbalance([10, 25, 31, 34], [1, 2, 3, 4]),
    ],
    "NeededForRates": [
        needed_for_rate(20, 100, 0.1, 1, 1), needed_for_rate(20, 100, 0.1, 1, 3), needed_for_rate(71, 100, 0.05, 9, 1),
        needed_for_rate(3, 1000, 0.5, 0.25, 2), needed_for_rate(97, 100, 0.05, 1, 1),
    ],
    "NeededForMeans": [needed_for_mean(buyers, 0.1, 1, 1), needed_for_mean(buyers, 0.05, 9, 2), needed_for_mean([["0", 95], ["-12.25", 5]], 0.2, 1, 1)],
}
print("{\n" + ",\n".join(
    f"{json.dumps(name)}: " + (json.dumps(rows) if name == "Origin" else "[\n" + ",\n".join("  " + json.dumps(row) for row in rows) + "\n]")
    for name, rows in cases.items()) + "\n}")
