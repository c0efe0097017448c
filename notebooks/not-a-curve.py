# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     quick:
#       replicates: 2
#       responses: 2
# ---

# %% [markdown]
# # When it is not a curve

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% [markdown]
# Towns lie on a map, the genes of a bacterium lie on a ring, and players who all meet one another
# still differ in strength. None of these networks is a curve with two ends. What goes wrong if we
# treat it as one, and what does it cost to allow for more?
#
# Both sources stop at this question. The dissertation asks in its Section 4.5 what a wrong choice
# of dimension does to its test, and the regression paper ends by asking for manifolds beyond
# curves. We let the network choose its axes, on a surface, a loop and a hierarchy. Then we measure
# the price of too few axes and of too many, and return to the fly.

# %% language="myst"
# **This chapter assumes** multiple regression and {doc}`your-network`.

# %% tags=["parameters"]
seed = 0  # seeds the networks, the responses and the permutations
n_nodes = 300  # nodes in each simulated network
width = 0.6  # the rectangle's short side; its long side is 1
n_labels = 40  # nodes that have a response
slope = 0.5  # the response's change for each standard deviation, in units of its noise
replicates = 10  # networks of each shape, for the estimates of power
responses = 10  # responses drawn on each of those networks
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
import numpy as np
from IPython.display import display
from scipy import stats

from mathcore import datasets, inference, report, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import real, whole

chapter = Chapter(
    "not-a-curve",
    globals(),
    n_nodes=whole(100, 2000),
    width=real(0.1, 1),
    n_labels=whole(10, 2000),
    slope=real(0, 5),
    replicates=whole(2),
    responses=whole(1),
)
chapter.require(n_labels <= n_nodes, "n_labels must be at most n_nodes.")
rng = np.random.default_rng(seed)

# %% [markdown]
# ## A surface
#
# Scatter nodes over a rectangle, and link two of them with a chance that falls with their distance.
# Every simulated network in this chapter starts that way. To judge a learnt coordinate we use
# $R^2$, the share of a true coordinate's variance that least squares on the learnt axes explains.


# %%
def nearby(points, rng, reach=0.2):
    """Link near points, and give the adjacency matrix."""
    distance = np.linalg.norm(points[:, None] - points, axis=2)
    upper = np.triu(rng.random(distance.shape) < 0.9 * np.exp(-((distance / reach) ** 2)), 1)
    return (upper | upper.T).astype(float)


def r_squared(truth, axes):
    design = np.column_stack([np.ones(len(truth)), axes])
    placed = np.isfinite(design).all(axis=1)
    design, truth = design[placed], truth[placed]
    return 1 - np.var(truth - design @ np.linalg.lstsq(design, truth)[0]) / np.var(truth)


points = rng.random((n_nodes, 2)) * [1, width]
A = nearby(points, rng)
line, surface = inference.learn_curve(A, dimension=1), inference.learn_curve(A)
surface.axes

# %% language="myst"
# With `dimension=1` we insist on a curve. Left to itself, {func}`~mathcore.inference.learn_curve`
# adds an axis for as long as that predicts held-out edges better. The further axes come from the
# eigenvectors of the normalised adjacency matrix, with one precaution. On a long rectangle the
# first eigenvector rises along the length like half a wave, and the second is often a whole wave in
# the *same* direction. Such a *harmonic* is a function of the first axis, and says nothing new. So
# each new axis is the mixture of eigenvectors that smooth functions of the earlier axes explain
# least. {numref}`figure-rectangle-axes` shows the result.

# %% tags=["hide-input"]
count = min(len(surface.axes), 2)
fig, panels = style.figure(1, count, height=1.3 + 2.4 * width, sharey=True, squeeze=False)
for ax, name, values in zip(panels[0], surface.axes, surface.coordinates.T, strict=False):
    dots = ax.scatter(*points.T, c=values, s=14, vmin=-2, vmax=2)
    ax.set(title=f"{name} axis", xlabel="true length", aspect="equal")
panels[0, 0].set_ylabel("true width")
fig.colorbar(dots, ax=panels, shrink=0.7, label="learnt position")
show(
    fig,
    caption="The nodes at their true places, coloured by each learnt axis. "
    + surface.shape.sentence,
    alt="For each learnt axis, a rectangle of dots that are coloured by their position on it.",
    label="figure-rectangle-axes",
)
rows = [
    [name, *(r_squared(side, fit.coordinates) for side in points.T)]
    for name, fit in [("One axis", line), ("The axes chosen", surface)]
]
table(["Fit", "R² of the length", "R² of the width"], rows, ".2f")

# %% [markdown]
# A better method could not rescue the single axis. Its blind spot is a matter of geometry.

# %% language="myst"
# ```{prf:proposition} One axis is blind in some direction
# :label: proposition-blind-direction
# Let $u$, $v$ and $z$ each give a number to every node. There is an angle $\varphi$ at which
# $u \cos\varphi + v \sin\varphi$ has no covariance with $z$.
# ```

# %% [markdown]
# The proof is one line. The covariance is continuous in $\varphi$, and changes sign when $\varphi$
# grows by $\pi$, so it is 0 on the way. With $u$ and $v$ the true coordinates and $z$ the learnt
# one, a response may rise steeply in that direction, and yet have no slope on $z$. We find that
# angle for our rectangle, and give the library a response with no noise at all.

# %%
placed = line.placed
u_with_z, v_with_z = np.cov(line.coordinate[placed], points[placed].T)[0, 1:]
blind = np.arctan2(u_with_z, -v_with_z)
unseen = inference.regress(line, points @ [np.cos(blind), np.sin(blind)], rng=seed)
print(unseen.answer)

# %% tags=["hide-input"]
chapter.finding(
    "A single axis misses a trend in some direction, however well it is learnt",
    [evidence.close("The fitted slope in that direction", 0, unseen.slope, tolerance=1e-9)],
    note="On a surface, some response that is exactly linear in the true position has no slope on "
    "the axis.",
    statement="proposition-blind-direction",
    proved=True,
)

# %% language="myst"
# The remedy is to test all $k$ axes at once. {func}`~mathcore.inference.regress` fits
#
# $$y = a + b_1 z_1 + \dots + b_k z_k + \text{noise},$$ (joint-trend)

# %% [markdown]
# and tests that every slope is 0. It first makes the axes uncorrelated, each with variance 1. Its
# statistic is then the length of the vector of slopes, over its standard error, so turning the axes
# does not change it. Permuting the responses gives the p-value. Here is a response that rises
# across the width, by as much as one standard deviation of noise for each of its own.


# %%
def respond(truth, slope, rng):
    """Give a noisy response to the first nodes, which are as good as random ones."""
    y = slope * stats.zscore(truth) + rng.standard_normal(len(truth))
    return np.where(np.arange(len(truth)) < n_labels, y, np.nan)


y = respond(points[:, 1], 1, rng)
for fit in line, surface:
    print(inference.regress(fit, y, rng=rng).answer)

# %% [markdown]
# ## A loop
#
# A loop has one dimension, but no single number describes it: wherever we cut it, two neighbours
# land at opposite ends. So its axes are the cosine and the sine of a learnt angle.

# %%
angle = rng.uniform(0, 2 * np.pi, n_nodes)
circle = 0.3 * np.column_stack([np.cos(angle), np.sin(angle)])
loop = inference.learn_curve(nearby(circle, rng))
loop.axes

# %% [markdown]
# The simplest trend on a loop rises to one peak, at some angle $\varphi$, and falls again. Since
#
# $$\cos(\omega - \varphi) = \cos\varphi \cos\omega + \sin\varphi \sin\omega,$$

# %% language="myst"
# it is linear in the cosine and sine of the node's angle $\omega$, and {eq}`joint-trend` fits it
# wherever the peak is. The cut loop does much worse. If $\omega$ is uniform between 0 and $2\pi$,
# it has variance $\pi^2/3$, the response has variance $1/2$, and their covariance is
# $-\sin\varphi$. So
#
# $$R^2 = \frac{6}{\pi^2} \sin^2 \varphi.$$ (cut-loop)
#
# That is at most 0.61, and is 0 if the peak lies at the cut or opposite it, as
# {prf:ref}`proposition-blind-direction` says that it must be somewhere.
# {numref}`figure-cut-loop` sets the formula beside the learnt coordinates.

# %% tags=["hide-input"]
cut = stats.circmean(angle[[np.nanargmin(loop.coordinate), np.nanargmax(loop.coordinate)]])
peaks = np.linspace(0, 2 * np.pi, 25)
waves = [np.cos(angle - cut - peak) for peak in peaks]
both, one = ([r_squared(wave, z) for wave in waves] for z in (loop.coordinates, loop.coordinate))
fine = np.linspace(0, 2 * np.pi, 200)
fig, ax = style.figure()
ax.plot(peaks, both, "o", label="the axes chosen", **style.ROLES["learnt"])
ax.plot(peaks, one, "s", fillstyle="none", label="one coordinate", **style.ROLES["learnt"])
ax.plot(fine, 6 * (np.sin(fine) / np.pi) ** 2, label="formula", **style.ROLES["truth"])
ax.set(xlabel="angle $\\varphi$ from the cut to the peak", ylabel="$R^2$", ylim=(-0.04, 1.06))
ax.set_xticks([0, np.pi, 2 * np.pi], ["0", "$\\pi$", "$2\\pi$"])
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    caption="How much of a response with one peak each fit can explain, as the peak moves round "
    "the loop. The line is {eq}`cut-loop`.",
    alt="R squared against the peak's angle: circles for the chosen axes, squares for one "
    "coordinate, and a line with two arches for the formula.",
    label="figure-cut-loop",
)

# %% [markdown]
# ## A hierarchy
#
# So far we have asked who is linked to whom. In a directed network we can also ask which way each
# edge runs, and the two questions can have unrelated answers. Let players live along a road and
# meet their neighbours, and let each edge run from the winner to the loser.

# %%
home, strength = rng.random(n_nodes), rng.standard_normal(n_nodes)
met = nearby(home[:, None], rng)
first_wins = np.triu(rng.logistic(size=met.shape) < strength[:, None] - strength, 1)
wins = met * (first_wins | np.tril(~first_wins.T, -1))
league = inference.learn_curve(wins)
league.axes

# %% language="myst"
# The **rank** is SpringRank {cite:p}`debacco2018`. Picture each edge as a spring that would hold
# its source one unit above its target. The ranks $r$ minimise the springs' energy,

# %% [markdown]
# $$\sum_{i,j} A_{ij} \, (r_i - r_j - 1)^2,$$
#
# and setting its gradient to 0 gives a linear system. The library keeps the rank as an axis only if
# it predicts the direction of held-out edges.

# %%
sent, received = wins.sum(axis=1), wins.sum(axis=0)
springs = np.diag(sent + received) - wins - wins.T
rank = np.linalg.lstsq(springs, sent - received)[0]

# %% tags=["hide-input"]
named = dict(zip(league.axes, league.coordinates.T, strict=True))
named = {f"The library's {name} axis": values for name, values in named.items()}
named["The springs above"] = rank
rows = [[name, r_squared(home, z), r_squared(strength, z)] for name, z in named.items()]
table(["Axis", "R² of the home", "R² of the strength"], rows, ".2f")

# %% [markdown]
# Direction has to be real. A list of friendships is often written with the earlier name first, and
# read as directed it would give a perfect hierarchy of the alphabet.
#
# ## What does a wrong dimension cost?

# %% language="myst"
# Ordinary regression tells us what to expect. Say that $m$ nodes have a response with slope $b$ on
# a true coordinate, in units of the noise, and that our $k$ axes explain a share $R^2$ of that
# coordinate. The rest of the trend joins the noise. The F test of {eq}`joint-trend` then has $k$
# and $m - k - 1$ degrees of freedom, and a noncentrality of about
#
# $$\lambda = \frac{(m - 1) \, b^2 R^2}{1 + b^2 (1 - R^2)}.$$ (dimension-cost)

# %% [markdown]
# So the two mistakes are not alike. A missing axis can take $R^2$ to 0, and then no number of
# labels helps. A spare axis leaves $\lambda$ alone and only raises $k$, which a few more labels
# make good. This is a guide and no theorem about our test, which permutes. To measure the cost, we
# force one, two and three axes on a curve and on the rectangle, and test the same responses on
# each.


# %%
def powers(rng, sides):
    """On one network, give the share of responses in which each dimension finds the trend."""
    points = rng.random((n_nodes, len(sides))) * sides
    A, truth = nearby(points, rng), points[:, -1]  # the response follows the last side
    fits = [inference.learn_curve(A, dimension=k) for k in (1, 2, 3)]
    chosen = inference.learn_curve(A)
    ys = [respond(truth, slope, rng) for _ in range(responses)]
    found = [
        np.mean([inference.regress(fit, y, rng=rng).pvalue <= 0.05 for y in ys])
        for fit in [*fits, chosen]
    ]
    held = [r_squared(truth, fit.coordinates) for fit in fits]
    return {"power": found, "r_squared": held, "right": len(chosen.axes) == len(sides)}


def experiment(count):
    shapes = [{"sides": [1]}, {"sides": [1, width]}]
    return simulation.sweep(powers, shapes, replicates=count, rng=rng, workers=chapter.workers)


study = experiment(replicates)

# %% tags=["hide-input"]
power, held, ks = study.mean("power"), study.mean("r_squared").value, np.arange(1, 4)
noncentrality = (n_labels - 1) * slope**2 * held / (1 + slope**2 * (1 - held))
freedom = ks, n_labels - ks - 1
expected = stats.ncf.sf(stats.f.isf(0.05, *freedom), *freedom, np.maximum(noncentrality, 1e-9))
fig, panels = style.figure(1, 2, sharey=True)
for row, (ax, title) in enumerate(zip(panels, ["along a curve", "across a surface"], strict=True)):
    margins = 2 * power[row].standard_error
    measured = {"fmt": "o", "capsize": 4, "label": "measured", **style.ROLES["learnt"]}
    ax.errorbar(range(1, 5), power[row].value, margins, **measured)
    ax.plot(ks, expected[row], "_", markersize=24, label="expected", **style.ROLES["truth"])
    ax.axhline(0.05, **style.ROLES["reference"])
    ax.set(title=f"a trend {title}", xlabel="number of axes", xlim=(0.5, 4.6), ylim=(0, 1.03))
    ax.set_xticks(range(1, 5), ["1", "2", "3", "chosen"])
panels[0].set_ylabel("power at level 0.05")
panels[0].legend(loc="lower center", bbox_to_anchor=(0.5, 0.08))
show(
    fig,
    caption=f"Power with {n_labels} labels, from {responses} responses on each of {replicates} "
    "networks. The bars are two standard errors, the dashes come from {eq}`dimension-cost`, and "
    "the dotted line is the level.",
    alt="Two panels of power against the number of axes, for a curve and for a surface. Each has "
    "measured dots with error bars, and dashes for the formula.",
    label="figure-dimension-cost",
)


# %% tags=["hide-input"]
def costs(run):
    """Give the power lost to two spare axes on the curve, and to a missing one on the surface."""
    curve, rectangle = run[0]["power"], run[1]["power"]
    return curve[:, 0] - curve[:, 2], rectangle[:, 1] - rectangle[:, 0]


def cost_checks(run):
    spare, missing = map(simulation.mean, costs(run))
    return [
        evidence.exceeds(
            "Power lost to a missing axis, less that to two spare", missing.minus(spare)
        )
    ]


spare, missing = map(simulation.mean, costs(study))
chapter.result("spare_cost", spare, "Power lost to two spare axes")
chapter.result("missing_cost", missing, "Power lost to a missing axis")
glue(curve_one=power[0, 0], curve_three=power[0, 2])
glue(surface_one=power[1, 0], surface_two=power[1, 1])
glue(right=f"{study[0]['right'].sum() + study[1]['right'].sum():.0f} of the {2 * replicates}")
chapter.finding(
    "A missing axis can cost a test more power than two spare ones",
    chapter.settle(cost_checks(study), lambda factor: cost_checks(experiment(factor * replicates))),
    note="The response runs along a curve, or across the width of a rectangle.",
)

# %% language="myst"
# In {numref}`figure-dimension-cost`, the test on the curve has power
# {glue:text}`curve_one:.2f` with one axis and {glue:text}`curve_three:.2f` with three. On the
# surface it has {glue:text}`surface_one:.2f` with one and {glue:text}`surface_two:.2f` with two.
# The number of axes chosen was the true one in {glue:text}`right` networks.
#
# That choice is made from the edges, before any response is seen, so by the argument of
# {prf:ref}`proposition-permutation-level` it does not spoil the level. Trying each dimension and
# keeping the smallest p-value would. Give `dimension=1` only if your question was about the main
# axis from the start.

# %% [markdown]
# ## The fly

# %% language="myst"
# Both sources put the {term}`Kenyon cells <Kenyon cell>` of the larval fly's brain on a curve
# ({doc}`connectome-regression`). Would further axes say more about them? We place those cells
# alone, though their edges to other neurons still count. Then we ask how well the axes hold a
# cell's number of {term}`claws <Claw>`, the branches through which it receives smells. More axes
# always fit better, so each cell is predicted from the others. We score two predictors by their
# held-out $R^2$: the linear fit of {eq}`joint-trend`, and the report's smooth fit on the same axes.


# %%
def linear_score(y, axes):
    """Give the leave-one-out R² of least squares, against the mean of the other cells."""
    design = np.column_stack([np.ones(len(y)), axes])
    hat = design @ np.linalg.pinv(design)
    errors = (y - hat @ y) / (1 - np.diag(hat))
    return 1 - np.mean(errors**2) / np.var(y * len(y) / (len(y) - 1))


try:
    brain = datasets.mushroom_body()
except datasets.DataUnavailableError as error:
    fly = {}
    print(error)
else:
    claws, cells = brain.nodes["claws"].to_numpy(float, na_value=np.nan), brain.kenyon_cells
    options = {"name": "claws", "subset": cells, "rng": rng}
    fly = {
        k: inference.regress(brain.adjacency, claws, dimension=k, **options)
        for k in (1, 2, 3, None)
    }
    linear = {k: linear_score(claws[cells], fit.curve.coordinates[cells]) for k, fit in fly.items()}
    main = fly[1].curve.coordinate[cells]
    with_square = linear_score(claws[cells], np.column_stack([main, main**2]))

# %% tags=["hide-input"]
found = "This run has no connectome, and so no result."
if fly:
    smooth = {k: fit.cross_validation.curve_r_squared for k, fit in fly.items()}
    rows = [[k or "chosen", ", ".join(fit.axes), linear[k], smooth[k]] for k, fit in fly.items()]
    rows.append([1, "main, and its square", with_square, ""])
    table(["Dimension", "Axes", "R² of the linear fit", "R² of the smooth fit"], rows, ".2f")
    drawing = report.Report(fly[1]).figure("response")
    caption = f"The claws of {len(cells)} Kenyon cells, along the main axis. {drawing.caption}"
    show(drawing.figure, caption=caption, alt=drawing.alt, label="figure-claws-main-axis")
    more = max(linear.values()) - linear[1] > smooth[1] - linear[1]
    found = (
        f"{fly[None].curve.shape.sentence} A line on the main axis has a held-out R² of "
        f"{linear[1]:.2f}. With the axes chosen that becomes {linear[None]:.2f}, and with a smooth "
        f"fit on the main axis alone, {smooth[1]:.2f}. So the claws gain more from "
        + ("further axes than from a bent trend." if more else "a bent trend than from more axes.")
    )
    print(fly[1].answer, fly[1].check_sentences[1])
glue(fly_result=found)

# %% language="myst"
# {glue:text}`fly_result`

# %% [markdown]
# The lesson is that a network's dimension and a response's shape are separate questions. When a
# trend turns back on itself, a harmonic of the main axis, such as its square, helps a linear fit
# without being a new direction. And a trend is no cause: a cell with more claws receives more
# edges, so read what happens to the slope when degree is held fixed.
#
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: not-a-curve-1
# Narrow the rectangle until it is a ribbon. At what width does the second axis go?
# ```
#
# ```{solution-start} not-a-curve-1
# :class: dropdown
# ```
#
# Edges reach about 0.2, so they can say little about a width that is smaller than that. Dimension
# is a matter of scale: a ribbon is a curve to a network that cannot see across it.

# %%
rows = []
for side in 0.1, 0.2, 0.3, 0.5:
    ribbon = rng.random((n_nodes, 2)) * [1, side]
    fit = inference.learn_curve(nearby(ribbon, rng))
    rows.append([side, fit.shape.kind, len(fit.axes), r_squared(ribbon[:, 1], fit.coordinates)])
table(["Width", "Shape", "Axes", "R² of the width"], rows, ".2f")

# %% language="myst"
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: not-a-curve-2
# Three roads are joined only by a few stray edges. What does the report say, and how do you find
# the order along one road?
# ```
#
# ```{solution-start} not-a-curve-2
# :class: dropdown
# ```
#
# Axes that tell clusters apart need say nothing of the order within them. Give one cluster as the
# subset, as the report advises when it finds clusters. The table sets what is learnt about its
# nodes' true places beside what the main axis of the whole network knew.

# %%
along, road = rng.random(n_nodes), np.arange(n_nodes) % 3
strays = np.triu(rng.random((n_nodes, n_nodes)) < 0.02, 1)
roads = np.maximum(nearby(np.column_stack([along, 9 * road]), rng, reach=0.5), strays | strays.T)
curve = inference.learn_curve(roads)
display(report.Report(curve).section("answer"))
part = road == 0 if curve.clusters is None else curve.clusters == 0
within = inference.learn_curve(roads, subset=part)
row = [r_squared(along[part], fit.coordinate[part]) for fit in (curve, within)]
table(["R² from the whole network", "R² from the cluster alone"], [row], ".2f")

# %% language="myst"
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`diaconis2008` show why the second eigenvector of a curve bends it into a horseshoe.
# - {cite:t}`dsilva2018` tell new directions from harmonics, by regressing each eigenvector on those
#   before it.
# - {cite:t}`debacco2018` introduce SpringRank, and test whether a hierarchy is more than chance.
