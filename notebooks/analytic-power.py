# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     quick:
#       alternative_replicates: 40
#       graphs_per_size: 2
#       null_replicates: 39
#       sizes:
#       - 500
#       - 1000
# ---

# %% [markdown]
# # Power without simulation

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% [markdown]
# An embedded node is nearly Gaussian about its true position, with a covariance that we can
# compute. That turns the power of the ambient and restricted tests into a formula. What does the
# formula say, how large must a graph be for it to hold, and does it matter whether distance along
# the curve is measured by the parameter or by arc length?

# %% language="myst"
# **This chapter assumes** the limit theorem of {doc}`random-graphs`, and the tests of
# {doc}`one-sample-tests`: the ambient test, and the restricted tests on the minimum distance
# estimate (MDE) and on the linear estimate that the dissertation calls the MLE, for maximum
# likelihood.

# %% tags=["parameters"]
seed = 0  # seeds every simulation
alpha = 0.05  # level of the tests
auxiliary = 1000  # m, the nodes spread along the curve
group_size = 5  # s, the nodes under test
null = 0.3  # the group's parameter under the null
alternative = 0.35  # the group's parameter under the alternative
null_replicates = 999  # graphs that set the simulated critical values
alternative_replicates = 1000  # graphs that estimate the simulated powers
sizes = [500, 1000, 2000, 4000, 8000]  # graph sizes at which the embedding's error is measured
graphs_per_size = 20  # graphs at each of those sizes
spread = 0.03  # standard deviation of a spread group's parameters, in the first exercise
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
from dataclasses import replace

import numpy as np
from scipy import optimize, stats

from mathcore import curves, graphs, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.checks.latent_curves import require_latent_curve
from mathcore.companion.claims import Fault
from mathcore.companion.figures import power as figures
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import between, each, real, whole
from mathcore.inference.sources import AnalyticPower, GroupStatistics
from mathcore.simulation.groups import GroupModel, pooled_study

# %%
chapter = Chapter(
    "analytic-power",
    globals(),
    alpha=real(0.001, 0.5),
    auxiliary=whole(20, 20_000),
    group_size=whole(1, 1000),
    null=real(0.01, 0.95),
    alternative=real(0, 1),
    null_replicates=whole(2),
    alternative_replicates=whole(2),
    sizes=each(whole(20, 20_000), shortest=2, distinct=True),
    graphs_per_size=whole(2),
    spread=between(0, 1),
)
chapter.require(
    alpha * (null_replicates + 1) >= 1 - 1e-9,
    f"A test at alpha {alpha} needs null_replicates of at least {np.ceil(1 / alpha - 1):.0f}.",
)
sizes = sorted(sizes)
rng = np.random.default_rng(seed)
run = {"rng": rng, "workers": chapter.workers}
glue(nodes=auxiliary + group_size)

# %% [markdown]
# ## The shape of the noise

# %% language="myst"
# We keep the setting of {doc}`one-sample-tests`. By the central limit theorem of
# {doc}`random-graphs`, the mean of a group of $s$ nodes at $x$, in a graph of $n$ nodes, is nearly
# $N(x, \Sigma(x)/ns)$, where
#
# $$ \Sigma(x) = \Delta^{-1}\, E\big[x^\top X\,(1 - x^\top X)\, X X^\top\big]\, \Delta^{-1}. $$
#
# Here $X$ is an auxiliary node's position, and $\Delta = E[X X^\top]$.
# {class}`~mathcore.inference.AnalyticPower` holds this limit, and {numref}`figure-noise-ellipses`
# draws it.

# %%
curve = curves.hardy_weinberg
require_latent_curve(curve, spanning=3)
limit = AnalyticPower(curve=curve, nodes=auxiliary + group_size, group_size=group_size)
covariance = limit.covariance(null)
covariance.round(4)

# %% tags=["hide-input"]
fig, ax = style.figure(height=4.0)
plane = np.array([[1, 0, -1], [-1, 2, -1]]) / np.sqrt([[2], [6]])
ax.plot(*plane @ curve(np.linspace(0, 1, 200)).T, **style.ROLES["truth"])
for t in np.linspace(0.1, 0.9, 9):
    flat = plane @ limit.covariance(t) @ plane.T / (limit.nodes * group_size)
    ax.fill(*figures.ellipse(plane @ curve(t), flat, 0.95).T, color=style.GREY, alpha=0.5)
ax.set(xlabel="(x₁ − x₃) / √2", ylabel="(2x₂ − x₁ − x₃) / √6", aspect="equal")
show(
    fig,
    label="figure-noise-ellipses",
    caption="Where a group's mean falls 95% of the time, at nine points of the curve. The ellipses "
    "are long, and all point nearly the same way, whichever way the curve runs.",
    alt="The curve, projected on a plane, with a grey ellipse at each of nine points along it.",
)

# %% [markdown]
# ## The ambient test
#
# The squared ambient statistic is the squared length of a Gaussian vector. Along the covariance's
# eigenvectors its coordinates are independent, so it is a weighted sum of chi-squares,
#
# $$ \|\bar{\check X} - p_0\|^2 \sim \sum_j w_j (U_j + b_j)^2, \qquad U_j \sim N(0, 1), $$
#
# where the weights $w_j$ are the eigenvalues of $\Sigma / ns$, and $b_j$ is the distance to $p_0$
# along the $j$-th eigenvector, in standard deviations. Under the null every $b_j$ is zero.

# %% language="myst"
# ```{prf:example} Dissertation, Example 3
# :nonumber:
# In the setting of Example 1 the critical value is about 0.00494, and the power is 0.791.
# ```

# %%
under_null, under_alternative = (limit.ambient_law(null, t) for t in (null, alternative))
critical = under_null.isf(alpha)
ambient = under_alternative.sf(critical)
shifts = np.sqrt(under_alternative.noncentrality)

# %% tags=["hide-input"]
table(
    ["Null weight", "Alternative weight", "|b|"],
    zip(under_null.weights, under_alternative.weights, shifts, strict=True),
)
chapter.result(
    "critical", critical, "Critical value of the squared ambient statistic", printed="0.00494"
)
chapter.result("ambient", ambient, "Analytic power of the ambient test", printed="0.791")
glue(middle_entry=covariance[1, 1])

# %% language="myst"
# The critical value is {glue:text}`critical:.5f` and the power {glue:text}`ambient:.3f`.

# %% magic_args="as-published" language="myst"
# The table shows the trouble with this test. The largest weight, which sets the critical value,
# belongs to a direction with little signal. The example is right but for one digit: the middle
# entry of $\Sigma(p_0)$ is {glue:text}`middle_entry:.4f`, and is printed as 4.31.

# %% tags=["hide-input"]
entries = {(0, 0): "1.21", (0, 1): "-1.47", (0, 2): "0.531", (1, 2): "-1.96", (2, 2): "2.15"}
rows = [
    ("Null weight", ["0.001186", "0.000231", "0.000109"], under_null.weights),
    ("Alternative weight", ["0.001221", "0.000239", "0.000119"], under_alternative.weights),
    ("Size of shift", ["1.40", "4.18", "1.51"], shifts),
]
others = [
    *(
        evidence.same_digits(f"Σ, entry ({i + 1}, {j + 1})", digits, covariance[i, j])
        for (i, j), digits in entries.items()
    ),
    *(
        evidence.same_digits(f"{label} {k + 1}", digits[k], values[k])
        for label, digits, values in rows
        for k in range(3)
    ),
    evidence.same_digits("Critical value of the squared statistic", "0.00494", critical),
    evidence.same_digits("Power", "0.791", ambient),
]

# %% tags=["hide-input"]
chapter.claim(
    "dissertation/example-3",
    [evidence.same_digits("Σ, entry (2, 2)", "4.31", covariance[1, 1]), *others],
    fault=Fault(
        "slip",
        r"Example 3 (Section 4.3.2) prints 4.31 as the middle entry of the covariance "
        r"$\Sigma(p_0)$.",
        f"That entry is {covariance[1, 1]:.4f}.",
        "Read 4.30. The example's other sixteen figures, its power among them, are right.",
    ),
    repair=[
        evidence.same_digits("Σ, entry (2, 2)", "4.30", covariance[1, 1]),
        evidence.every("Every other figure is as printed", (check.passed for check in others)),
    ],
    note="The printed critical value is that of the squared statistic.",
)

# %% [markdown]
# ## The restricted test
#
# On the Hardy–Weinberg curve the linear estimate $L^\top \bar{\check X}$, with
# $L = (1, \tfrac12, 0)$, is Gaussian about the group's parameter, with variance
# $\sigma^2 = L^\top \Sigma L / ns$. Write $\sigma_0$ and $\sigma_A$ for its values at the null and
# at the alternative, $\delta = \tau_A - \tau_0$, and $z$ for the normal quantile at $1 - \alpha/2$.
# The test rejects beyond $z\sigma_0$ on either side, so

# %% language="myst"
# $$ \pi = \Phi\Big(\frac{\delta - z\sigma_0}{\sigma_A}\Big)
#        + \Phi\Big(\frac{-\delta - z\sigma_0}{\sigma_A}\Big). $$ (restricted-power)
#
# ```{prf:example} Dissertation, Example 4
# :nonumber:
# In the setting of Example 1 the restricted test has power 0.987.
# ```
#
# We evaluate {eq}`restricted-power` as the dissertation gives it, by the *folded normal* law, which
# is that of a normal variable's absolute value.

# %%
L = limit.readout("mle", null)
sigma_0, sigma_A = np.sqrt(
    L @ limit.covariance([null, alternative]) @ L / (limit.nodes * group_size)
)
threshold = stats.halfnorm.isf(alpha, scale=sigma_0)
restricted = stats.foldnorm.sf(threshold, abs(alternative - null) / sigma_A, scale=sigma_A)

# %% language="myst"
# Then we set it, and the formulas of its companions, against simulated graphs. As in
# {doc}`one-sample-tests`, each graph holds several groups at the null and at the alternative.

# %%
names = ["ambient", "mde", "mle", "mle_arc"]
formula = {name: limit.one_sample(name, null, alternative, alpha) for name in names}
model = GroupModel(curve=curve, auxiliary=auxiliary, group_size=group_size)
statistics = GroupStatistics(names, curve=curve)


def one_graph(rng):
    positions, rows = model.repeated_groups([null, alternative], rng)
    embedding = graphs.align(graphs.sample_embedding(positions, 3, rng=rng), positions)
    values = statistics.against_null(embedding, rows.reshape(-1, group_size), null)
    return {name: values[:, k].reshape(-1, 2) for k, name in enumerate(names)}


def experiment(factor=1):
    counts = factor * null_replicates, factor * alternative_replicates
    return pooled_study(simulation.replicate(one_graph, max(counts), **run), names, counts)


study = experiment()

# %% tags=["hide-input"]
table(
    ["Test", "Formula", "Simulated"],
    [[figures.LABELS[name], formula[name], study.power(name, alpha)] for name in names],
    ".3f",
)
chapter.result("restricted", restricted, "Analytic power of the MLE test", printed="0.987")
chapter.result("simulated_ambient", study.power("ambient", alpha), "Simulated ambient power")
without_group = replace(limit, nodes=auxiliary).one_sample("mle", null, alternative, alpha)
glue(without_group=without_group)
glue(
    one_sided=stats.norm.cdf((abs(alternative - null) - stats.norm.isf(alpha) * sigma_0) / sigma_A)
)

# %% magic_args="as-published" language="myst"
# The formula gives {glue:text}`restricted:.3f`, not 0.987. A one-sided test would come nearer, at
# {glue:text}`one_sided:.3f`, but the dissertation's test is two-sided. Our simulation is near the
# formula, and so is the dissertation's own, which gave 0.966. With the 1000 nodes that the example
# uses for its figures, the formula gives {glue:text}`without_group:.3f`. So the likeliest cause is
# one misprinted digit, and nothing rests on it.

# %% tags=["hide-input"]
their_error, disputed = study.printed_error("mle", 0.966, alpha), 0.019
exact = simulation.Estimate(restricted, 0.0)
chapter.claim(
    "dissertation/example-4",
    [evidence.same_digits("Restricted power", "0.987", restricted)],
    fault=Fault(
        "slip",
        "Example 4 (Section 4.3.2) gives the restricted test an analytic power of 0.987.",
        f"Its own laws (4.10) and (4.11) give {restricted:.3f}. With the 1000 nodes of the "
        f"example's figures they give {without_group:.3f}, so one digit may have been misprinted.",
        f"Read {restricted:.3f}, which is next to the 0.966 that Example 1 simulates. The "
        "restricted test still beats the ambient one.",
    ),
    repair=[
        evidence.close(
            "The same power, as a quadratic form", restricted, formula["mle"], tolerance=1e-8
        )
    ],
    aside=[
        evidence.within_error(
            "Our simulation", restricted, study.power("mle", alpha), matters=disputed
        ),
        evidence.within_error(
            "Example 1's simulation", "0.966", exact, their_error, matters=disputed
        ),
    ],
    note="The verdict rests on the formula, which has no Monte Carlo error.",
)

# %% [markdown]
# The last line of the dissertation's derivation cannot be the source of 0.987 either. It loses a
# factor $1/\sqrt s$ from the critical value, so that at $\delta = 0$ it gives $2\Phi(-z\sqrt s)$
# and not $\alpha$.

# %% tags=["hide-input"]
last_line = 2 * stats.norm.sf(stats.norm.isf(alpha / 2) * np.sqrt(group_size))
level = limit.one_sample("mle", null, null, alpha)
chapter.erratum(
    "Dissertation, Section 4.3.2: the restricted test's power formula loses the group size",
    [
        evidence.falls_below("As printed, power at the null is under α/2", last_line, alpha / 2),
        evidence.close("Repaired, it is α", alpha, level, tolerance=1e-8),
    ],
    fault=Fault(
        "slip",
        "The last line of the restricted test's power formula, just before Example 4 (Section "
        r"4.3.2), has $\sqrt{c_0}$ in its critical value.",
        r"A factor $1/\sqrt s$ is lost, so that the power at the null is not the level.",
        r"Read $\sqrt{c_0/s}$, as in the line above it.",
    ),
)

# %% [markdown]
# ## When does the limit hold?
#
# The limit needs the signal to dwarf the noise in every dimension. On the Hardy–Weinberg curve the
# expected adjacency matrix has eigenvalues of about $n/3$, $n/6$ and $n/30$, while the noise has
# eigenvalues up to about $2\sqrt{n v}$, where $v$ is the mean variance of an edge. We compute both,
# and measure the embedding's error against its limit.

# %%
even = curve(np.linspace(0, 1, 1001))
edge_chances = even @ even.T
noise_edge = 2 * np.sqrt(limit.nodes * np.mean(edge_chances * (1 - edge_chances)))


def one_error(rng, n_nodes):
    t = rng.random(n_nodes)
    embedding = graphs.sample_embedding(curve(t), curve.dimension, rng=rng)
    squared_error = np.sum((graphs.align(embedding, curve(t)) - curve(t)) ** 2)
    predicted = np.trace(graphs.curve_covariance(curve, t).mean(axis=0))
    return {"inflation": squared_error / predicted}


errors = simulation.sweep(one_error, {"n_nodes": sizes}, replicates=graphs_per_size, **run)
inflation = errors.mean("inflation")
third = limit.nodes * np.linalg.eigvalsh(even.T @ even / len(even))[0]
glue(third=third, noise_edge=noise_edge)

# %% tags=["hide-input"]
fig, ax = style.figure(height=3.2)
style.band(ax, sizes, inflation, marker="o")
ax.axhline(1, **style.ROLES["reference"])
ax.set_ylabel("error / its limit")
figures.size_axis(ax, sizes, "nodes n")
show(
    fig,
    label="figure-error-inflation",
    caption="The embedding's mean squared error, as a multiple of what Σ(x) predicts. At the "
    "dissertation's size the error is still well above its limit.",
    alt="The ratio of the embedding's error to its limit, against the number of nodes, with a "
    "dotted line at one.",
)


# %% tags=["hide-input"]
def overstated(study):
    label = "Simulated ambient power is below the formula's"
    return [evidence.falls_below(label, study.power("ambient", alpha), formula["ambient"])]


chapter.finding(
    "At 1000 nodes the Gaussian limit overstates the ambient test's power",
    [
        *chapter.settle(overstated(study), lambda factor: overstated(experiment(factor))),
        evidence.falls_below(
            "The embedding's excess error falls with n",
            simulation.log_log_slope(sizes, inflation),
        ),
    ],
    note="The Hardy–Weinberg graph's third eigenvalue, about $n/30$, is little above the noise at "
    r"$n = 1000$, so the embedding's error is larger than $\Sigma(x)$ says. The excess fades as "
    "$n$ grows.",
)

# %% magic_args="as-published" language="myst"
# With {glue:text}`nodes` nodes the third eigenvalue is about {glue:text}`third:.0f`, and the noise
# reaches about {glue:text}`noise_edge:.0f`. The third eigenvector is partly noise, and the
# embedding's error exceeds its limit ({numref}`figure-error-inflation`). That is why the formula
# promises the ambient and MDE tests more than they get. The formulas describe graphs of several
# thousand nodes; for smaller ones, simulate the critical value.

# %% [markdown]
# ## Power curves
#
# The dissertation's Figures 4.6 and 4.7 vary the alternative, with $n = m$, and then the level.
# From them it concludes that both powers tend to one, and that the restricted test is the more
# powerful.

# %%
plotted = replace(limit, nodes=auxiliary)
alternatives = np.clip(null + np.linspace(-0.15, 0.15, 151), 0, 1)
levels = np.concatenate([np.geomspace(0.001, 0.1, 40), np.linspace(0.11, 0.99, 89)])
compared = ["ambient", "mle"]
by_alternative = {name: plotted.one_sample(name, null, alternatives, alpha) for name in compared}
by_level = {name: plotted.one_sample(name, null, alternative, levels) for name in compared}


# %% tags=["hide-input"]
def draw_pair(x, powers, xlabel, **scale):
    fig, (left, right) = style.figure(1, 2, height=3.4)
    for name, power in powers.items():
        left.plot(x, power, **figures.look(name))
    gain = powers["mle"] - powers["ambient"]
    right.plot(x, gain)
    right.axhline(0, **style.ROLES["reference"])
    left.set(xlabel=xlabel, ylabel="power π", **scale)
    right.set(xlabel=xlabel, ylabel="MLE − ambient", **scale)
    fig.legend(loc="outside upper center", ncols=2)
    return fig, gain


fig, gain = draw_pair(alternatives, by_alternative, r"alternative $\tau_A$")
show(
    fig,
    label="figure-power-by-alternative",
    caption="Analytic power against the alternative (the dissertation's Figure 4.6). The "
    "restricted test leads on both sides of the null, until both powers reach one.",
    alt="On the left, the powers of the ambient and restricted tests against the alternative. On "
    "the right, their difference.",
)


# %% tags=["hide-input"]
def lead(t, level=alpha, at=null):
    restricted, ambient = (plotted.one_sample(name, at, t, level) for name in ("mle", "ambient"))
    return restricted - ambient


def least(function, grid, values):
    """Refine the lowest of a function's values on a grid, between that point's neighbours."""
    k = values.argmin()
    bounds = grid[max(k - 1, 0)], grid[min(k + 1, len(grid) - 1)]
    found = optimize.minimize_scalar(function, bounds=bounds, options={"xatol": 1e-7})
    return min((values[k], grid[k]), (found.fun, found.x))


beside_null = slice(74, 77)
dip, dip_at = least(lead, alternatives[beside_null], gain[beside_null])
glue(dip=f"{-dip:z.6f}", dip_at=dip_at)

# %% tags=["hide-input"]
ends = min(power[[0, -1]].min() for power in by_alternative.values())
short = {name: power[:, None] < [0.5, 0.9, 0.99, 0.999] for name, power in by_alternative.items()}
faster = evidence.every(
    "It reaches the powers 0.5, 0.9, 0.99 and 0.999 nearer to the null, on each side",
    np.concatenate(
        [
            short["mle"][side].sum(axis=0) < short["ambient"][side].sum(axis=0)
            for side in (alternatives < null, alternatives > null)
        ]
    ),
)
overtaken = beside_null.stop + np.argmax(gain[beside_null.stop :] < 0)
miss = max(1 - by_alternative["mle"][overtaken], np.finfo(float).eps)
glue(overtaken=alternatives[overtaken], decimals=int(-np.log10(2 * miss)))
chapter.claim(
    "dissertation/figure-4.6",
    [
        evidence.exceeds("The lesser power, 0.15 from the null", ends, 0.999),
        evidence.exceeds("The restricted test's greatest lead", gain.max(), 0.1),
        *evidence.revised("dip", [faster]),
    ],
    aside=[evidence.at_least("Its least lead, between the plotted points", dip, 0)],
    note="We check what the text reads from the figure: that both powers tend to one away from the "
    "null, and the restricted test's faster, as far as a plot could show.",
)

# %% magic_args="as-published" language="myst"
# {numref}`figure-power-by-alternative` hides two exceptions. The noise changes along the curve, so
# each test's power is least a little to one side of the null, and not at the same place. At
# {glue:text}`dip_at:.5f` the ambient test leads, by {glue:text}`dip`. It also overtakes the
# restricted test at {glue:text}`overtaken:.3f`, but by then both powers round to one, even at
# {glue:text}`decimals` decimal places. So the restricted power rises faster as the curves are
# drawn, though not in their far tails.

# %% tags=["hide-input"]
fig, gain = draw_pair(levels, by_level, "level α", xscale="log")
show(
    fig,
    label="figure-power-by-level",
    caption="Analytic ROC curves (the dissertation's Figure 4.7). The restricted test's lead is "
    "largest at small levels.",
    alt="On the left, the powers of the ambient and restricted tests against the level, on a "
    "logarithmic axis. On the right, their difference.",
)

# %% tags=["hide-input"]
least_lead, worst_level = least(lambda level: lead(alternative, level), levels, gain)
glue(worst_level=worst_level, reversal=f"{-least_lead:z.4f}")
never_behind = evidence.at_least("Its least lead at any level", least_lead, -0.001)
chapter.claim(
    "dissertation/figure-4.7",
    [
        evidence.exceeds(
            "The restricted test's least lead, up to level 0.25", gain[levels <= 0.25].min()
        ),
        *evidence.revised("crossing", [never_behind]),
    ],
    note="We have not seen the figure, and check what the text reads from it: that the restricted "
    "test is the more powerful, as far as a plot could show.",
)

# %% magic_args="as-published" language="myst"
# Strictly, the curves of {numref}`figure-power-by-level` cross too. At high levels, where both
# powers are nearly one, the ambient test leads, by {glue:text}`reversal` at a level of
# {glue:text}`worst_level:.2f`. No one tests at such levels, and no plot would show the gap.

# %% [markdown]
# That is at one null. The Hardy–Weinberg curve is symmetric about $\tau = \tfrac12$, but $L$ is
# not, and it serves the two halves differently. So we also try a null near the far end.

# %%
far_null, nearby = 0.9, np.linspace(0.8, 1, 101)
far_powers = {name: plotted.one_sample(name, far_null, nearby, alpha) for name in compared}
far_gain = far_powers["mle"] - far_powers["ambient"]

# %% tags=["hide-input"]
far_lead, far_alternative = least(lambda t: lead(t, at=far_null), nearby, far_gain)
glue(far_null=far_null, far_alternative=far_alternative, far_loss=-far_lead)
chapter.finding(
    "On a network too, the restricted test can lose to the ambient test",
    [evidence.exceeds("Ambient less MLE power", -far_lead, 0.1)],
    note=f"In the Gaussian limit, at the null {far_null} and the alternative "
    f"{far_alternative:.3f}, the ambient test's power exceeds the MLE test's by {-far_lead:.2f}.",
)

# %% magic_args="as-published" language="myst"
# At the null {glue:text}`far_null` and the alternative {glue:text}`far_alternative:.3f`, the
# ambient test wins by {glue:text}`far_loss:.2f`. There, knowing the curve and using it this way is
# worse than ignoring it.

# %% [markdown]
# ## Parameter or arc length?

# %% language="myst"
# ```{prf:lemma} Dissertation, Lemma 8
# :nonumber:
# At a fixed alternative, the powers of the MLE tests with arc length and with the parameter differ
# by $O(1/n)$.
# ```
#
# Both tests reject when the estimate leaves an interval about $\tau_0$. The curve's speed is not
# constant, so an interval that is symmetric in arc length is lopsided in $\tau$. Its half-width is
# of order $1/\sqrt n$, and its ends move by the square of that, $1/n$. So far the dissertation's
# proof is right. It then multiplies this shift by a bounded density. But the estimate's standard
# deviation is of order $1/\sqrt n$, so its density is of order $\sqrt n$, and the product is
# $1/\sqrt n$.
#
# ```{prf:proposition} The effect of arc length
# :label: proposition-arc-length
# Let $\sigma$ be the standard deviation of the group's estimate, let
# $\tau_A = \tau_0 + \theta\sigma$, and let $\kappa$ be the derivative of $\log\|\psi'\|$ at
# $\tau_0$. Assume that the estimate is exactly normal. Then as $\sigma \to 0$,
#
# $$ \pi_{\text{arc}} - \pi = \tfrac12 \kappa z^2 \sigma\,
#    [\varphi(z - \theta) - \varphi(z + \theta)] + O(\sigma^2). $$
# ```

# %% [markdown]
# To see this, expand the arc from $\tau_0$ to $\tau_0 + x$ as a multiple of $x + \kappa x^2/2$.
# Both ends $\pm z\sigma$ of the interval then move by $-\kappa z^2\sigma^2/2$, which leaves the
# level unchanged to this order, and the density at the two ends is $\varphi(z \mp \theta)/\sigma$.
#
# So the rate is that of $\sigma$. We compute the exact difference at a fixed alternative, and at
# the *local* alternative $\tau_0 + 1/\sqrt{n\rho}$, which nears the null as fast as the noise
# shrinks. In the *sparse* graphs, edge probabilities are scaled by $\rho = n^{-1/4}$.

# %%
large = 10 ** np.arange(4, 10)
ARITHMETIC = 1e-8  # a smaller difference of powers is the error of numerical integration


def arc_gain(n_nodes, sparsity=1.0, location=None):
    setting = replace(limit, nodes=int(n_nodes), sparsity=float(sparsity))
    t = null + (n_nodes * sparsity) ** -0.5 if location is None else location
    arc, plain = (setting.one_sample(name, null, t, alpha) for name in ("mle_arc", "mle"))
    found = np.array([arc - plain, setting.arc_effect(null, t, alpha)])
    return np.where(np.abs(found) < ARITHMETIC, 0, found)


# Each has a row of exact differences, and a row of the proposition's leading terms.
gains = {
    "dense": np.transpose([arc_gain(n) for n in large]),
    "sparse": np.transpose([arc_gain(n, sparsity=n**-0.25) for n in large]),
}
at_fixed = {n: n * abs(arc_gain(n, location=alternative)[0]) for n in (1000, 2000, 4000)}

# %% tags=["hide-input"]
fig, ax = style.figure(height=3.8)
sizes_of_gain = {label: np.abs(gain[0]) for label, gain in gains.items()}
for (label, size), line in zip(sizes_of_gain.items(), ["o-", "s--"], strict=True):
    ax.plot(large, size, line, color=style.BLACK, label=f"{label} graphs")
lemma = sizes_of_gain["dense"][0] * large[0] / large
ax.plot(large, lemma, **style.ROLES["reference"], label="a rate of 1/n")
ax.set_yscale("symlog", linthresh=ARITHMETIC)
ax.set(xscale="log", xlabel="nodes n", ylabel="difference in power", ylim=(-ARITHMETIC / 2, 0.1))
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    label="figure-arc-effect",
    caption="How much arc length changes the power, at local alternatives. The difference falls, "
    "but not as fast as the dotted line.",
    alt="The difference in power against the number of nodes, on logarithmic axes, for dense and "
    "sparse graphs. A dotted line falls as one over n.",
)
rates = {k: np.log10(size[-1] / size[-2]) for k, size in sizes_of_gain.items() if size[-2:].all()}
rows = [[label, rates.get(label, "no difference to measure")] for label in gains]
table(["Graphs", "Exponent of n, at the largest sizes"], rows, ".3f")
if "dense" in rates:
    chapter.result("arc_exponent", rates["dense"], "Exponent of n in arc length's effect")

# %% language="myst"
# {numref}`figure-arc-effect` leaves out the fixed alternative, at which the lemma is stated. There
# both powers race to one, faster than any power of $n$, so the lemma is true, though not for the
# reason given. The proof works from the dissertation's equation (4.11), whose alternative is local,
# and the remark after it applies the lemma to alternatives nearer still. There the rate is
# $1/\sqrt{n\rho}$, by {prf:ref}`proposition-arc-length`, unless $\kappa = 0$. The practical
# conclusion stands, since that too vanishes.

# %% tags=["hide-input"]
leading_terms = [
    evidence.close(
        f"The leading term, in the largest {label} graph", term, found, tolerance=0.01 * abs(term)
    )
    for label, (found, term) in ((label, gain[:, -1]) for label, gain in gains.items())
]
chapter.finding(
    "Near the null, measuring by arc length changes the power in proportion to the noise",
    leading_terms,
    note="The change is of the order of the estimate's standard deviation, with a constant that "
    "depends on how fast the curve's speed varies.",
    statement="proposition-arc-length",
    proved=True,
    assuming="that the group's estimate is exactly normal, as it is only in the limit",
)

# %% tags=["hide-input"]
fixed = [
    evidence.falls_below(
        f"Fixed alternative: $n$ times the difference falls, $n = {n}$ to ${2 * n}$",
        at_fixed[2 * n],
        at_fixed[n],
    )
    for n in (1000, 2000)
]
chapter.claim(
    "dissertation/lemma-8",
    [evidence.at_most("The proof's bound near the null: exponent", rates.get("dense", -1), -0.95)],
    fault=Fault(
        "slip",
        "Lemma 8 (Section 4.3.3) says that measuring by arc length or by the parameter changes "
        "the restricted test's power by $O(1/n)$, in a graph of $n$ nodes. Its proof, and the text "
        "after it, take in alternatives that near the null.",
        r"The proof drops a factor of order $\sqrt n$, the reciprocal of the estimate's standard "
        r"deviation. So its bound fails at a distance of order $1/\sqrt n$ from the null.",
        "The lemma stands as stated, at a fixed alternative, where both powers tend to 1. Near the "
        r"null the change is of order $1/\sqrt n$, which is still negligible in a large graph.",
    ),
    repair=[*evidence.revised("fixed", fixed), *leading_terms],
)

# %% magic_args="as-published" language="myst"
# ## What it means
#
# Once a graph has several thousand nodes, a formula can stand in for the simulation, and it shows
# why one test beats another: each has a variance, set by the direction in which it reads the noise.
# Measuring by arc length or by the parameter hardly matters. Which estimate is used matters a great
# deal, and a poor one can lose even to the test that ignores the curve.

# %% [markdown]
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: analytic-power-1
# Which buys more power: twice the auxiliary nodes, or twice the group? Does the answer change if
# the group is spread out?
# ```
#
# ```{solution-start} analytic-power-1
# :class: dropdown
# ```

# %%
changes = {
    "As it is": {},
    "Twice the nodes": {"nodes": 2 * limit.nodes},
    "Twice the group": {"group_size": 2 * group_size},
}
halfway = (null + alternative) / 2
rows = [
    [label]
    + [
        replace(limit, spread=width, **change).one_sample("mle", null, halfway, alpha)
        for width in (0.0, spread)
    ]
    for label, change in changes.items()
]
table(["Design", "Group at a point", "Spread group"], rows, ".3f")

# %% language="myst"
# For a group at a point only the product $ns$ matters. A spread group has variance of its own,
# which more auxiliary nodes cannot reduce.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: analytic-power-2
# {prf:ref}`proposition-arc-length` says that arc length has no first-order effect where the speed
# is stationary. Check this on the Hardy–Weinberg curve at $\tau_0 = \tfrac12$: what is the
# difference there?
# ```
#
# ```{solution-start} analytic-power-2
# :class: dropdown
# ```

# %%
rows = []
for n in (1000, 10_000, 100_000):
    setting = AnalyticPower(curve=curves.hardy_weinberg, nodes=n, group_size=group_size)
    arc, plain = (setting.one_sample(k, 0.5, 0.5 + n**-0.5, alpha) for k in ("mle_arc", "mle"))
    rows.append([str(n), f"{abs(arc - plain):.6f}"])
table(["Nodes", "Difference in power"], rows)

# %% language="myst"
# There is no difference at all. The curve is symmetric about
# its middle, so the two tests have the same rejection region.
#
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`imhof1961`, for computing the law of a weighted sum of chi-squares.
# - {cite:t}`athreya2018`, for the limit theorem on which every formula here rests.
