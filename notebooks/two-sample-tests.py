# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     long_running: true
#     quick:
#       alternative_replicates: 40
#       close_replicates: 40
#       null_replicates: 39
# ---

# %% [markdown]
# # Do two groups of nodes sit at the same place?

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% [markdown]
# A one-sample test needs a stated point, and so needs to know how the embedding is rotated. In
# practice the question is more often whether two groups of nodes differ, and that question can be
# asked of the graph alone. How do the six tests fare on it? And why does the dissertation find that
# the two tests that know the curve swap places when the groups move a little along it?

# %% language="myst"
# **This chapter assumes** the six tests of {doc}`one-sample-tests`, and the Gaussian limit of
# {doc}`analytic-power`.

# %% tags=["parameters"]
seed = 0  # seeds every simulation
alpha = 0.05  # level of the tests
auxiliary = 1000  # m, the nodes spread along the curve
group_size = 5  # s, the nodes in each group
first_pair = [0.4, 0.45]  # the two groups' parameters in the first experiment
second_pair = [0.3, 0.35]  # and in the second
n_neighbors = 100  # K, the neighbours that Isomap joins
null_replicates = 999  # graphs that set the critical values
alternative_replicates = 1000  # graphs that estimate the powers
close_replicates = 2000  # further graphs, for the closest comparison
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
from functools import cache, partial

import numpy as np

from mathcore import curves, gaussian, graphs, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.checks.latent_curves import require_latent_curve
from mathcore.companion.claims import Fault
from mathcore.companion.figures import power as figures
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import between, each, whole
from mathcore.inference.sources import SIX_STATISTICS, STATISTICS, AnalyticPower, GroupStatistics
from mathcore.simulation.groups import pooled_study, within_graph_correlation

# %%
chapter = Chapter(
    "two-sample-tests",
    globals(),
    alpha=between(0, 1),
    auxiliary=whole(50, 5000),
    group_size=whole(1, 500),
    first_pair=each(between(0, 1), 2, 2),
    second_pair=each(between(0, 1), 2, 2),
    n_neighbors=whole(10),
    null_replicates=whole(2),
    alternative_replicates=whole(2),
    close_replicates=whole(4),
)
chapter.require(
    n_neighbors <= auxiliary, f"n_neighbors must be at most auxiliary, which is {auxiliary}."
)
chapter.require(
    alpha * (min(null_replicates, close_replicates) + 1) >= 1 - 1e-9,
    f"At alpha {alpha:g}, null_replicates and close_replicates must each be at least "
    f"{np.ceil(1 / alpha - 1 - 1e-9):.0f}, or no critical value exists.",
)
rng = np.random.default_rng(seed)
replicates = null_replicates, alternative_replicates
first_label, second_label = (f"({a:g}, {b:g})" for a, b in (first_pair, second_pair))
glue(auxiliary=auxiliary, group_size=group_size, first_pair=first_label, second_pair=second_label)

# %% [markdown]
# ## Two groups in one graph

# %% language="myst"
# As in {doc}`one-sample-tests`, {glue:text}`auxiliary` auxiliary nodes lie along a curve, which in
# the dissertation is Hardy and Weinberg's. Now there are two groups of {glue:text}`group_size`, at
# $\psi(\tau_1)$ and $\psi(\tau_2)$, and the null hypothesis is $\tau_1 = \tau_2$.
# {numref}`figure-two-groups` shows one such graph, from {class}`~mathcore.simulation.GroupModel`.

# %%
curve = curves.hardy_weinberg
require_latent_curve(curve, spanning=3)
model = simulation.GroupModel(curve=curve, auxiliary=auxiliary, group_size=group_size)
embedding = model.embedding(first_pair, rng)
groups = model.rows(0), model.rows(1)

# %% tags=["hide-input"]
fig, ax = style.figure(height=4.8)
figures.draw_groups(ax, curve, embedding, groups)
fig.legend(loc="outside upper center", ncols=2)
show(
    fig,
    label="figure-two-groups",
    caption=f"Two groups, at the parameters {first_label}. They differ along the curve, and the "
    "noise that hides the difference is mostly across it.",
    alt="The embedded nodes as a grey cloud around the black true curve, with one group as "
    "circles and the other as squares.",
)

# %% language="myst"
# The statistics are the same six, with the second group in the place of the null point. The
# *ambient* test takes the distance between the groups' means in the whole embedding. The *MDE* test
# (minimum distance estimate) reads each node's $\tau$ from its nearest point on the curve, and the
# *MLE* test, named after the maximum likelihood estimate for counts, from $x_1 + x_2/2$; each also
# has a version that measures the gap as *arc* length. The *Isomap* test uses a coordinate learnt
# from the embedding. We add two of our own, which {doc}`learnt-power` explains: the *efficient*
# test on the known curve, and the gap along the embedding's *first principal component*.
# {class}`~mathcore.inference.GroupStatistics` computes them all.

# %% [markdown]
# Which of them need the embedding to be aligned? We rotate it at random and see what changes.

# %%
statistics = GroupStatistics(STATISTICS, curve=curve, n_neighbors=n_neighbors)
rotation = np.linalg.qr(rng.normal(size=(3, 3)))[0]
aligned, turned = (statistics.two_sample(X, *groups) for X in (embedding, embedding @ rotation))
table(
    ["Statistic", "Aligned", "Rotated"],
    zip(map(figures.LABELS.get, STATISTICS), aligned, turned, strict=True),
    ".4f",
)

# %% [markdown]
# The ambient, Isomap and principal-component statistics depend only on distances between embedded
# nodes. They can be computed from a real network, where no true positions exist to align with.
# Every statistic that uses the known curve changes, although the dissertation says that the two
# with parameter distance do not.

# %% tags=["hide-input"]
# One rotation can happen to leave a statistic where it was.
rotations = np.linalg.qr(rng.normal(size=(100, 3, 3)))[0]
moves = [statistics.two_sample(embedding @ each, *groups) - aligned for each in rotations]
change = dict(zip(STATISTICS, np.abs(moves).max(axis=0).round(10), strict=True))
moved = [
    evidence.exceeds(f"{figures.LABELS[name]}: largest change in 100 rotations", change[name], 0.01)
    for name in ("mde", "mle")
]
chapter.erratum(
    "Dissertation, Section 4.4: the two-sample MDE and MLE statistics do depend on the rotation",
    [
        *evidence.revised("rotations", moved),
        *(
            evidence.close(f"{figures.LABELS[name]}: the same", 0, change[name], tolerance=1e-7)
            for name in ("ambient", "isomap")
        ),
    ],
    fault=Fault(
        "corrected",
        "Section 4.4 says that the embedding's unknown rotation is no issue for the two-sample MDE "
        "and MLE statistics, and equation (4.17) equates the MLE statistic with and without it.",
        "Both statistics read positions against a curve in a fixed frame, so rotating the "
        "embedding changes them.",
        "Both need the alignment, as Section 4.4.2 itself says of the MDE. Only the ambient and "
        "learnt statistics are free of it. The section defines its tests on aligned positions, so "
        "its powers stand.",
    ),
)

# %% [markdown]
# ## Power by simulation

# %% language="myst"
# ```{prf:example} Dissertation, Example 6
# :nonumber:
# With $\alpha = 0.05$, $m = 1000$, two groups of 5 and $K = 100$, the learnt test is the most
# powerful and the ambient test the least. At $(\tau_1, \tau_2) = (0.4, 0.45)$ the MDE tests beat
# the MLE tests, and at $(0.3, 0.35)$ the MLE tests beat the MDE tests.
# ```
#
# The null does not say where the two groups are. The dissertation simulates it with both midway
# between $\tau_1$ and $\tau_2$, and so do we. It keeps one set of auxiliary nodes for all its
# graphs, while we redraw them, which averages over that choice. Every standard error counts the
# estimated critical value.
#
# Each graph holds two pairs of groups: one together, which gives a
# replicate under the null, and one apart, which gives a replicate under the alternative. As in
# {doc}`one-sample-tests`, {meth}`~mathcore.simulation.GroupModel.repeated_groups` makes up to four
# copies of them.


# %%
def one_graph(rng, pair, statistics):
    middle = np.mean(pair)
    positions, rows = model.repeated_groups([middle, middle, *pair], rng)
    embedding = graphs.align(graphs.sample_embedding(positions, 3, rng=rng), positions)
    values = statistics.between(embedding, rows.reshape(-1, 2, group_size))
    return {name: values[:, k].reshape(-1, 2) for k, name in enumerate(statistics.names)}


def experiment(pair, statistics, counts):
    task = partial(one_graph, pair=pair, statistics=statistics)
    run = simulation.replicate(task, max(counts), rng=rng, workers=chapter.workers)
    return pooled_study(run, statistics.names, counts), run


first, first_run = experiment(first_pair, statistics, replicates)
second, second_run = experiment(second_pair, statistics, replicates)

# %% language="myst"
# First, the groups at {glue:text}`first_pair`:

# %% tags=["hide-input"]
digits = ["0.220", "0.765", "0.769", "0.692", "0.691", "0.885"]
first_printed = dict(zip(SIX_STATISTICS, digits, strict=True))
figures.show_powers(first, first_printed, alpha, changed=chapter.changed)

# %% language="myst"
# And at {glue:text}`second_pair`:

# %% tags=["hide-input"]
digits = ["0.281", "0.571", "0.570", "0.733", "0.744", "0.895"]
second_printed = dict(zip(SIX_STATISTICS, digits, strict=True))
figures.show_powers(second, second_printed, alpha, changed=chapter.changed)
for name in ("ambient", "mde", "mle", "isomap"):
    meaning = f"Power of the {figures.LABELS[name]} test, first pair"
    chapter.result(f"power_{name}", first.power(name, alpha), meaning, printed=first_printed[name])

# %% tags=["hide-input"]
fig, axes = style.figure(1, 2, height=4.0, sharey=True)
for ax, study, label in zip(axes, (first, second), (first_label, second_label), strict=True):
    figures.draw_roc(ax, study, ["ambient", "mde", "mle", "isomap"])
    ax.set_title(f"Groups at {label}")
axes[1].set_ylabel("")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
show(
    fig,
    label="figure-two-sample-roc",
    caption="Power against level, within two standard errors. Isomap leads and "
    "the ambient test trails in both experiments, while the MLE test leads the MDE test "
    "only in the second.",
    alt="Power against level for the ambient, MDE, MLE and Isomap tests, with a panel for each "
    "pair of places.",
)

# %% tags=["hide-input"]
shared = [within_graph_correlation(run[k]) for run in (first_run, second_run) for k in STATISTICS]
limit, smaller = (
    AnalyticPower(curve=curve, nodes=auxiliary + count * group_size, group_size=group_size)
    for count in (4, 2)
)
shifts = [
    limit.two_sample(name, *pair, alpha) - smaller.two_sample(name, *pair, alpha)
    for pair in (first_pair, second_pair)
    for name in ("ambient", "mde", "mle", "efficient")
]
glue(correlation=np.abs(shared).max(), shift=np.abs(shifts).max())
glue(disconnected=first.disconnected + second.disconnected)

# %% language="myst"
# Our standard errors treat a graph's replicates as independent: their mean correlation is at most
# {glue:text}`correlation:.3f` in size, for any test. By the formula of the next section, the extra
# nodes move a power by at most {glue:text}`shift:.3f`. Graphs left out as disconnected:
# {glue:text}`disconnected`.
#
# The tests saw the same graphs, so we compare them in pairs, here at {glue:text}`first_pair`.
# McNemar's test, which the dissertation uses, counts the replicates in which only one of two tests
# rejects. It treats the critical values as known, and so overstates the evidence.

# %%
pairs = [("mle", "ambient"), ("mde", "mle"), ("isomap", "mde"), ("mde", "mde_arc")]
figures.compare_pairs(first, [*pairs, ("mle", "mle_arc")], alpha)

# %% language="myst"
# The dissertation's closest contest is that between MDE and MLE. Those two tests need no Isomap, so
# we can afford {glue:text}`close_replicates` new graphs for it.

# %%
rivals = GroupStatistics(["mde", "mle"], curve=curve)
close, _ = experiment(first_pair, rivals, [close_replicates] * 2)
figures.compare_pairs(close, [("mde", "mle")], alpha)
glue(close_replicates=close_replicates)

# %% language="myst"
# We judge the order of the tests by the areas under their receiver operating characteristic (ROC)
# curves, in {numref}`figure-two-sample-roc`, since an area needs no critical value.


# %% tags=["hide-input"]
def printed_values(first, second, close):
    matters = evidence.POWER_THAT_MATTERS
    return [
        *figures.power_checks(first, first_printed, alpha, first_label),
        *figures.power_checks(second, second_printed, alpha, second_label),
        *(
            figures.printed_difference(study, one, other, printed, alpha, matters=matters)
            for study, printed, one, other in [
                (close, first_printed, "mde", "mle"),
                (first, first_printed, "isomap", "mde"),
                (second, second_printed, "mle", "mde"),
                (second, second_printed, "isomap", "mle"),
            ]
        ),
    ]


@cache
def larger_studies(factor):
    counts = factor * np.array(replicates)
    return [experiment(pair, statistics, counts)[0] for pair in (first_pair, second_pair)]


values = printed_values(first, second, close)
if not all(check.passed for check in values):
    values = chapter.settle(values, lambda factor: printed_values(*larger_studies(factor), close))

# %% tags=["hide-input"]
order = [
    evidence.exceeds(
        f"ROC area at {label}: {figures.LABELS[one]} − {figures.LABELS[other]}",
        study.area_difference(one, other),
    )
    for study, label, one, other in [
        (first, first_label, "isomap", "mde"),
        (close, first_label, "mde", "mle"),
        (first, first_label, "mle", "ambient"),
        (second, second_label, "isomap", "mle"),
        (second, second_label, "mle", "mde"),
        (second, second_label, "mde", "ambient"),
    ]
]
order[1:2] = evidence.revised("longer-run", order[1:2])
chapter.claim(
    "dissertation/example-6",
    order,
    values=evidence.revised("margin", values),
    note="The example's point is the order of the tests, and that decides. Its printed powers come "
    "from 1,000 graphs, so they are rough.",
)

# %% [markdown]
# ## Power by formula

# %% language="myst"
# In the Gaussian limit of {doc}`analytic-power` the two groups' means are independent, so their
# difference is

# %% [markdown]
# $$ N\Big(\psi(\tau_1) - \psi(\tau_2),\ \frac{\Sigma(\psi(\tau_1))}{n s_1}
#    + \frac{\Sigma(\psi(\tau_2))}{n s_2}\Big). $$
#
# Its squared length is a weighted sum of chi-squares, which gives the ambient power. Each
# restricted test looks at one coordinate of it. The dissertation sets up the ambient calculation,
# but does not carry it out. The last row is the *Cramér–Rao* bound: the power of a test on the best
# unbiased estimate that there could be.

# %%
rows = [
    [
        figures.LABELS[name],
        limit.two_sample(name, *first_pair, alpha),
        first.power(name, alpha),
        limit.two_sample(name, *second_pair, alpha),
        second.power(name, alpha),
    ]
    for name in ["ambient", "mde", "mle", "efficient", "pca"]
]
bounds = [limit.two_sample("cramer_rao", *pair, alpha) for pair in (first_pair, second_pair)]
rows.append(["Cramér–Rao", bounds[0], "", bounds[1], ""])
table(
    ["Test", f"Formula, {first_label}", "Simulated", f"Formula, {second_label}", "Simulated"],
    rows,
    ".3f",
)


# %% tags=["hide-input"]
def beyond_midpoint(study, name, rival, bound):
    """Return a test's power less the mean of a rival's and the bound, on the same graphs."""
    own, other = (study.power(each, alpha) for each in (name, rival))
    errors = [each.standard_error for each in (own, other, study.difference(name, rival, alpha))]
    variance = np.square(errors) @ [1 / 2, -1 / 4, 1 / 2]
    return simulation.Estimate(own.value - (other.value + bound) / 2, np.sqrt(max(variance, 0)))


def past_halfway(first, second):
    return [
        evidence.exceeds(
            f"{label}: {figures.LABELS[name]}, past halfway from {figures.LABELS[rival]} by",
            beyond_midpoint(study, name, rival, bound),
        )
        for label, study, rival, bound in [
            (first_label, first, "mde", bounds[0]),
            (second_label, second, "mle", bounds[1]),
        ]
        for name in ("efficient", "isomap")
    ]


near = chapter.settle(past_halfway(first, second), lambda k: past_halfway(*larger_studies(k)))
chapter.finding(
    "In Example 6 the efficient and learnt tests close most of the gap to the Cramér–Rao power",
    evidence.revised("bound", near),
    note=f"The bound gives powers of {bounds[0]:.3f} and {bounds[1]:.3f}. Generalised least "
    "squares on the known curve comes more than halfway to them from the dissertation's better "
    "restricted test, and so does Isomap.",
)

# %% magic_args="as-published" language="myst"
# The formula is generous to the ambient and MDE tests, as it was for one sample, and near the mark
# for the rest. The efficient and learnt tests are both a little short of the bound, which is for
# large graphs.

# %% [markdown]
# The dissertation's version of the formula has a slip. It divides the covariance by the group sizes
# under the alternative, but compares the result with a quantile that was not so divided. A power
# function must equal $\alpha$ when the groups coincide, and that one does not, unless
# $1/s_1 + 1/s_2$ happens to be 1.

# %%
middle = np.mean(first_pair)
weights = np.linalg.eigvalsh(limit.covariance(middle))
quantile = gaussian.QuadraticForm(weights).isf(alpha)
as_printed = gaussian.QuadraticForm(weights * 2 / group_size).sf(quantile)
repaired = limit.two_sample("ambient", middle, middle, alpha)

# %% tags=["hide-input"]
chapter.erratum(
    "Dissertation, Section 4.4: the two-sample analytic power is scaled wrongly",
    [
        evidence.falls_below("As printed, the power at the null", as_printed, alpha / 2),
        evidence.close("Repaired, it is α", alpha, repaired, tolerance=1e-8),
    ],
    fault=Fault(
        "slip",
        "Section 4.4 gives the ambient test's power as the chance that a weighted sum of "
        "chi-squares exceeds a null quantile.",
        "The weights are divided by the group sizes and the quantile is not, and the shifts $b$ "
        "are those of the one-sample test.",
        r"Multiply the quantile by $1/s_1 + 1/s_2$, and build the shifts from "
        r"$\sqrt n\,(p_1 - p_2)$. No printed number uses the formula.",
    ),
)

# %% [markdown]
# ## When does MDE beat MLE?

# %% language="myst"
# The dissertation concludes that the MDE is the more robust estimate. The formula gives a plainer
# account. Each restricted test reads a node's parameter with some variance, and the test with the
# smaller variance wins. {numref}`figure-crossing-variances` shows both along the curve.

# %% tags=["hide-input"]
grid = np.linspace(0.02, 0.98, 97)
fig, ax = style.figure()
for name in ["mde", "mle", "efficient"]:
    ax.plot(grid, limit.variance(name, grid), **figures.look(name))
for pair in (first_pair, second_pair):
    ax.axvspan(*pair, color=style.GREY, alpha=0.2, linewidth=0)
ax.set(xlabel="parameter τ", ylabel="n × variance")
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    label="figure-crossing-variances",
    caption="The variance with which each estimate locates a node. The grey strips are the two "
    "experiments, which fall on opposite sides of a crossing. Neither estimate ever beats the "
    "efficient one.",
    alt="The variances of the MDE, the MLE and the efficient estimate against the parameter, with "
    "a grey strip over each experiment's pair of places.",
)

# %% [markdown]
# ## The null is composite
#
# The null hypothesis is *composite*: it holds wherever the two groups coincide, and those variances
# differ from one such place to another. The dissertation defines a critical value by the worst case
# over all nulls, but simulates it at the midpoint, which uses knowledge that a statistician would
# not have. How much does that matter? For each test we find, over a grid of nulls, the largest
# chance of a false rejection (its *size*) with the midpoint's critical value, and the power with
# the worst case's.

# %%
nulls = np.append(np.linspace(0.02, 0.98, 49), middle)
sizes, rows = {}, []
for name in ["ambient", "mde", "mle", "efficient"]:
    sizes[name] = limit.two_sample(name, nulls, nulls, alpha, null=middle)
    worst = nulls[sizes[name].argmax()]
    powers = [limit.two_sample(name, *first_pair, alpha, null=at) for at in (middle, worst)]
    rows.append([figures.LABELS[name], sizes[name].max(), *powers])
table(["Test", "Largest size", "Power, midpoint null", "Power, worst null"], rows, ".3f")
glue(mde_size=sizes["mde"].max(), mle_size=sizes["mle"].max())

# %% tags=["hide-input"]
chapter.finding(
    "A critical value from the midpoint does not hold the two-sample level",
    [
        evidence.exceeds(f"Largest size of {figures.LABELS[k]}", sizes[k].max(), 1.2 * alpha)
        for k in ("mde", "mle")
    ],
    note="Example 6 sets its critical values with both groups midway between the alternatives. In "
    "the Gaussian limit, elsewhere on the curve, the MDE test then has size "
    f"{sizes['mde'].max():.3f} and the MLE test {sizes['mle'].max():.3f}.",
)

# %% magic_args="as-published" language="myst"
# The MDE test's size reaches {glue:text}`mde_size:.3f`, and the MLE test's
# {glue:text}`mle_size:.3f`. Guarding against the worst null costs them power, and widens the lead
# of a test that reads the curve well. On real data the critical value should come from the data, as
# it does in {doc}`your-network`.

# %% magic_args="as-published" language="myst"
# ## What it means
#
# For two groups the learnt test is the practical choice as well as a powerful one. It needs no
# rotation, so it can be computed from a real network, and here it does as well as any test that
# knows the curve. What a real network lacks is a null model to simulate from.

# %% [markdown]
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: two-sample-tests-1
# You may label ten nodes in all. Is it best to split them evenly between the groups?
# ```
#
# ```{solution-start} two-sample-tests-1
# :class: dropdown
# ```

# %%
rows = []
for size in (1, 3, 5, 7, 9):
    split = AnalyticPower(curve=curve, nodes=auxiliary + 10, group_size=size)
    power = split.two_sample("efficient", *first_pair, alpha, second_size=10 - size)
    rows.append([f"{size} and {10 - size}", power])
table(["Group sizes", "Power of the efficient test"], rows, ".3f")

# %% magic_args="as-published" language="myst"
# Yes. The two groups have nearly the same noise, so the variance of the gap is proportional to
# $1/s_1 + 1/s_2$, which is least for equal sizes.

# %% language="myst"
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: two-sample-tests-2
# Reflect the second experiment, by replacing each $\tau$ with $1 - \tau$. Which powers change?
# ```
#
# ```{solution-start} two-sample-tests-2
# :class: dropdown
# ```

# %%
reflected = 1 - np.array(second_pair)
rows = [
    [figures.LABELS[name], *(smaller.two_sample(name, *p, alpha) for p in (second_pair, reflected))]
    for name in ["ambient", "mde", "mle", "efficient"]
]
table(["Test", f"At {second_label}", "Reflected"], rows, ".3f")

# %% magic_args="as-published" language="myst"
# Only the MLE test's. The model is symmetric, but $x_1 + x_2/2$ is not: its mirror image would be
# $1 - x_3 - x_2/2$, which agrees with it on the curve and not off it. Had the dissertation put its
# examples on the other half of the curve, its MLE test would have looked worse.

# %% language="myst"
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`trosset2020`, for testing on a curve that is learnt from a network.
# - {cite:t}`janssen1997`, for studentised permutation tests, which need no null model.
