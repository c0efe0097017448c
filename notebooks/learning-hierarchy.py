# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     long_running: true
#     quick:
#       graphs_per_size: 4
#       replicates:
#       - 19
#       - 20
#       samples: 40
# ---

# %% [markdown]
# # How much must we know?

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% language="myst"
# The tests of {doc}`two-sample-tests` were given a good deal: the dimension of the latent space,
# the curve, and even the true positions, which were used to rotate the embedding. With a real
# network we have only the edges. What does each missing piece of knowledge cost?
#
# The dissertation's section 4.5 arranges the pieces in a ladder of six levels, and sketches a
# method for each. We build the methods and measure the power on every rung, and then ask what it
# costs to test in the wrong number of dimensions.
#
# **This chapter assumes** the embedding of {doc}`random-graphs`, Isomap from
# {doc}`learning-a-curve`, and the tests of {doc}`two-sample-tests`: ambient, learnt, and on the
# minimum distance estimate (MDE) or the maximum likelihood formula (MLE).

# %% tags=["parameters"]
auxiliary = 1000  # nodes spread along the curve
group_size = 5  # nodes in each of the two groups
centres = [0.4, 0.45]  # the groups' parameters under the alternative
n_neighbors = 100  # Isomap's neighbourhood
alpha = 0.05  # level of every test
replicates = [999, 1000]  # graphs that serve under the null, and under the alternative
sizes = [500, 1000, 2000, 4000]  # nodes, for the rates of alignment
graphs_per_size = 40  # graphs that are aligned at each size
samples = 400  # pairs of samples at each size, for Lemma 9
seed = 0  # seeds every simulation
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
from functools import cache, partial

import numpy as np
from scipy import stats

from mathcore import curves, graphs, inference, manifold, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.checks.latent_curves import require_latent_curve
from mathcore.companion.claims import Fault
from mathcore.companion.figures.power import power_checks, printed_difference, size_axis
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import between, each, real, whole
from mathcore.inference.sources import choose_manifold, principal_frame
from mathcore.simulation.groups import pooled_study

# %%
chapter = Chapter(
    "learning-hierarchy",
    globals(),
    auxiliary=whole(50, 5000),
    group_size=whole(1, 500),
    centres=each(real(0, 1), shortest=2, longest=2),
    n_neighbors=whole(10),
    alpha=between(0, 1),
    replicates=each(whole(2), shortest=2, longest=2),
    sizes=each(whole(50, 20_000), shortest=2, distinct=True),
    graphs_per_size=whole(2),
    samples=whole(2),
)
chapter.require(
    n_neighbors <= auxiliary, f"n_neighbors must be at most auxiliary, which is {auxiliary}."
)
chapter.require(
    alpha * (replicates[0] + 1) >= 1 - 1e-9,
    f"At alpha {alpha:g}, the first value of replicates must be at least "
    f"{np.ceil(1 / alpha - 1 - 1e-9):.0f}, or no critical value exists; got {replicates[0]}.",
)
sizes = sorted(sizes)
rng = np.random.default_rng(seed)
run = {"rng": rng, "workers": chapter.workers}

# %% [markdown]
# ## The six levels
#
# Each level knows all that the ones before it know. The first two columns are the dissertation's.
# It only sketches the methods of levels I to IV, so the rules in those rows are ours. An *elbow* is
# a sharp bend in a plot of falling eigenvalues, called a scree plot.
#
# | Level | What is known | What we do |
# |---|---|---|
# | I | It is a random dot product graph | Take $D$ from the second elbow of ten eigenvalues |
# | II | The latent dimension $D$ | Take $d$ from the first elbow of Isomap's eigenvalues |
# | III | The dimension $d$ of the manifold | Run Isomap, or fit Bézier curves of rising order |
# | IV | Its form, such as "a quadratic curve" | Fit a Bézier curve of that order |
# | V | The curve $\psi$ itself, with its ends | Rotate the embedding onto the curve |
# | VI | The latent positions $X$ | Rotate the embedding onto $X$ |

# %% language="myst"
# Levels I to IV work wherever the embedding happens to lie. Levels V and VI compare it with a curve
# in a fixed frame, so they must first undo the rotation that no embedding can know
# ({doc}`random-graphs`). At level VI we can take the best rotation onto $X$. Level V has no true
# positions to aim at, and the dissertation offers two ways round.

# %% [markdown]
# ## Aligning without the true positions
#
# The first way fits a curve. A Bézier curve is a weighted average of its *control points*, so
# turning the curve is the same as turning them. The Hardy–Weinberg curve is quadratic, and its
# control points are the three unit vectors. Fit a quadratic to the embedding $\hat X$, and stack
# its control points as the rows of $\hat H$. With $H$ the known ones, the dissertation solves
#
# $$\hat H \tilde W = H$$

# %% language="myst"
# and takes $\hat X \tilde W$ as the aligned embedding. Nothing makes this $\tilde W$ orthogonal, so
# we also try the orthogonal matrix that comes nearest to solving the equation.
# {func}`~mathcore.inference.rotation_from_curve` gives both.
#
# The second way fits nothing. An embedding always comes out on its own principal axes: without
# noise it would be $XW$, where the columns of $W$ are the eigenvectors of $X^\top X$. We do not
# know $X$, but if we know its distribution we can draw a fresh sample $Y$ of the same size. The
# eigenvectors $\hat W_1$ of $Y^\top Y$ should be nearly the same.
# {func}`~mathcore.inference.rotation_from_sample` does this, with the signs that make the third
# moments of the embedding agree best with those of $Y$.

# %%
curve = curves.hardy_weinberg
require_latent_curve(curve, spanning=3)
t = rng.random(auxiliary)
embedding = graphs.sample_embedding(curve(t), 3, rng=rng)
fitted = curves.fit_bezier(embedding, curve.order).curve


def align_blind(embedding, fitted, rng):
    sample = curve(rng.random(len(embedding)))
    maps = {
        "control points": inference.rotation_from_curve(fitted, curve, orthogonal=False),
        "control points, orthogonal": inference.rotation_from_curve(fitted, curve),
        "fresh sample": inference.rotation_from_sample(embedding, sample),
    }
    return {way: embedding @ matrix for way, matrix in maps.items()}


by_truth, blind = graphs.align(embedding, curve(t)), align_blind(embedding, fitted, rng)

# %% tags=["hide-input"]
fig, (before, after) = style.figure(1, 2, height=3.9)
path = curve(np.linspace(0, 1, 200))
dots = {"s": 5, "linewidths": 0, "alpha": 0.6}
before.scatter(*embedding[:, :2].T, color=style.GREY, label="as embedded", **dots)
after.scatter(*by_truth[:, :2].T, color=style.BLACK, label="by true positions", **dots)
after.scatter(
    *blind["control points"][:, :2].T, color=style.SKY, label="by the fitted curve", **dots
)
for ax in (before, after):
    ax.plot(*path[:, :2].T, label="true curve" if ax is before else None, **style.ROLES["truth"])
    ax.set(xlabel="coordinate 1", ylabel="coordinate 2")
fig.legend(loc="outside upper center", ncols=2, markerscale=3)
show(
    fig,
    label="figure-blind-alignment",
    caption="The dissertation's Figure 4.11, in two panels. The embedding starts far from the true "
    "curve (left). Aligned by the fitted curve, it covers the same ground as when aligned by the "
    "true positions (right).",
    alt="Two panels that show the true curve in two coordinates. The left adds the embedding as it "
    "comes. The right adds it aligned by the true positions, and by the fitted curve.",
)

# %% language="myst"
# Even where the clouds of {numref}`figure-blind-alignment` overlap, each *node* need not land in
# the same place. On the Hardy–Weinberg curve, swapping the first and third coordinates turns
# $\psi(\tau)$ into $\psi(1 - \tau)$, and a swap is orthogonal.
#
# ```{prf:proposition} Level V cannot tell the ends apart
# :label: proposition-ends
# Let the $\tau_i$ be uniform on the Hardy–Weinberg curve. Any alignment that sees only the graph
# and the curve reads the curve backwards with probability $1/2$.
# ```
#
# The parameters $1 - \tau_i$ are as likely as the $\tau_i$, and they give the same edge
# probabilities. So whatever the method returns is right for one of the two and backwards for the
# other. A one-sample test at level V therefore cannot tell $\tau_0$ from $1 - \tau_0$. A two-sample
# test measures a gap, and is unharmed if it treats the two ends alike, as the ambient, MDE and
# learnt tests do. The MLE test does not, and its power changes (see {doc}`two-sample-tests`).

# %% [markdown]
# ## Power on every rung

# %% language="myst"
# The dissertation gives no powers by level, so this section is ours. We use the setting of its
# Examples 6 and 7: two small groups a little way apart, among many auxiliary nodes. Every test sees
# the same graphs, so their differences are measured more exactly than the powers are. As in
# {doc}`two-sample-tests`, a graph holds up to four pairs of groups together and as many apart, so
# each statistic below has two columns: one under the null, and one under the alternative.
#
# From level IV on there is a curve to read positions from, and we read them in two ways. The
# *MDE* takes each node's nearest point on the curve, as the
# dissertation does. The *efficient* statistic of {doc}`learnt-power` weighs each direction by its
# noise, which we estimate from the embedding. {class}`~mathcore.inference.GroupStatistics` computes
# both, and `choose_manifold` runs Isomap and finds the elbow of its eigenvalues.

# %%
model = simulation.GroupModel(curve=curve, auxiliary=auxiliary, group_size=group_size)
readouts = ["mde", "efficient"]
cells = [(D, d) for D in (5, 3, 2, 1) for d in (5, 3, 2, 1) if d <= D]  # for the next section


def gap(points, rows):
    """Return the distance between the means of each successive pair of groups."""
    means = points[rows].mean(axis=2)
    return np.linalg.norm(means[:, ::2] - means[:, 1::2], axis=-1)


def on_curve(level, curve, points, rows):
    def covariance(t):
        # In a tiny graph the estimate can be singular.
        return graphs.limit_covariance(curve(t), points) + 1e-9 * np.eye(3)

    statistics = inference.GroupStatistics(readouts, curve=curve, covariance=covariance)
    values = statistics.between(points, rows.reshape(-1, 2, group_size))
    return {f"{level}: {name}": values[:, k].reshape(-1, 2) for k, name in enumerate(readouts)}


# %%
def one_graph(rng):
    X, rows = model.repeated_groups([np.mean(centres), np.mean(centres), *centres], rng)
    # A narrower embedding is the first columns of a wider one, and so it is with Isomap.
    wide = graphs.sample_embedding(X, 10, rng=rng)
    chosen = graphs.elbows((wide**2).sum(axis=0))[-1]  # a column's squared length is its eigenvalue
    found = {D: choose_manifold(wide[:, :D], n_neighbors=n_neighbors) for D in {chosen, 3}}
    learnt = {D: each.coordinates for D, each in found.items()}
    for D, d in {(5, 3), (2, 1)} - {(chosen, 3), (chosen, 1)}:
        learnt[D] = manifold.Isomap(n_neighbors, n_components=d).fit_transform(wide[:, :D])

    tests = {"I": (chosen, found[chosen].dimension), "II": (3, found[3].dimension), "III": (3, 1)}
    tests |= {f"π{cell}": cell for cell in cells}
    fields = {
        name: gap((wide if d == D else learnt[D])[:, :d], rows) for name, (D, d) in tests.items()
    }
    points = wide[:, :3]
    fitted = curves.fit_bezier(points, curve.order, start=learnt[3][:, 0]).curve
    fields |= on_curve("IV", fitted, points, rows)
    fields |= on_curve("VI", curve, graphs.align(points, X), rows)
    for way, aligned in align_blind(points, fitted, rng).items():
        fields |= on_curve(f"V, {way}", curve, aligned, rows)
    fields |= {f"axis {k + 1}": gap(wide[:, [k]], rows).mean(axis=0) for k in range(5)}
    return fields | {"chosen D": chosen, "chosen d": found[3].dimension}


def chosen_order(rng):
    embedding = graphs.sample_embedding(curve(rng.random(auxiliary)), 3, rng=rng)
    return {"order": inference.choose_curve(embedding).curve.order}


# %%
results = simulation.replicate(one_graph, max(replicates), **run)
names = [name for name in results.values.dtype.names if not name.startswith(("axis", "chosen"))]
study = pooled_study(results, names, replicates)
orders = simulation.replicate(chosen_order, graphs_per_size, **run)["order"]

# %% tags=["hide-input"]
rungs = {level: {"isomap": level} for level in ("I", "II", "III")} | {
    level: {name: f"{level}: {name}" for name in readouts}
    for level in ["IV", *(f"V, {way}" for way in blind), "VI"]
}
labels = {"isomap": "Isomap", "mde": "MDE", "efficient": "Efficient"}
fig, ax = style.figure(height=4.2)
for (role, label), marker in zip(labels.items(), "osD", strict=True):
    rows = {k: tests[role] for k, tests in enumerate(rungs.values()) if role in tests}
    power = simulation.stack([study.power(name, alpha) for name in rows.values()])
    margin = 2 * power.standard_error
    ax.errorbar(power.value, list(rows), xerr=margin, fmt=marker, label=label, **style.ROLES[role])
ambient = study.power("π(3, 3)", alpha)
ax.axvline(ambient.value, label="Ambient", **style.ROLES["ambient"])
ax.set_yticks(range(len(rungs)), labels=[level.replace(", orth", ",\north") for level in rungs])
ax.set(xlim=(0, 1), xlabel="power π", ylabel="level")
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=4, columnspacing=1)
show(
    fig,
    label="figure-power-by-level-of-knowledge",
    caption="Knowing more hardly raises the power. What matters is how the position along the "
    "curve is read, and that the curve is used at all. Bars are two standard errors.",
    alt="A row for each level of knowledge, with the powers of its Isomap, MDE or efficient tests "
    "as points with bars. A vertical line marks the ambient test's power.",
)

# %% tags=["hide-input"]
table(
    ["Level", *labels.values()],
    [
        [level, *(study.power(tests[role], alpha) if role in tests else None for role in labels)]
        for level, tests in rungs.items()
    ],
    ".3f",
)
oracle = rungs["VI"]
glue(
    right_ambient=np.mean(results["chosen D"] == curve.dimension),
    right_manifold=np.mean(results["chosen d"] == 1),
    right_order=int(np.sum(orders == curve.order)),
    order_graphs=len(orders),
    disconnected=results.disconnected,
)
for name, test, meaning in [
    ("level_one", "I", "Power at level I, knowing only the graph"),
    ("oracle_mde", oracle["mde"], "Power at level VI, with the MDE"),
    ("oracle_efficient", oracle["efficient"], "Power at level VI, with the efficient statistic"),
]:
    chapter.result(name, study.power(test, alpha), meaning)
chapter.result("ambient", ambient, "Power of the ambient test", printed="0.210")


# %% tags=["hide-input"]
@cache
def larger_study(factor):
    more = simulation.replicate(one_graph, factor * max(replicates), **run)
    return pooled_study(more, names, factor * np.array(replicates))


def cost_of_ignorance(study):
    mde, efficient = (study.difference("I", oracle[name], alpha) for name in readouts)
    return [
        evidence.exceeds("Level I less level VI with the MDE", mde),
        evidence.exceeds("Level I less level VI with the efficient statistic", efficient, -0.05),
    ]


cost = chapter.settle(cost_of_ignorance(study), lambda k: cost_of_ignorance(larger_study(k)))
chapter.finding(
    "A two-sample test on the graph alone has nearly the power of one that knows the positions",
    [cost[0], *evidence.revised("nearly", cost[1:])],
    note="In the setting of Example 7, with both dimensions chosen from scree plots. Every level "
    "takes its critical value from the true null model.",
)

# %% language="myst"
# Level I chose $D = 3$ in {glue:text}`right_ambient:.0%` of the graphs, and level II chose $d = 1$
# in {glue:text}`right_manifold:.0%`. (Graphs left out as disconnected: {glue:text}`disconnected`.)
# Level III can also fit Bézier curves, raising the order until the sum of squares falls by less
# than a tenth. That found the quadratic in {glue:text}`right_order` of {glue:text}`order_graphs`
# further graphs, and whenever it does, the test is that of level IV.
#
# Knowing nothing but the graph gives power {glue:text}`level_one:.3f`. Knowing everything gives
# {glue:text}`oracle_efficient:.3f` when the knowledge is used well, and {glue:text}`oracle_mde:.3f`
# with the MDE. Ignoring the curve gives {glue:text}`ambient:.3f`.

# %% magic_args="as-published" language="myst"
# The ladder of {numref}`figure-power-by-level-of-knowledge` is this flat for a reason of numbers.
# All the nodes help to find the curve, while only the few in the groups carry the comparison, so
# the groups' own noise swamps any error in the curve.

# %% language="myst"
# One piece of knowledge is still given to every level: its critical value is simulated from the
# true null model. On real data, {doc}`your-network` gets it by shuffling the labels.

# %% [markdown]
# ## Superfluous dimensions
#
# Scree plots can be misread, so what if $D$ or $d$ is wrong? Write $\pi_{D,d}$ for the power when
# we embed in $D$ dimensions and let Isomap reduce them to $d$. When $d = D$ there is no reduction,
# and the test is the ambient one.

# %% language="myst"
# ```{prf:example} Dissertation, Example 7
# :nonumber:
# With a one-dimensional manifold, the embedding dimension hardly matters:
#
# $$\pi_{5,1} \approx \pi_{3,1} \approx \pi_{2,1}.$$
#
# But Isomap does not remove superfluous dimensions as truncating the embedding does:
#
# $$\pi_{5,5} \approx \pi_{5,3} < \pi_{3,3}.$$
# ```

# %% [markdown]
# The graphs of the last section give the whole of its Table 4.2.

# %% tags=["hide-input"]
digits = ["0.052", "0.055", "0.079", "0.875", "0.210", "0.118", "0.885", "0.890", "0.885", "0.059"]
printed = {f"π{cell}": value for cell, value in zip(cells, digits, strict=True)}
rows = []
for cell, (name, value) in zip(cells, printed.items(), strict=True):
    theirs = simulation.Estimate(float(value), study.printed_error(name, float(value), alpha))
    rows.append([*cell, study.power(name, alpha), theirs])
header = ["D", "d", "Our power"] if chapter.changed else ["D", "d", "Our power", "Printed power"]
table(header, [row[: len(header)] for row in rows], ".3f")


def settled_values(checks_of):
    checks = checks_of(study)
    if not all(check.passed for check in checks):
        checks = chapter.settle(checks, lambda factor: checks_of(larger_study(factor)))
    return evidence.revised("margin", checks)


# %% tags=["hide-input"]
high = ["π(5, 1)", "π(3, 1)", "π(2, 2)", "π(2, 1)"]
lowest = min(high, key=lambda name: study.power(name, alpha).value)
highest = max(set(printed) - set(high), key=lambda name: (study.power(name, alpha).value, name))
gulf = study.difference(lowest, highest, alpha)
chapter.claim(
    "dissertation/table-4.2",
    [evidence.exceeds("The least of its four high powers, less the greatest other", gulf, 0.5)],
    values=settled_values(lambda study: power_checks(study, printed, alpha)),
    note="The table's point is the gulf between its high and its low powers, and that decides.",
)

# %% tags=["hide-input"]
alike = [("π(5, 1)", "π(3, 1)"), ("π(3, 1)", "π(2, 1)"), ("π(5, 5)", "π(5, 3)")]
unlike, matters = ("π(3, 3)", "π(5, 3)"), evidence.POWER_THAT_MATTERS
chapter.claim(
    "dissertation/example-7",
    [
        *(
            evidence.falls_below(f"{a} − {b}, in size", abs(study.difference(a, b, alpha)), matters)
            for a, b in alike
        ),
        evidence.exceeds("π(3, 3) − π(5, 3)", study.difference(*unlike, alpha)),
    ],
    values=settled_values(
        lambda study: [
            printed_difference(study, *pair, printed, alpha, matters=matters)
            for pair in [*alike, unlike]
        ]
    ),
)

# %% magic_args="as-published" language="myst"
# Some entries look odd. Two dimensions beat the true three, even with no manifold learning at all,
# while one dimension is nearly useless. To see why, we take the gap between the groups along each
# embedded axis separately, in {numref}`figure-gaps-by-axis`.

# %% tags=["hide-input"]
axes = np.arange(1, 6)
fig, ax = style.figure(height=3.4)
for shift, side, label, colour in [
    (-0.2, 0, "groups together", style.GREY),
    (0.2, 1, "groups apart", style.BLACK),
]:
    bars = simulation.stack([results.mean(f"axis {axis}")[side] for axis in axes])
    margin = 2 * bars.standard_error
    ax.bar(axes + shift, bars.value, 0.4, yerr=margin, ecolor=style.GREY, color=colour, label=label)
ax.set(xlabel="embedded axis", ylabel="mean gap")
fig.legend(loc="outside upper center", ncols=2)
show(
    fig,
    label="figure-gaps-by-axis",
    caption="Only the second axis responds much when the groups move apart. The later axes show "
    "large gaps whether they move or not. Whiskers are two standard errors.",
    alt="For each of the first five embedded axes, one bar for the mean gap between groups that "
    "are together, and one for groups that are apart.",
)

# %% magic_args="as-published" language="myst"
# The first axis points along $(1, 1, 1)$. The coordinates of the Hardy–Weinberg curve sum to 1, so
# this axis is nearly the same for every node: it is the upright band of
# {numref}`figure-blind-alignment`. The second runs along the curve and carries nearly all the
# signal. The third is real but has a small eigenvalue, and an axis's noise grows as its eigenvalue
# shrinks.
#
# The fourth and fifth are pure noise, and louder still. A true axis has error of order $n^{-1/2}$.
# A superfluous one is a unit vector times the root of a noise eigenvalue, which is of order
# $\sqrt{n}$, so its entries are of order $n^{-1/4}$. Any test that keeps such an axis drowns.
# Isomap with $d = 1$ keeps only the longest direction of the cloud, which is the curve. With
# $d > 1$ it spends the other coordinates on the next longest, which are the noisiest.

# %% magic_args="as-published" language="myst"
# ## What it means
#
# On this curve the ladder is flat: a large graph teaches us its curve, and little is gained by
# being told. The two dimensions are not equally forgiving. Too small a $D$ can lose the signal, but
# too large a one costs little as long as $d$ is right. A $d$ that is too large by one can cost
# nearly all the power. These lessons come from a large graph whose nodes cover the whole curve. In
# {doc}`connectome-claws` a tenth as many nodes sit in clumps, and learning the curve takes care.

# %% [markdown]
# ## How good are the alignments?
#
# The rest of the chapter checks what the dissertation says of level V. First, it bounds the error
# of the fresh sample's eigenvectors.

# %% language="myst"
# ```{prf:lemma} Dissertation, Lemma 9
# :nonumber:
# If $X^\top X$ has distinct eigenvalues, then $\|\hat W_1 - W\| \le c / \sqrt{n}$ for some
# constant $c$.
# ```
#
# Both $X^\top X / n$ and $Y^\top Y / n$ are averages of $n$ independent matrices with one mean, so
# they differ by order $1/\sqrt{n}$. By the Davis–Kahan theorem {cite:p}`yu2015`, an eigenvector
# moves by at most a constant times that difference, divided by the gap to the nearest other
# eigenvalue of the mean. (The dissertation's proof reaches the same bound by inverting
# $X^\top X - \lambda I$ at an eigenvalue $\lambda$, where no inverse exists. The theorem is that
# step, made good.)

# %% [markdown]
# This argument shows how the lemma must be read. The bound holds *in probability*, for an unlucky
# sample can break any fixed $c$. And an eigenvector's sign is arbitrary, so the signs must be
# matched. To check the lemma we match them to $W$.


# %%
def frame_gap(rng, n_nodes, ratio=1):
    own, fresh = (principal_frame("X", curve(rng.random(n))) for n in (n_nodes, ratio * n_nodes))
    return {"error": np.linalg.norm(fresh * np.sign(np.sum(fresh * own, axis=0)) - own, 2)}


def frame_errors(count):
    return simulation.sweep(frame_gap, {"n_nodes": sizes}, replicates=count, **run).mean("error")


frame_error = frame_errors(samples)
frame_rate = simulation.log_log_slope(sizes, frame_error)

# %% tags=["hide-input"]
table(
    ["Nodes", "‖Ŵ₁ − W‖", "√n ‖Ŵ₁ − W‖"],
    [[n, frame_error[k], frame_error[k].scaled(np.sqrt(n))] for k, n in enumerate(sizes)],
)
glue(frame_rate=frame_rate.value, frame_rate_error=frame_rate.standard_error)


# %% tags=["hide-input"]
def at_root_n(error):
    label = r"The mean of $\|\hat W_1 - W\|$ falls: exponent of $n$"
    return [evidence.within_error(label, -0.5, simulation.log_log_slope(sizes, error))]


moments = curve(t).T @ curve(t)
shifted = moments - np.linalg.eigvalsh(moments)[-1] * np.eye(3)
rank = int(np.linalg.matrix_rank(shifted, rtol=1e-10))
chapter.claim(
    "dissertation/lemma-9",
    [evidence.equal("Rank of the 3 × 3 matrix that the proof inverts", 3, rank)],
    fault=Fault(
        "slip",
        r"Lemma 9 says that a fresh sample gives the embedding's rotation to within $c/\sqrt n$. "
        r"Its proof inverts $X^\top X - \lambda I$, where $\lambda$ is an eigenvalue of "
        r"$X^\top X$.",
        "That matrix is singular.",
        "Invert it on the other eigenvectors only, as the Davis–Kahan theorem does. The lemma then "
        "stands, as a bound in probability with the eigenvectors' signs matched.",
    ),
    repair=chapter.settle(at_root_n(frame_error), lambda k: at_root_n(frame_errors(k * samples))),
)

# %% language="myst"
# The error goes as $n$ to the power {glue:text}`frame_rate:.3f` ±
# {glue:text}`frame_rate_error:.3f`. Now we put all three alignments to work on graphs, and ask how
# far each leaves a node from where the true positions would have put it. Because of
# {prf:ref}`proposition-ends`, we measure each against the direction of the curve that suits it
# better, and count how often that is the backward one.


# %%
def distance(first, second):
    return np.linalg.norm(first - second) / np.sqrt(len(first))


def alignment_errors(rng, n_nodes):
    t = rng.random(n_nodes)
    embedding = graphs.sample_embedding(curve(t), 3, rng=rng)
    fitted = curves.fit_bezier(embedding, curve.order).curve
    readings = graphs.align(embedding, curve(t)), graphs.align(embedding, curve(1 - t))
    fields = {"noise": distance(readings[0], curve(t))}
    for way, aligned in align_blind(embedding, fitted, rng).items():
        forwards, backwards = (distance(aligned, reading) for reading in readings)
        fields |= {way: min(forwards, backwards), f"{way}, backwards": backwards < forwards}
    return fields


def alignments(count):
    return simulation.sweep(alignment_errors, {"n_nodes": sizes}, replicates=count, **run)


errors = alignments(graphs_per_size)

# %% tags=["hide-input"]
fig, ax = style.figure()
style.band(
    ax, sizes, errors.mean("noise"), label="the embedding's own error", **style.ROLES["truth"]
)
for way, dashes in zip(blind, ("-", "--", ":"), strict=True):
    style.band(ax, sizes, errors.mean(way), label=way, linestyle=dashes, color=style.BLUE)
ax.set(yscale="log", ylabel="root mean square distance")
size_axis(ax, sizes, "nodes $n$")
fig.legend(loc="outside upper center", ncols=2)
show(
    fig,
    label="figure-alignment-errors",
    caption="Every blind alignment adds much less error than the embedding already has. Forcing "
    "the control points' map to be orthogonal helps most. Bands are two standard errors.",
    alt="The error of each of three alignments against the number of nodes, in blue on "
    "logarithmic axes, with the embedding's own error in black.",
)


# %% tags=["hide-input"]
def read_backwards(errors):
    return {
        way: simulation.proportion(np.concatenate([each[f"{way}, backwards"] for each in errors]))
        for way in blind
    }


nearest = int(np.abs(np.subtract(sizes, auxiliary)).argmin())
backwards = read_backwards(errors)
glue(
    aligned_size=sizes[nearest],
    noise=errors.mean("noise").value[nearest],
    linear_gap=errors[nearest].mean("control points"),
    orthogonal_gap=errors[nearest].mean("control points, orthogonal"),
    sample_gap=errors[nearest].mean("fresh sample"),
    backwards=backwards["control points"],
)

# %% language="myst"
# With {glue:text}`aligned_size` nodes, a node lies {glue:text}`noise:.3f` from its true position
# ({numref}`figure-alignment-errors`). The dissertation's map moves it by
# {glue:text}`linear_gap:.3f`, the orthogonal map by {glue:text}`orthogonal_gap:.3f`, and the fresh
# sample by {glue:text}`sample_gap:.3f`. The true map is orthogonal, so any stretching that the
# dissertation's allows is error. The fitted curve was read backwards in {glue:text}`backwards:.0%`
# of all the graphs.

# %% tags=["hide-input"]
chapter.claim(
    "dissertation/figure-4.11",
    [
        evidence.falls_below(
            f"The two alignments differ by under half the embedding's error, n = {sizes[nearest]}",
            errors[nearest].mean("control points"),
            errors.mean("noise").value[nearest] / 2,
        ),
        evidence.falls_below(
            "Their difference falls: exponent of n",
            simulation.log_log_slope(sizes, errors.mean("control points")),
        ),
    ],
    note="The two clouds overlap, as the caption says. Node by node they agree up to the "
    "reflection that reverses the curve.",
)


# %% tags=["hide-input"]
def half_backwards(errors):
    return [
        evidence.within_error(f"Share read backwards: {way}", 0.5, share, matters=0.25)
        for way, share in read_backwards(errors).items()
    ]


halves = chapter.settle(
    half_backwards(errors), lambda factor: half_backwards(alignments(factor * graphs_per_size))
)
chapter.finding(
    "No graph can tell which end of the Hardy–Weinberg curve is which",
    evidence.revised("tie", halves),
    note="With nodes uniform on that curve, any alignment that sees only the graph and the curve "
    "reads it backwards half of the time.",
    statement="proposition-ends",
    proved=True,
)

# %% tags=["hide-input"]
formula = inference.AnalyticPower(nodes=1010, group_size=5)
forward, mirrored = (formula.two_sample("mle", *pair) for pair in [(0.3, 0.35), (0.7, 0.65)])
chapter.erratum(
    "Dissertation, Section 4.5: at level V the curve can be aligned only up to its reversal",
    [
        halves[0],
        evidence.falls_below("Two-sample MLE power at (0.3, 0.35), mirrored", mirrored, forward),
    ],
    fault=Fault(
        "under-specified",
        "Section 4.5 aligns an embedding by matching a fitted curve's control points to the known "
        "ones, and expects tests to keep their power if that alignment converges.",
        "It does not say which end of the fitted curve is which, and on the Hardy–Weinberg curve "
        "no graph can tell, so half of all alignments are mirrored.",
        "The direction must be supplied. Without it a one-sample test may test "
        r"$1 - \tau_0$ for $\tau_0$. Of "
        "the two-sample tests, only those that use the MLE are affected: in Example 6's second "
        f"experiment, mirroring takes the power by formula from {forward:.3f} to {mirrored:.3f}.",
    ),
)

# %% [markdown]
# ### The limit theorem with a fresh sample

# %% language="myst"
# The fresh sample's error has the same order, $1/\sqrt{n}$, as the embedding's, and is shared by
# all nodes. So in a dense graph it does not vanish from the central limit theorem of
# {doc}`random-graphs`. But multiply every edge probability by a *sparsity* $\rho$. The embedding
# shrinks by $\sqrt\rho$, and so does the effect of a wrong rotation, while its own noise does not.
#
# ```{prf:theorem} Dissertation, Section 4.5.1
# :nonumber:
# If $\rho \to 0$ as the graph grows, slowly enough for the embedding's limit theorem to hold, then
# that theorem holds with the fresh sample's rotation in place of the true one. That is,
#
# $$\sqrt n\,(\hat W_1 \hat X_i - \sqrt\rho\, X_i)$$
#
# is in the limit normal, with the same covariance.
# ```

# %% [markdown]
# By Lemma 9 the fresh sample adds a term of order $\sqrt n \cdot \sqrt\rho / \sqrt n = \sqrt\rho$,
# which tends to 0. We let $\rho$ fall like $1/\sqrt n$, and measure that term's mean square. We
# also count the nodes inside the ellipsoid that should hold 95% of them.


# %%
def limit_check(rng, n_nodes, sparsity):
    t = rng.random(n_nodes)
    embedding = graphs.sample_embedding(curve(t), 3, sparsity=sparsity, rng=rng)
    rotation, target = graphs.procrustes(embedding, curve(t)), np.sqrt(sparsity) * curve(t)
    precision = n_nodes * np.linalg.inv(graphs.curve_covariance(curve, t, sparsity=sparsity))

    def covered(turn):
        error = embedding @ turn - target
        return np.mean(np.einsum("ni,nij,nj->n", error, precision, error) < stats.chi2.ppf(0.95, 3))

    frames = [principal_frame("Y", curve(rng.random(n_nodes))).T for _ in range(10)]
    turns = [frame * np.sign(np.sum(frame * rotation, axis=1, keepdims=True)) for frame in frames]
    return {
        "added": np.mean([np.sum((embedding @ (turn - rotation)) ** 2) for turn in turns]),
        "true": covered(rotation),
        "fresh": np.mean([covered(turn) for turn in turns]),
    }


def limit_checks(count):
    thinning = [{"n_nodes": n, "sparsity": np.sqrt(sizes[0] / n)} for n in sizes]
    dense = {"n_nodes": sizes[-1], "sparsity": 1.0}
    return simulation.sweep(limit_check, [*thinning, dense], replicates=count, **run)


limits = limit_checks(3 * graphs_per_size)  # the added term varies much from graph to graph

# %% tags=["hide-input"]
table(
    ["Nodes", "ρ", "Added mean square", "Covered, true rotation", "Covered, fresh sample"],
    [
        [*setting.values(), *(each.mean(name) for name in ("added", "true", "fresh"))]
        for setting, each in zip(limits.settings, limits, strict=True)
    ],
    ".3f",
)


# %% tags=["hide-input"]
def vanishing(limits):
    added = limits.mean("added")
    uncovered = limits.estimate(lambda each: simulation.mean(each["true"] - each["fresh"]))
    return [
        evidence.within_error(
            r"The added mean square falls as $\rho$ does: exponent of $n$",
            -0.5,
            simulation.log_log_slope(sizes, added[:-1]),
            matters=0.5,
        ),
        evidence.exceeds("Fall in the coverage that it costs", uncovered[0].minus(uncovered[-2])),
        evidence.exceeds(
            "At the largest size, a dense graph adds more", added[-1].minus(added[-2])
        ),
    ]


chapter.claim(
    "dissertation/section-4.5.1",
    chapter.settle(vanishing(limits), lambda k: vanishing(limit_checks(3 * k * graphs_per_size))),
    note="With the eigenvectors' signs matched, and the rotation transposed as below. The exponent "
    "need only be told from 0, at which the added term would not vanish.",
)

# %% magic_args="as-published" language="myst"
# The added term falls as it should, and in the dense graph of the last row it does not. But the
# limit comes slowly. Even in the largest sparse graph the ellipsoids cover too few nodes, so a
# confidence region should not yet rely on this alignment.

# %% tags=["hide-input"]
frame = principal_frame("X", curve(t))
misses = [np.abs(curve(t) @ frame @ turn - curve(t)).max() for turn in (frame, frame.T)]
chapter.erratum(
    "Dissertation, Section 4.5.1: the alignment needs the rotation's transpose",
    [
        evidence.exceeds("Without noise, W leaves a largest error of", misses[0], 0.1),
        evidence.close("Its transpose leaves", 0, misses[1].round(14), tolerance=1e-12),
    ],
    fault=Fault(
        "slip",
        "Section 4.5.1 defines $W$ so that the noiseless embedding is $XW$, and aligns the "
        "embedding by multiplying it by $W$.",
        "That applies the rotation twice.",
        "Multiply by its transpose. Lemma 9 and the section's limit theorem then stand.",
    ),
)


# %% [markdown]
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: learning-hierarchy-1
# At level V nothing stops us from drawing a much larger fresh sample. By what factor can that
# shrink the error of Lemma 9? Predict it, and try a sample 25 times as large.
# ```
#
# ```{solution-start} learning-hierarchy-1
# :class: dropdown
# ```
#
# The two samples contribute equal variances, and only that of $Y$ can be removed. With a sample $r$
# times as large the error is multiplied by $\sqrt{(1 + 1/r)/2}$, which never falls below
# $1/\sqrt{2}$.

# %%
larger = simulation.replicate(partial(frame_gap, n_nodes=sizes[0], ratio=25), samples, **run)
table(
    ["Error with a sample 25 times as large", "Predicted"],
    [[larger.mean("error"), frame_error[0].scaled(np.sqrt((1 + 1 / 25) / 2))]],
)

# %% language="myst"
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: learning-hierarchy-2
# `curves.horseshoe` is a curve of order 4. Embed a graph drawn on it, and fit curves of rising
# order. Which order would level III choose, and need it be the true one?
# ```
#
# ```{solution-start} learning-hierarchy-2
# :class: dropdown
# ```
#
# The sum of squares falls until it reaches the embedding's noise, and the rule stops there. It need
# not find the true order: in a noisier embedding, a simpler curve would fit as well. Beyond the
# true order the sum can even rise, because each fit is only a local search.

# %%
points = graphs.sample_embedding(curves.horseshoe(rng.random(auxiliary)), 3, rng=rng)
start = manifold.Isomap().fit_transform(points)[:, 0]
table(
    ["Order", "Sum of squares"],
    [[order, curves.fit_bezier(points, order, start=start).residual] for order in range(1, 6)],
)
print("Chosen order:", inference.choose_curve(points, start=start).curve.order)

# %% language="myst"
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`zhu2006`, for the rule that finds an elbow.
# - {cite:t}`yu2015`, for the form of the Davis–Kahan theorem that bounds an eigenvector's error.
