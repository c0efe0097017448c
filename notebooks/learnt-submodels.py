# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     quick:
#       replicates: 8
# ---

# %% [markdown]
# # Learning the curve from other samples

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% [markdown]
# So far the submodel was known. Suppose that we know only that there *is* a curve, and have small
# samples from some other populations that lie on it. Can we learn the curve from them, and test
# nearly as well as if we had been told it?
#
# This is the second of the dissertation's two questions, in its simplest setting. The rest of the
# book asks it of networks.

# %% language="myst"
# **This chapter assumes** the tests of exact size in {doc}`hardy-weinberg`. The proofs use
# eigenvectors.

# %% tags=["parameters"]
seed = 0  # seeds every simulation
replicates = 100  # sets of auxiliary samples
null = 0.3  # allele frequency under the null hypothesis
alpha = 0.05  # level of the tests
s = 10  # draws from the population under test
m = 25  # auxiliary populations
draws = 20  # draws from each auxiliary population
neighbors = 10  # neighbours of each point in Isomap
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
import numpy as np
from scipy.spatial import KDTree

from mathcore import manifold, multinomial, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.checks import concentration, isomap_limit, one_sample_orders
from mathcore.companion.claims import Fault
from mathcore.companion.figures import simplex
from mathcore.companion.outputs import glue, show, table, without_rounding_noise
from mathcore.companion.parameters import between, whole

chapter = Chapter(
    "learnt-submodels",
    globals(),
    replicates=whole(2),
    null=between(0, 1),
    alpha=between(0, 1),
    s=whole(1, 98),
    m=whole(2, 300),
    draws=whole(1, 10**9),
    neighbors=whole(1, 301),
)
chapter.require(
    neighbors <= m + 1,
    f"neighbors must be at most m + 1 = {m + 1}, the number of other points; got {neighbors}.",
)
rng = np.random.default_rng(seed)
glue(replicates=replicates, null=null, alpha=alpha, s=s, m=m, draws=draws, neighbors=neighbors)

# %% [markdown]
# ## A cloud around the curve

# %% language="myst"
# We pick {glue:text}`m` auxiliary populations at random on the
# {doc}`Hardy–Weinberg curve <hardy-weinberg>`, and take {glue:text}`draws` draws from each.
# We never see their allele frequencies, only the observed
# shares of the three genotypes.

# %%
model = multinomial.HardyWeinberg()


def auxiliary_sample(rng, populations, draws):
    frequencies = model.random_parameters(populations, rng)
    return frequencies, rng.multinomial(draws, model.probabilities(frequencies)) / draws


frequencies, shares = auxiliary_sample(rng, m, draws)

# %% tags=["hide-input"]
fig, ax = style.figure(height=4.6)
simplex.triangle(ax, model, null)
ends = np.stack([simplex.place(model.probabilities(frequencies)), simplex.place(shares)], axis=1)
ax.plot(*ends, color=style.GREY, linewidth=0.8)
ax.plot(*ends[:, 0], "o", markersize=4, label="population", **style.ROLES["truth"])
ax.plot(*ends[:, 1], "o", markersize=7, label="observed shares", **style.ROLES["learnt"])
ax.legend(loc="upper right")
show(
    fig,
    caption="The auxiliary populations lie on the curve, and their estimates scatter around it "
    "(the dissertation's Figure 2.2, seen face on). The star is the null.",
    alt="A triangle with an arch. Black dots on the arch are joined to green dots near it.",
    label="figure-auxiliary-cloud",
)
chapter.drawn("dissertation/figure-2.2")

# %% [markdown]
# ## Tests made of distances
#
# A learnt curve comes with distances but no likelihood, so we first recast the tests as distances.
# Taking square roots puts every distribution on a sphere, and the *information distance* is twice
# the angle between two such points:
#
# $$D_I(\theta, \theta') = 2\arccos \sum_j \sqrt{\theta_j \theta'_j}.$$
#
# The straight line between the same two points is the *Hellinger distance*, which increases with
# it:
#
# $$D_H = \|\sqrt{\theta} - \sqrt{\theta'}\| = 2\sin(D_I/4).$$
#
# The unrestricted *information test* rejects when the observed shares are far from $\psi(\tau_0)$.
# The restricted one first moves them to the nearest point of the curve, the *minimum Hellinger
# distance estimate*, and measures from there. At an outcome $(k, 0, k)$ the whole curve is equally
# near. The dissertation does not say what to do then; we take $\hat\tau = \tfrac12$.

# %%
tests = multinomial.OneSample(model, n=s, null=null, statistic="information")
alternatives = np.linspace(0, 1, 101)
known = tests.power(alternatives, alpha)
shape = one_sample_orders.power_difference(tests, alpha)
glue(loses=shape.where_positive(), gains=shape.where_negative())

# %% language="myst"
# With a sample of {glue:text}`s`, a null of {glue:text}`null` and a level of {glue:text}`alpha`,
# the restricted test is the more powerful {glue:text}`gains`. It is the less powerful
# {glue:text}`loses`.

# %% [markdown]
# ## The learnt test

# %% language="myst"
# Isomap {cite:p}`tenenbaum2000` unrolls a cloud of points. It joins each to its
# {glue:text}`neighbors` nearest neighbours, measures shortest paths through that graph, and finds
# positions $z$ on a line that reproduce those lengths. ({doc}`learning-a-curve` looks at it
# closely.) We give it the auxiliary shares, the null $\psi(\tau_0)$, and the shares in the sample
# under test. The statistic is the distance on the line between the last two, $|z_* - z_0|$.

# %% [markdown]
# Once the auxiliary samples are fixed, this is one more function of the outcome. So we can run
# Isomap for every outcome, and build a test of exact size as before. Should the graph fall into
# pieces, we take the fewest neighbours that join it up.

# %%
EXPONENTS = {"Euclidean": 1, "Hellinger": 0.5}  # Hellinger distance is between square roots


def learnt_statistics(shares, metric, neighbors):
    points = np.vstack([model.probabilities([null, null]), shares]) ** EXPONENTS[metric]
    isomap, statistics = manifold.Isomap(n_neighbors=neighbors), []
    for counts in tests.outcomes:
        points[0] = (counts / s) ** EXPONENTS[metric]
        try:
            z = isomap.fit_transform(points)[:, 0]
        except manifold.DisconnectedGraphError:
            z = manifold.Isomap(manifold.connecting_neighbors(points)).fit_transform(points)[:, 0]
        statistics.append(abs(z[0] - z[1]))
    return np.array(statistics)


learnt = learnt_statistics(shares, "Euclidean", neighbors)

# %% tags=["hide-input"]
fig, ax = style.figure()
likelihood = tests.null_probabilities / tests.null_probabilities.max()
ax.scatter(
    tests.statistics.restricted,
    learnt,
    6 + 150 * likelihood,
    alpha=0.6,
    linewidths=0,
    **style.ROLES["learnt"],
)
ax.set(xlabel="restricted statistic (curve known)", ylabel="learnt statistic")
show(
    fig,
    caption="Each dot is an outcome, larger if it is likelier under the null. With the cloud "
    "above, the learnt statistic orders the outcomes much as the restricted one does. Two "
    "stacks stand apart: the outcomes with nothing in cell 2. Their restricted estimate is an end "
    "of the curve, however far from it they lie, and the learnt statistic does not follow it.",
    alt="A scatter plot of the learnt statistic against the restricted one, with a green dot for "
    "each outcome.",
    label="figure-learnt-statistic",
)

# %% language="myst"
# The dissertation defines the learnt test's power as the average, over auxiliary samples, of the
# power of this test. We average {glue:text}`replicates` exact power curves.

# %% [markdown]
# The dissertation does not say how Isomap measures the distance between neighbours. We take its
# text literally, and use the Euclidean distance between shares. For comparison we also use the
# Hellinger distance, which is the one that suits an information test.


# %%
def one_cloud(rng, metric, neighbors=neighbors):
    """The exact power of the learnt test, given one set of auxiliary samples."""
    _, shares = auxiliary_sample(rng, m, draws)
    statistics = learnt_statistics(shares, metric, neighbors)
    return {"power": tests.power_of(statistics, alternatives, alpha)}


running = {"rng": rng, "workers": chapter.workers}
by_metric = simulation.sweep(one_cloud, {"metric": EXPONENTS}, replicates=replicates, **running)
runs = dict(zip(EXPONENTS, by_metric, strict=True))
powers = {metric: run.mean("power") for metric, run in runs.items()}

# %% tags=["hide-input"]
gaps = {
    metric: simulation.mean(without_rounding_noise(run["power"] - known.restricted))
    for metric, run in runs.items()
}
behind = simulation.mean(without_rounding_noise(known.unrestricted - runs["Euclidean"]["power"]))
fig, (top, middle, bottom) = style.figure(rows=3, height=8, sharex=True)
top.plot(alternatives, known.restricted, label="restricted", **style.ROLES["restricted"])
style.band(top, alternatives, powers["Euclidean"], label="learnt", **style.ROLES["learnt"])
top.plot(alternatives, known.unrestricted, label="unrestricted", **style.ROLES["unrestricted"])
top.set(ylabel="power")
middle.plot(alternatives, shape(alternatives), label="restricted", **style.ROLES["restricted"])
style.band(middle, alternatives, behind, label="learnt", **style.ROLES["learnt"])
middle.set(ylabel="unrestricted − each")
for (metric, gap), dashes in zip(gaps.items(), ["-", "--"], strict=True):
    style.band(bottom, alternatives, gap, label=metric, linestyle=dashes, **style.ROLES["learnt"])
bottom.set(xlabel=r"alternative $\tau_A$", ylabel="learnt − restricted")
for ax in top, middle, bottom:
    ax.axhline(0, linewidth=1, **style.ROLES["reference"])
    ax.legend(loc="lower right")
show(
    fig,
    caption="The upper two panels are the dissertation's Figure 2.3, recomputed with Euclidean "
    "distance. The learnt test follows the restricted one, both where that wins and where it "
    "loses. The lowest panel magnifies the gap between them, for each distance. Bands span two "
    "standard errors.",
    alt="Three panels against the alternative: the three tests' power; the unrestricted test's "
    "lead over each of the others; and the learnt test's gap from the restricted, for both "
    "distances.",
    label="figure-learnt-count-power",
)


# %% tags=["hide-input"]
def widest(gap):
    return gap[np.abs(gap.value).argmax()]


for metric, gap in gaps.items():
    meaning = f"Widest gap from the restricted power, {metric} distance"
    chapter.result(f"{metric.lower()}_gap", widest(gap), meaning)

# %% language="myst"
# At its widest, the learnt test's power minus the restricted test's is
# {glue:text}`euclidean_gap:.3f`. With Hellinger distances it is {glue:text}`hellinger_gap:.3f`.

# %% [markdown]
# The dissertation judges by eye that the learnt and restricted tests are about equal. Enough
# replicates will resolve some gap, so we ask something that could still fail: that the learnt test
# is nearer to the restricted test than to the unrestricted one, and shares its win and its loss.


# %% tags=["hide-input"]
def caption_checks(run):
    lead = simulation.mean(run["power"] - known.unrestricted)
    return [
        evidence.exceeds("The unrestricted test wins somewhere", shape.maximum),
        evidence.falls_below("The restricted test wins somewhere", shape.minimum),
        evidence.falls_below(
            "The learnt test's widest gap from the restricted is under half the unrestricted's",
            abs(widest(simulation.mean(run["power"] - known.restricted))),
            np.abs(known.difference).max() / 2,
        ),
        evidence.exceeds(
            "It beats the unrestricted test where the restricted gains most",
            lead[known.difference.argmin()],
        ),
        evidence.falls_below(
            "It loses where the restricted loses most", lead[known.difference.argmax()]
        ),
    ]


def more_clouds(factor):
    euclidean = {"metric": ["Euclidean"]}
    return simulation.sweep(one_cloud, euclidean, replicates=factor * replicates, **running)[0]


chapter.claim(
    "dissertation/figure-2.3",
    chapter.settle(caption_checks(runs["Euclidean"]), lambda k: caption_checks(more_clouds(k))),
    note="Our copy has the caption but not the curves, so we check what the caption says. The "
    "learnt and restricted powers are close but not equal: the widest gap is "
    f"{widest(gaps['Euclidean']):.3f}.",
)

# %% [markdown]
# ## Where more auxiliary data lead
#
# The dissertation conjectures that the learnt statistic tends to the distance along the curve from
# the restricted estimate to the null, as the auxiliary samples grow in number and size. The learnt
# power would then tend to the restricted power. But the statistic tends to something else.
#
# The trouble is the sample under test. It stays small, so its shares lie well off the curve while
# everything else closes in on it. Every path from that point starts with a long step across to the
# curve, and Isomap has to find room for the step on its line.

# %% language="myst"
# ```{prf:proposition} The limit of the learnt statistic
# :label: proposition-learnt-limit
# Measure lengths in the distance that Isomap uses. Let the tested shares have a single nearest
# point on the curve, at the distance $h$ and the arc length $\sigma$. Let the null be at
# $\sigma_0$, and a random auxiliary population at $S$. Let the auxiliary draws grow first, and then
# their number $m$, with $K$ neighbours such that $K/\log m \to \infty$ and $K/m \to 0$. Then, in
# probability,
#
# $$|z_* - z_0| \to \left|\, \sigma - \sigma_0
# - h\,\frac{\operatorname{Cov}(S, |S - \sigma|)}{\operatorname{Var} S} \,\right|.$$
# ```
#
# The conjecture has only $|\sigma - \sigma_0|$. The extra term pushes each outcome away from the
# middle of the curve, the harder the further it lies from the curve. The conditions on $K$ are
# those under which Isomap recovers the curve at all. With Euclidean distance,
# {prf:ref}`corollary-joint-limit` lets the draws and the populations grow together.
#
# ```{admonition} The proof in full
# :class: dropdown
# **1. The distances.** With infinitely many draws, the auxiliary points lie on the curve. The
# widest gap between their parameters is of order $\log m / m$, while $K$ in a row span about $K/m$.
# So each point is joined to the next, and every edge shrinks to nothing. (Hellinger distance
# stretches the ends of the curve, but it stretches a point's outer side the more, so the point is
# still joined to its inner neighbour.) Shortest paths therefore tend uniformly to the arc lengths
# $|S_i - S_j|$. The $K$ neighbours of the tested point close in on its nearest point of the curve.
# So it offers the others no short cut, and its own distances tend to $h + |\sigma - S_i|$.
#
# **2. The cloud's coordinates.** Isomap takes the top eigenvector of the doubly centred matrix of
# $-\tfrac12$ times the squared distances. For exact arc lengths that matrix has rank one, with the
# eigenvector $S_i - \bar S$ and an eigenvalue near $m \operatorname{Var} S$. The errors of step 1
# change it by $o(m)$ in norm, and one more row and column by $O(\sqrt{m})$. So the eigenvector
# hardly moves, and the cloud's coordinates tend in mean square to $S_i - \mathbb{E}S$, up to sign.
#
# **3. The tested point.** Its row of the eigenvector's equation makes its coordinate an average
# over the cloud. In the limit, up to a constant that is the same for the null,
#
# $$z_* = -\frac{\operatorname{Cov}\bigl(S, (h + |\sigma - S|)^2\bigr)}{2 \operatorname{Var} S}.$$
#
# Expand the square. The term $h^2$ has no covariance with $S$. The term $(\sigma - S)^2$ gives
# $\sigma$ and a constant. The cross term gives the correction in $h$. The null is on the curve, so
# its $h$ is 0, and subtracting finishes the proof. ∎
# ```

# %% [markdown]
# The dissertation also describes an *out-of-sample* test, which runs Isomap once without the tested
# point and places that point afterwards. It is placed by the formula in the proof, so the limit is
# the same. We evaluate the limit at every outcome, and build the test that it defines. Unless
# outcomes tie at that test's critical value, its power is the limit of the learnt test's. Then we
# simulate the out-of-sample test on ever larger and cleaner clouds.

# %%
grid = isomap_limit.parameter_grid()
null_and_outcomes = np.vstack([model.probabilities(null), tests.outcomes / s])
limit, conjectured, unique = {}, {}, {}
for metric, exponent in EXPONENTS.items():
    curve = model.probabilities(grid) ** exponent
    origin, *placed = isomap_limit.place(curve, grid, null_and_outcomes**exponent)
    limit[metric] = np.array([abs(each.coordinate - origin.coordinate) for each in placed])
    conjectured[metric] = np.array([abs(each.arc - origin.arc) for each in placed])
    unique[metric] = np.array([each.is_unique for each in placed])


def gap_of(statistics, tests=tests):
    """The power of the test that rejects for large `statistics`, less the restricted test's."""
    power = tests.power_of(statistics, alternatives, alpha)
    return without_rounding_noise(power - tests.power(alternatives, alpha).restricted)


def out_of_sample(shares, metric, neighbors):
    points = null_and_outcomes ** EXPONENTS[metric]
    cloud = np.vstack([points[0], shares ** EXPONENTS[metric]])
    isomap = manifold.Isomap(n_neighbors=neighbors).fit(cloud)
    return np.abs(isomap.transform(points[1:])[:, 0] - isomap.embedding_[0, 0])


def one_large_cloud(rng, metric, populations, draws, neighbors):
    _, shares = auxiliary_sample(rng, populations, draws)
    return {"gap": gap_of(out_of_sample(shares, metric, neighbors))}


limit_gaps = {metric: gap_of(limit[metric]) for metric in EXPONENTS}
growth = [(100, 10**4, 20), (400, 10**5, 25), (1600, 10**6, 30)]
settings = [
    {"metric": metric, "populations": count, "draws": size, "neighbors": near}
    for metric in EXPONENTS
    for count, size, near in growth
]
few = max(replicates // 4, 2)
grown = simulation.sweep(one_large_cloud, settings, replicates=few, **running)

# %% tags=["hide-input"]
rows, largest = [], {}
for setting, run in zip(grown.settings, grown, strict=True):
    metric, *rest = setting.values()
    rows.append([metric, *rest, widest(run.mean("gap"))])
    if rest[0] == growth[-1][0]:
        largest[metric] = setting, run.mean("gap")
        in_the_limit = max(limit_gaps[metric], key=abs)
        rows.append([metric, "∞", "∞", "", in_the_limit])
        meaning = f"Widest gap in the limit, {metric} distance"
        chapter.result(f"{metric.lower()}_limit", in_the_limit, meaning)
table(["distance", "populations", "draws", "neighbours", "widest gap"], rows, ".3f")

# %% tags=["hide-input"]
fig, panels = style.figure(columns=2, height=3.6, sharey=True)
for ax, (metric, (_, gap)) in zip(panels, largest.items(), strict=True):
    style.band(ax, alternatives, gap, label="simulated", **style.ROLES["learnt"])
    ax.plot(alternatives, limit_gaps[metric], ":", label="limit", **style.ROLES["truth"])
    ax.set(title=f"{metric} distance", xlabel=r"alternative $\tau_A$")
panels[0].set(ylabel="learnt − restricted power")
fig.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(
    fig,
    caption=f"The gap from the restricted test with {growth[-1][0]} nearly noiseless auxiliary "
    "populations, beside that of the test which uses the limit in "
    "{prf:ref}`proposition-learnt-limit`. Neither distance closes it.",
    alt="Two panels, for Euclidean and Hellinger distance. Each plots the simulated gap in power "
    "against the alternative, in green, and its limit, dotted.",
    label="figure-learnt-limit",
)

# %% magic_args="as-published" language="myst"
# In the limit the widest gap is {glue:text}`euclidean_limit:.3f` with Euclidean distance and
# {glue:text}`hellinger_limit:.3f` with Hellinger distance. Both are wider than with the small,
# noisy cloud, so more auxiliary data do not close the gap. With Hellinger distance the simulated
# gap nears its limit slowly. Power moves in jumps, as outcomes swap places at the edge of the
# region rejected, and the last swaps are between outcomes whose limits are very close.

# %% language="myst"
# The statistic's limit is proved, and the gap in power is computed from it. Two things could undo
# them. The formula might not be what Isomap does, so we hold it against Isomap on evenly spread
# points with no noise. And {prf:ref}`proposition-learnt-limit` leaves out any outcome with several
# nearest points, such as $(5, 0, 5)$ in ten draws. We rank those first and then last, to see how
# much they could move the power.


# %% tags=["hide-input"]
def misfit(statistics, formula, metric):
    """The root mean square difference under the null, over outcomes with one nearest point."""
    return np.sqrt((tests.null_probabilities * unique[metric]) @ (statistics - formula) ** 2)


def limit_checks(metric):
    even = {k: model.probabilities((np.arange(k) + 0.5) / k) for k in (100, 400, 1600)}
    errors = [misfit(out_of_sample(x, metric, 4), limit[metric], metric) for x in even.values()]
    joint = learnt_statistics(even[400], metric, 4)
    ours, theirs = (misfit(joint, formula[metric], metric) for formula in (limit, conjectured))
    worst, (setting, simulated) = limit_gaps[metric].argmin(), largest[metric]
    first, last = (gap_of(np.where(unique[metric], limit[metric], k))[worst] for k in (9, 0))

    def remains(gap):
        return [evidence.falls_below(f"{metric}: the simulated gap there", gap[worst], -0.01)]

    def again(factor):
        (run,) = simulation.sweep(one_large_cloud, [setting], replicates=factor * few, **running)
        return remains(run.mean("gap"))

    return [
        evidence.every(f"{metric}: Isomap nears our limit as m grows", np.diff(errors) < 0),
        evidence.falls_below(
            f"{metric}: at m = 400 its misfit is under a quarter of the conjecture's",
            ours,
            theirs / 4,
        ),
        evidence.falls_below(
            f"{metric}: the gap in the limit, however those outcomes rank", max(first, last), -0.01
        ),
        *chapter.settle(remains(simulated), again),
    ]


# %% tags=["hide-input"]
chapter.finding(
    "With counts, the learnt statistic does not tend to the restricted one",
    evidence.revised("limit", [check for metric in EXPONENTS for check in limit_checks(metric)]),
    note="The dissertation's Section 2.4 conjectures that it does, as the auxiliary samples grow. "
    "But the sample under test stays off the curve, and its distance from the curve adds a term "
    "to its coordinate. That a gap in power remains is computed, in the setting of its Figure 2.3.",
    statement="proposition-learnt-limit",
    proved=True,
)

# %% [markdown]
# ## Projecting first
#
# The limit suggests its own repair: make $h$ zero. The *projected* test replaces the tested shares
# by the nearest auxiliary point, and only then measures. Its statistic tends to
# $|\sigma - \sigma_0|$, which with Hellinger distance is an increasing function of the restricted
# statistic.
#
# That is not enough to make the powers agree. Power depends on the order of the outcomes, and the
# smallest error can break a tie. There is also the outcome $(k, 0, k)$, which is equally near the
# whole curve. The restricted test puts it at $\tau = \tfrac12$, so the projected test must put it
# in the middle too, at the median of the cloud's coordinates.

# %% language="myst"
# ```{prf:proposition} Projecting first
# :label: proposition-projecting-first
# Use Hellinger distance, let both tests put $(k, 0, k)$ in the middle, and let the cloud grow as in
# {prf:ref}`proposition-learnt-limit`. Assume that no two estimates tie at the critical value: the
# outcomes at which the restricted test tosses its coin all have one $\hat\tau$. Then, with a
# probability that tends to 1, the cloud gives the projected test the same power as the restricted
# test at every alternative.
# ```
#
# ```{admonition} The proof in full
# :class: dropdown
# **1. A half circle.** Put $\tau = \sin^2\phi$. Then
#
# $$\sqrt{\psi(\tau)} = \tfrac12 \bigl(1 - \cos 2\phi,\ \sqrt2 \sin 2\phi,\ 1 + \cos 2\phi\bigr),$$
#
# which is a half circle with the arc length $\sqrt2\,\phi$. The restricted statistic is
# $2\arccos\cos^2(\hat\phi - \phi_0)$, and increases with $|\hat\phi - \phi_0|$.
#
# **2. The nearest auxiliary point.** Only the outcome $(k, 0, k)$ lies on the circle's axis. From
# any other, the distance to the point at $\phi$ increases with $|\phi - \hat\phi|$. So outcomes
# with one estimate have the same nearest auxiliary point, and tie in the projected test as they do
# in the restricted one. That point is almost surely unique, so enough auxiliary draws leave it
# unchanged. It tends to $\hat\phi$ as the cloud fills the curve.
#
# **3. The order.** Step 3 of the last proof, with $h = 0$, shows that the auxiliary points'
# coordinates tend uniformly to their arc lengths, up to a sign and a shift. The parameters are
# uniform, so the median coordinate tends to that of $\tau = \tfrac12$. At each outcome, then, the
# projected statistic tends to $\sqrt2\,|\hat\phi - \phi_0|$. The outcomes are finitely many. So,
# with a probability that tends to 1, every strict inequality between restricted statistics holds
# for the projected ones too.
#
# **4. The power.** Both tests then reject the same outcomes above the restricted test's critical
# value, and accept the same below it. By the assumption, those at it have one estimate, so they tie
# in both tests and get the same coin. The only exception is that $(k, 0, k)$ may part from the
# other outcomes with the estimate $\tfrac12$. But those all have $x_1 = x_3$, and so one allele
# count, and power does not depend on which of them are rejected. ∎
# ```

# %% [markdown]
# The assumption fails at the most natural null of all. At $\tau_0 = \tfrac12$ every estimate ties
# with its mirror image, and the restricted test shares its last drops of level between the two
# sides. A cloud is never quite symmetric. However large it is, it will put one side first, and
# spend the drops there. We run Isomap on random clouds, with this chapter's null and with
# $\tfrac12$.


# %%
def one_projection(rng, tests, metric, populations, draws, neighbors):
    frequencies, shares = auxiliary_sample(rng, populations, draws or 1)
    shares = shares if draws else model.probabilities(frequencies)  # None is a cloud with no noise
    cloud = np.vstack([model.probabilities(tests.null), shares]) ** EXPONENTS[metric]
    z = manifold.Isomap(n_neighbors=neighbors).fit_transform(cloud)[:, 0]
    _, nearest = KDTree(cloud).query((tests.outcomes / tests.n) ** EXPONENTS[metric])
    first, second, third = tests.outcomes.T
    projected = np.where((second == 0) & (first == third), np.median(z), z[nearest])
    return {"gap": gap_of(np.abs(projected - z[0]), tests)}


halves = [multinomial.OneSample(model, n=k, null=0.5, statistic="information") for k in (10, 3)]
clean = {"tests": tests, "metric": "Hellinger", "populations": 1600, "draws": None, "neighbors": 30}
changes = [
    {"populations": 100, "neighbors": 20},
    {"populations": 400, "neighbors": 25},
    {},
    {"draws": 10**6},
    {"metric": "Euclidean"},
    *({"tests": half} for half in halves),
]
projections = simulation.sweep(
    one_projection, [clean | change for change in changes], replicates=few, **running
)

# %% tags=["hide-input"]
rows, typical = [], []
for setting, run in zip(projections.settings, projections, strict=True):
    case, metric, populations, size, _ = setting.values()
    widths = np.abs(run["gap"]).max(axis=1)
    typical.append(np.median(widths))
    cloud = f"{populations}, of {size:,} draws" if size else f"{populations}, with no noise"
    exact = f"{np.sum(widths < 1e-9)} of {len(widths)}"
    rows.append([f"{float(case.null):g}", case.n, metric, cloud, exact, typical[-1]])
table(
    ["null", "s", "distance", "populations", "clouds with no gap", "median widest gap"], rows, ".3f"
)
_, _, clean_gap, _, euclidean_gap, *half_gaps = typical
glue(euclidean_projected=euclidean_gap, half_gap=half_gaps[0], small_half_gap=half_gaps[1])

# %% tags=["hide-input"]
fig, panels = style.figure(columns=2, height=3.4)
one_side_first = []
for ax, half, run in zip(panels, halves, projections.runs[-2:], strict=True):
    above = half.outcomes[:, 0] > half.outcomes[:, 2]
    ranks = half.ranks().restricted
    one_side_first.append([gap_of(side / 2 - ranks, half) for side in (above, ~above)])
    ax.plot(alternatives, run["gap"].T, alpha=0.3, linewidth=3, **style.ROLES["learnt"])
    ax.plot(alternatives, np.transpose(one_side_first[-1]), ":", **style.ROLES["truth"])
    ax.set(title=f"s = {half.n}", xlabel=r"alternative $\tau_A$")
panels[0].set(ylabel="projected − restricted power")
show(
    fig,
    caption="The exception, at the null ½. Each green curve is the gap that one cloud of 1600 "
    "noiseless populations leaves. The dotted curves are the restricted test's, if its ties are "
    "broken to the left or to the right. The clouds follow one or the other, and not zero.",
    alt="Two panels, for ten draws and for three. Each plots the gap in power against the "
    "alternative: a green curve for each cloud, and two dotted curves that mirror each other.",
    label="figure-projection-ties",
)

# %% magic_args="as-published" language="myst"
# At this chapter's null, large noiseless clouds give exactly the restricted power. At $\tfrac12$
# they leave a gap of {glue:text}`half_gap:.3f` with ten draws, and of
# {glue:text}`small_half_gap:.2f` with three ({numref}`figure-projection-ties`). Either side is as
# likely to go first, so an average over clouds would hide that gap, but you will have only one
# cloud. With Euclidean distance {glue:text}`euclidean_projected:.3f` remains even without a tie.
# Euclidean length along the curve is not information distance, and ranks the two sides of the null
# differently.

# %% tags=["hide-input"]
coin = tests.critical_regions(alpha).restricted % 1 > 0
estimates = np.unique(model.hellinger_fit(tests.outcomes)[coin, 0].round(9))
checks = [
    evidence.equal("Estimates at the restricted test's critical value", 1, len(estimates)),
    evidence.close("The median cloud's widest gap, at m = 1600", 0, clean_gap, tolerance=1e-9),
    evidence.exceeds("With Euclidean distance, a gap remains", euclidean_gap, 0.01),
]
for half, found, sides in zip(halves, half_gaps, one_side_first, strict=True):
    name = f"At the null ½ with s = {half.n}"
    checks += [
        evidence.exceeds(f"{name}, a gap remains", found, 0.01),
        evidence.close(f"{name}, it is a broken tie's", np.abs(sides).max(), found, tolerance=1e-9),
    ]
chapter.finding(
    "Projecting first repairs the learnt test, unless two estimates tie",
    evidence.revised("projection", checks),
    note="Use Hellinger distance, and move the tested shares to the nearest auxiliary point before "
    "measuring. A large enough cloud then gives the restricted test's power. The assumption is "
    r"needed: at the null $\tfrac12$, simulated clouds break the ties and leave a gap.",
    statement="proposition-projecting-first",
    proved=True,
    assuming="that no two estimates tie at the critical value",
)

# %% [markdown]
# ## What it means

# %% magic_args="as-published" language="myst"
# A couple of dozen noisy samples teach Isomap enough to recover most of what knowing the curve is
# worth. The learnt test also inherits the restricted test's weakness, and loses to the unrestricted
# test on the same side of the null. Learning a submodel imitates knowing it, and we have seen that
# knowing it is not always an advantage.

# %% [markdown]
# The imitation need not become exact by itself. A point off the curve should be moved onto it
# before it is measured, and in a distance that suits the test. Even then, a learnt curve cannot be
# trusted to keep a tie.

# %% [markdown]
# ## Two slips in the dissertation
#
# ### The Hellinger deviance
#
# The information tests behave like the likelihood ratio tests, and that is no accident. The
# dissertation recalls the *Hellinger deviance test*, whose statistic is $4s\,D_H^2$ for the
# distance from the observed shares to the null. That is our unrestricted information test on
# another scale, and in a large sample it is close to the usual $2 \log T_U$. The printed formula
# has lost a term.

# %% tags=["hide-input"]
large = 10**6
observed, expected = model.probabilities([0.3 + large**-0.5, 0.3])
usual = 2 * large * observed @ np.log(observed / expected)
best_overlap, null_overlap = np.sqrt(observed * [observed, expected]).sum(axis=1)
chapter.erratum(
    "Dissertation, Section 2.4.1: the Hellinger deviance",
    [
        evidence.exceeds(
            "As printed, over 2 log T, at n = 10⁶", 8 * large * best_overlap / usual, 2
        ),
        evidence.close(
            "With the null's term",
            1,
            8 * large * (best_overlap - null_overlap) / usual,
            tolerance=0.01,
        ),
    ],
    fault=Fault(
        "slip",
        r"Section 2.4.1 gives the Hellinger deviance as $8n$ times the overlap $\sum \sqrt{pq}$ "
        "between the best fit and the data, and says that it approaches the likelihood ratio "
        "statistic.",
        "That does not involve the null. In the whole simplex the overlap is 1, so it is $8n$.",
        "Subtract the overlap between the null and the data. Nothing later uses the formula.",
    ),
)

# %% [markdown]
# ### How far the cloud strays
#
# To argue that the cloud closes in on the curve, the dissertation bounds the error of the shares
# $\hat\theta$ in $n$ draws from $\theta$, with $D$ cells.

# %% language="myst"
# ```{prf:lemma} Dissertation, Lemma 5
# :nonumber:
# For large $n$ and some $h > 0$,
#
# $$\|\hat\theta - \theta\| < h\log n / n,$$
#
# except with a probability of the order of
#
# $$(\log n)^{D/2-1}\, n^{-h/2}.$$
# ```
#
# Here $h$ is the dissertation's constant, and no distance. A square has been dropped. The error of
# a share is of order $1/\sqrt{n}$, which is far larger than $\log n/n$. The proof is about the
# *squared* norm, and says so in words. It also treats the normal approximation as exact in the far
# tail, and remarks in passing that the covariance matrix of one draw has an eigenvalue above $1/D$,
# which fails near a corner of the simplex. A direct argument avoids both.
#
# ```{prf:lemma} The dissertation's Lemma 5, repaired
# :label: lemma-stray
# For any $\theta$ and $D$, and whenever $h\log n \ge 1$,
#
# $$P\left(\|\hat\theta - \theta\|^2 \ge \frac{h\log n}{n}\right)
# \le e^{-(\sqrt{h\log n} - 1)^2},$$
#
# which is $O(n^{-h/2})$.
# ```
#
# **Proof.** The mean of the squared norm is $(1 - \|\theta\|^2)/n$, so the mean of the norm is at
# most $1/\sqrt{n}$. Changing one draw moves the norm by at most $\sqrt{2}/n$. By McDiarmid's
# inequality {cite:p}`mcdiarmid1989`, the norm exceeds its mean by $u/\sqrt{n}$ with probability at
# most $e^{-u^2}$. Take $u = \sqrt{h\log n} - 1$. ∎

# %% [markdown]
# We compute both probabilities exactly, at the null and with $h = 2$.

# %%
sizes = np.array([10, 20, 50, 100, 200, 500, 1000, 2000])
radii = 2 * np.log(sizes) / sizes
truth = model.probabilities(null)
norm_fails, square_fails = np.transpose(
    [
        concentration.stray_probability(truth, size, [radius, np.sqrt(radius)])
        for size, radius in zip(sizes, radii, strict=True)
    ]
)
bound = concentration.stray_bound(sizes, np.sqrt(radii))

# %% tags=["hide-input"]
fig, ax = style.figure()
ax.loglog(sizes, norm_fails, "o-", color=style.PURPLE, label="norm, as printed")
ax.loglog(sizes, bound, label="our bound", **style.ROLES["reference"])
ax.loglog(sizes, square_fails, "o-", color=style.BLACK, label="squared norm")
ax.set(xlabel="draws n", ylabel="chance of reaching 2 log(n)/n")
ax.legend()
show(
    fig,
    caption="The chance that the lemma's inequality fails. As printed it rises towards 1. For "
    "the squared norm it falls quickly, and stays under our bound.",
    alt="On logarithmic axes, the chance that the inequality fails against the number of draws: "
    "one curve for the norm, one for its square, and a dotted one for our bound.",
    label="figure-stray-chance",
)

# %% tags=["hide-input"]
corner = model.probabilities(0.05)
top_eigenvalue = np.linalg.eigvalsh(np.diag(corner) - np.outer(corner, corner))[-1]
scaled = square_fails * sizes / np.sqrt(np.log(sizes))
bounded = evidence.every(
    "For the squared norm, the chance is under our bound", square_fails <= bound
)
chapter.claim(
    "dissertation/lemma-5",
    [
        evidence.falls_below(
            f"The chance of failing is less at n = {sizes[-1]} than at 10", *norm_fails[[-1, 0]]
        ),
        evidence.exceeds("The top eigenvalue at τ = 0.05", top_eigenvalue, 1 / 3),
    ],
    fault=Fault(
        "slip",
        r"Lemma 5 says that the shares in $n$ draws are within $h \log n / n$ of their "
        "probabilities, with a chance that tends to 1.",
        "A square has been dropped: the proof is about the squared distance, and for the distance "
        "itself the chance tends to 0. A remark in the proof, that an eigenvalue exceeds $1/D$, is "
        "false but not needed.",
        "Put the square back. The lemma then holds, with the printed rate.",
    ),
    repair=[
        bounded,
        evidence.every("It falls at least at the printed rate", scaled[1:] <= scaled[0]),
    ],
)

# %% tags=["hide-input"]
chapter.finding(
    "Observed shares stay near their probabilities, by a bound for any number of cells",
    [bounded],
    note="This mends the dissertation's Lemma 5, and needs no normal approximation.",
    statement="lemma-stray",
    proved=True,
)

# %% language="myst"
# So the cloud shrinks like $\sqrt{\log n/n}$. An error of about that size returns in
# {doc}`random-graphs`, where the noisy points come from a network.

# %% [markdown]
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: learnt-submodels-1
# If every point is joined to every other, shortest paths are straight, and Isomap becomes the first
# principal component. How does that change the power at $\tau_A = 0.1$ and $0.5$?
# ```
#
# ```{solution-start} learnt-submodels-1
# :class: dropdown
# ```

# %%
everything = [{"metric": "Euclidean", "neighbors": m + 1}]
(straight,) = simulation.sweep(one_cloud, everything, replicates=few, **running)
for name, run in [("Isomap", runs["Euclidean"]), ("Principal component", straight)]:
    power = simulation.mean(run["power"])
    print(f"{name:20} {power[10]:.3f} at 0.1, {power[50]:.3f} at 0.5")

# %% magic_args="as-published" language="myst"
# It loses on one side of the null and gains on the other. The curve never doubles back, so a
# straight line still puts its points in the right order. But it foreshortens the steep part to the
# left of the null, and so the test spends less of its level there.

# %% language="myst"
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: learnt-submodels-2
# A band in {numref}`figure-learnt-count-power` is the error of an *average*. You will have only one
# set of auxiliary samples. How much does the power at $\tau_A = 0.5$ vary from one set to another?
# ```
#
# ```{solution-start} learnt-submodels-2
# :class: dropdown
# ```

# %%
table(
    ["distance", "10th percentile", "median", "90th percentile"],
    [[metric, *np.percentile(run["power"][:, 50], [10, 50, 90])] for metric, run in runs.items()],
    ".3f",
)

# %% magic_args="as-published" language="myst"
# Far more than the band suggests. A small change in the cloud can swap two outcomes at the edge of
# the critical region, and with so few outcomes each carries a good deal of probability.

# %% language="myst"
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`beran1977`, for minimum Hellinger distance estimates and why they are efficient.
# - {cite:t}`tenenbaum2000`, for Isomap.
# - {cite:t}`trosset2008`, for placing a new point among coordinates that are already fitted.
