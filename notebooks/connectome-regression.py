# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     needs_data: true
#     quick:
#       starts: 20
# ---

# %% [markdown]
# # Regression on a fly's brain

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% language="myst"
# The mushroom body is where a fruit-fly larva learns to link a smell with a reward. Every synapse
# in one larva's has been traced {cite:p}`eichler2017`, and in the network's embedding its main
# neurons, the *Kenyon cells*, fall along a curve {cite:p}`priebe2017`. The regression paper
# {cite:p}`acharyya2023` asks whether a cell's place on that curve, learnt from wiring alone,
# predicts a fact of anatomy: the distance from where its bundle enters to the *neuropil*, the
# tangle in which the synapses lie.
#
# We repeat the paper's F test. Then we change, one at a time, the choices behind it.
#
# **This chapter assumes** the algorithm of {doc}`unknown-curve`, and the embedding of a directed
# graph from {doc}`random-graphs`.

# %% tags=["parameters"]
radius = 0.5  # neighbourhood radius
dimension = 3  # singular vectors on each side; the embedding has twice as many columns
hemisphere = "right"  # "right" or "left"
alpha = 0.01  # level of the F test
starts = 200  # shaken starts, to find the spread over local minima
seed = 0  # seeds the starts

# %%
import html

import numpy as np
import plotly.graph_objects as go
from scipy import stats

from mathcore import curves, datasets, graphs, inference, manifold, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.claims import Fault
from mathcore.companion.figures.interactive import show_plotly
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import between, one_of, whole

# %%
chapter = Chapter(
    "connectome-regression",
    globals(),
    radius=between(0),
    dimension=whole(1, 6),
    hemisphere=one_of("right", "left"),
    alpha=between(0, 1),
    starts=whole(2),
)
published = datasets.mushroom_body(hemisphere, as_published=True)
least = manifold.connecting_radius(published.kenyon_embedding(dimension))
chapter.require(
    radius >= least,
    f"radius must be at least {np.ceil(1e3 * least) / 1e3:g} with this hemisphere and dimension, "
    f"or the cells fall into separate pieces; got {radius}.",
)

# %% [markdown]
# ## The network and its curve

# %% language="myst"
# We begin with the graph exactly as the authors built it, which
# {func}`~mathcore.datasets.mushroom_body` loaded above. It is directed, so each neuron gets two
# sets of coordinates, from the left and right singular vectors: how it sends, and how it receives.
# As the authors did, we embed all the neurons, with each one's number of edges over $n - 1$ on the
# diagonal, and keep the Kenyon cells' rows.

# %%
cells = published.nodes.iloc[published.kenyon_cells]
embedding = published.kenyon_embedding(dimension)
distance = cells["distance"].to_numpy()

# %% tags=["hide-input"]
glue(
    hemisphere=hemisphere,
    neurons=len(published.nodes),
    edges=int(published.adjacency.sum()),
    cells=len(cells),
    radius=radius,
    alpha=alpha,
)
fig, ax = style.figure()
points = ax.scatter(*embedding[:, :2].T, s=10 + distance / 100, c=distance, alpha=0.8)
fig.colorbar(points, label="distance (nm)")
ax.set(xlabel="embedded dimension 1", ylabel="embedded dimension 2")
show(
    fig,
    label="figure-kenyon-cells",
    caption="The paper's Figure 1. Each disc is a Kenyon cell, and its size and colour give the "
    "response. The cells lie along an arc, with a weak trend in the response along it.",
    alt="The Kenyon cells in the first two embedded dimensions, as discs whose size and colour "
    "give the distance to the neuropil.",
)
chapter.drawn("regression/figure-1")

# %% language="myst"
# The {glue:text}`hemisphere` hemisphere has {glue:text}`neurons` neurons and {glue:text}`edges`
# edges, and {glue:text}`cells` of the neurons are Kenyon cells ({numref}`figure-kenyon-cells`). The
# paper's evidence for a curve is that each embedded dimension is roughly a function of each other
# one ({numref}`figure-pairs-of-dimensions`).

# %% tags=["hide-input"]
names = [f"{side} {k + 1}" for side in ("out", "in") for k in range(dimension)]
side = len(names) - 1
fig, axes = style.figure(side, side, height=6, squeeze=False, sharex="col", sharey="row")
for (row, column), ax in np.ndenumerate(axes):
    ax.set_visible(column <= row)
    ax.scatter(embedding[:, column], embedding[:, row + 1], s=5, color=style.BLACK, linewidths=0)
    ax.set(xlabel=names[column], ylabel=names[row + 1], xticks=[], yticks=[])
    ax.label_outer()
show(
    fig,
    label="figure-pairs-of-dimensions",
    caption="The paper's Figure 5: every pair of sending (out) and receiving (in) coordinates. "
    "The leading dimensions show bands and arcs, as points near one curve would.",
    alt="A triangle of small scatter plots of the Kenyon cells, one for each pair of embedded "
    "dimensions.",
)
chapter.drawn("regression/figure-5")

# %% [markdown]
# ## The paper's test

# %% language="myst"
# Now run Algorithm 1b of {doc}`unknown-curve`: join cells closer than $\lambda$ =
# {glue:text}`radius`, take shortest paths, place the cells on a line by raw stress, and regress.
#
# ```{prf:observation} Regression paper, Section 6
# :nonumber:
# The fitted line has intercept 4356.1 and slope 1296.6, with $F = 9.815$ on 1 and 98 degrees of
# freedom and $p = 0.0023$. At level 0.01 the response depends on the learnt coordinate.
# ```


# %%
def place(paths, y, start=None):
    """Return the raw-stress coordinate, signed so that y rises along it, and its stress."""
    fit = manifold.raw_stress(paths, start=start)
    # The authors' software measures in units of the paths' root mean square.
    z = fit.embedding[:, 0] / np.sqrt((paths**2).sum() / (paths.size - len(paths)))
    return z * np.sign(inference.fit_line(z, y).slope), fit.stress


def shaken_start(rng):
    z, _ = place(paths, distance, start=rng.normal(classical, classical.std() / 10))
    line = inference.fit_line(z, distance)
    return {"F": line.statistic, "slope": line.slope}


chapter.require(
    manifold.connecting_radius(embedding) <= radius, "The radius leaves this embedding in pieces."
)
paths = manifold.geodesic_distances(embedding, radius=radius)
z, stress = place(paths, distance)
paper = inference.fit_line(z, distance)

classical = manifold.classical_scaling(paths).embedding
nearby = simulation.replicate(shaken_start, starts, rng=seed)

# %% [markdown]
# The library's default reading of the data, which two later sections explain, knows which distances
# were never measured.

# %%
matched = datasets.mushroom_body(hemisphere)
matched_cells = matched.nodes.iloc[matched.kenyon_cells]
measured = matched_cells["distance"].to_numpy()
missing = np.isnan(measured)

# %% tags=["hide-input"]
fig, ax = style.figure()
ax.scatter(z[~missing], distance[~missing], s=18, color=style.GREY, label="measured")
# Rings of different sizes, because some of these cells nearly coincide.
rings = {"s": (5 + 4 * np.arange(missing.sum())) ** 2, "facecolors": "none", "edgecolors": "black"}
ax.scatter(np.sort(z[missing]), distance[missing], label="missing, read as 0", **rings)
ax.plot(np.sort(z), paper.predict(np.sort(z)), **style.ROLES["learnt"])
ax.set(xlabel="learnt coordinate $z$", ylabel="distance (nm)")
ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
show(
    fig,
    label="figure-distance-line",
    caption="The paper's Figure 6. The line rises, with wide scatter about it. The rings are "
    "cells that were never measured.",
    alt="Each cell's distance against its learnt coordinate, with the fitted line. Rings at height "
    "zero mark the cells that were not measured.",
)
glue(
    lowest=nearby["F"].min(),
    highest=nearby["F"].max(),
    starts=starts,
    missing=int(missing.sum()),
)

# %% tags=["hide-input"]
chapter.result("statistic", paper.statistic, "F, on the data as published", printed="9.815")
chapter.result("pvalue", paper.pvalue, "Its p-value", printed="0.0023")
chapter.result("slope", paper.slope, "Slope of the fitted line, in nanometres", printed="1296.6")
chapter.claim(
    "regression/f-test",
    [
        evidence.within_spread("F, over local minima", "9.815", min(nearby["F"]), max(nearby["F"])),
        evidence.same_digits("Residual degrees of freedom", "98", paper.df),
        evidence.same_digits("p-value", "0.0023", paper.pvalue),
    ],
)
chapter.claim(
    "regression/figure-6",
    [
        evidence.same_digits("Intercept", "4356.1", paper.intercept),
        evidence.within_spread(
            "Slope, over local minima", "1296.6", min(nearby["slope"]), max(nearby["slope"])
        ),
    ],
    note="$z$ is centred, and measured in units of the shortest paths' root mean square, as in the "
    "software that the authors used.",
)

# %% language="myst"
# From the classical start we get the line of {numref}`figure-distance-line`, and $F$ =
# {glue:text}`statistic:.3f`. Raw stress on a line has many local minima, one for nearly every order
# of the points, so the last digits are an accident of the start, and can differ between computers.
# Over {glue:text}`starts` shaken starts $F$ runs from {glue:text}`lowest:.3f` to
# {glue:text}`highest:.3f`. At the paper's settings we ask only that the printed value lie in that
# range.

# %% [markdown]
# The paper's text describes a slightly different computation. It speaks of a network of the Kenyon
# cells alone, and does not mention the diagonal. It also says that the singular vectors are scaled
# by the singular values $\sigma$, where its Definition 3 has their roots. We try each reading. Here
# and below, a radius that would leave the cells in pieces is widened until it joins them.


# %%
def connected(points):
    return max(radius, manifold.connecting_radius(points))


kenyon = published.kenyon_cells
readings = {}
for graph, A, rows in [
    ("Kenyon cells", published.adjacency[np.ix_(kenyon, kenyon)], slice(None)),
    ("all neurons", published.adjacency, kenyon),
]:
    for diagonal in ("zero", "degree"):
        model = graphs.AdjacencyEmbedding(dimension, diagonal=diagonal, directed=True).fit(A)
        for scale, factor in [("√σ", 1), ("σ", np.tile(np.sqrt(model.values_), 2))]:
            points = model.embedding_[rows] * factor
            fit = inference.regress_on_learnt_curve(points, distance, radius=connected(points))
            readings[graph, diagonal, scale] = connected(points), fit.line

# %% tags=["hide-input"]
table(
    ["Graph", "Diagonal", "Scale", "Radius", "F", "p"],
    [[*key, used, line.statistic, line.pvalue] for key, (used, line) in readings.items()],
    ".4g",
)
_, described = readings["Kenyon cells", "zero", "√σ"]
largest = max(line.pvalue for _, line in readings.values())
chapter.erratum(
    "Regression paper, Section 6: the whole hemisphere is embedded, not the Kenyon cells alone",
    [
        evidence.exceeds(
            "F for the graph described, against the largest over our local minima",
            described.statistic,
            nearby["F"].max(),
        ),
        evidence.same_digits("The p-value of the whole graph", "0.0023", paper.pvalue),
        evidence.falls_below("The largest p-value of any reading", largest, alpha),
    ],
    fault=Fault(
        "slip",
        "Section 6 describes the embedding of a network of the 100 Kenyon cells.",
        f"Embedded by the paper's Definition 3, that network gives F = {described.statistic:.3f}, "
        "and not the printed 9.815.",
        "Embed all 213 neurons, with degrees on the diagonal and singular vectors scaled by the "
        "roots of the singular values. The printed $F$ then lies within the range over local "
        "minima. The conclusion is the same.",
    ),
)

# %% tags=["hide-input"]
chapter.erratum(
    "Regression paper, Section 6: the distances are in nanometres, not microns",
    [evidence.exceeds("Read as microns, the longest in centimetres", max(distance) / 1e4, 1)],
    fault=Fault(
        "slip",
        "Section 6 says that the response is a distance in microns.",
        "The longest would then exceed a centimetre, in a larva a few millimetres long.",
        "The distances are in nanometres, as the same file's cable lengths are. The unit does not "
        "affect the F test.",
    ),
)

# %% [markdown]
# The rest of this chapter is ours.
#
# ## Distances that were never measured

# %% language="myst"
# The data give no distance for {glue:text}`missing` of the cells, and the published graph reads
# each as 0.

# %% magic_args="as-published" language="myst"
# {numref}`figure-distance-line` shows where they fall: at the end of the curve where distances are
# *largest*. Those invented zeros pull the line down, and leaving them out makes the paper's case
# stronger.

# %%
left_out = inference.fit_line(z, measured)
table(
    ["Missing distances", "Cells", "Slope", "F", "p"],
    [
        [name, line.df + 2, line.slope, line.statistic, line.pvalue]
        for name, line in [("read as 0", paper), ("left out", left_out)]
    ],
)

# %% [markdown]
# ## Which cell is which

# %% language="myst"
# The connectome is stored in blocks: Kenyon cell to Kenyon cell, projection neuron to Kenyon cell,
# and so on. Each block names its rows and columns, and lists the Kenyon cells in an order of its
# own. The published graph pastes the blocks together by position, so one row of its matrix mixes
# the synapses of different cells. By default, {func}`~mathcore.datasets.mushroom_body` matches the
# cells by name.

# %% [markdown]
# Names could be the thing that is wrong, so we want a witness from outside the blocks. A Kenyon
# cell's *claws* are the dendrites by which it takes input from projection neurons. They were
# counted separately, and a cell with more claws should have more such inputs.


# %%
def claws_against_inputs(graph):
    inputs = graph.adjacency[graph.nodes["type"] == "PN"].sum(axis=0)
    return stats.spearmanr(inputs, graph.nodes["claws"], nan_policy="omit").statistic


matched_embedding = matched.kenyon_embedding(dimension)
matched_paths = manifold.geodesic_distances(matched_embedding, radius=connected(matched_embedding))
matched_z, matched_stress = place(matched_paths, measured)
by_name = inference.fit_line(matched_z, measured)
witness = [claws_against_inputs(graph) for graph in (published, matched)]
table(
    ["Blocks joined", "Rank correlation of claws and inputs", "Raw stress", "F, missing left out"],
    [
        ["by position", witness[0], stress, left_out.statistic],
        ["by name", witness[1], matched_stress, by_name.statistic],
    ],
)

# %% tags=["hide-input"]
moved = int((matched.adjacency > published.adjacency).sum())
glue(moved=moved)
chapter.result("corrected_statistic", by_name.statistic, "F, with both repairs to the data")
chapter.erratum(
    "Regression paper, Section 6: the published graph appears to give edges to the wrong cells",
    [
        evidence.exceeds("Edges that move when cells are matched by name", moved),
        evidence.exceeds("Claws then agree better with inputs: correlation", *witness[::-1]),
        evidence.falls_below("The cells lie closer to a curve: raw stress", matched_stress, stress),
        evidence.falls_below("The p-value on the matched graph", by_name.pvalue, alpha),
    ],
    fault=Fault(
        "slip",
        "Section 6 uses a published graph of the connectome, which is built by pasting the data's "
        "blocks of synapses together by position. The paper itself does not describe this step.",
        f"The blocks list the Kenyon cells in different orders, so {moved:,} edges appear to go to "
        "the wrong cell.",
        "Match the cells by name. The paper's conclusion stands, and is a little stronger.",
    ),
)

# %% tags=["hide-input"]
chapter.erratum(
    "Regression paper, Section 6: the F test reads four missing distances as 0",
    [
        evidence.every("Missing distances that are 0 as published", distance[missing] == 0),
        evidence.exceeds("F when they are left out", left_out.statistic, paper.statistic),
    ],
    fault=Fault(
        "slip",
        "Section 6 regresses on all 100 Kenyon cells, and finds F = 9.815.",
        "Four of the cells have no measured distance, and enter as 0.",
        f"Leaving them out gives F = {left_out.statistic:.1f}, so the result is understated.",
    ),
)

# %% magic_args="as-published" language="myst"
# Matching by name moves {glue:text}`moved` edges. Claws then agree much better with inputs, and
# the cells lie much closer to a curve. We take the matched graph to be the right one.

# %% language="myst"
# {numref}`figure-matched-curve` shows the matched graph's curve. Hover over a cell, or tap it, for
# its details.

# %% tags=["hide-input"]
details = [
    f"{html.escape(cell.name)}<br>claws: {cell.claws:.0f}<br>distance "
    + ("not measured" if np.isnan(cell.distance) else f"{cell.distance:.0f} nm")
    + f"<br>learnt coordinate {position:.2f}"
    for cell, position in zip(matched_cells.itertuples(), matched_z, strict=True)
]

# %% tags=["hide-input"]
x, y = curves.fit_bezier(matched_embedding, 2).curve(np.linspace(0, 1, 100)).T[:2]
plot = go.Figure(
    layout={"xaxis_title": "embedded dimension 1", "yaxis_title": "embedded dimension 2"}
)
plot.add_scatter(x=x, y=y, line_color=style.GREEN, name="fitted curve", hoverinfo="skip")
plot.add_scatter(
    x=matched_embedding[:, 0],
    y=matched_embedding[:, 1],
    mode="markers",
    name="Kenyon cells",
    text=details,
    hoverinfo="text",
    marker={
        "size": 9,
        "color": matched_cells["claws"],
        "colorscale": style.SEQUENTIAL,
        "colorbar": {"title": "claws", "thickness": 12},
    },
)
show_plotly(
    plot,
    label="figure-matched-curve",
    caption="The Kenyon cells of the matched graph, with a quadratic curve fitted in all the "
    "embedded dimensions. Cells with no claws crowd at one end.",
    alt="The Kenyon cells in the first two embedded dimensions, coloured by their number of claws, "
    "with a fitted curve through them.",
)

# %% [markdown]
# ## The radius

# %% language="myst"
# The paper does not say how it chose $\lambda$. In {numref}`figure-radius` we try forty radii, from
# the smallest that connects the cells to one that joins them all.

# %% tags=["hide-input"]
fig, ax = style.figure()
largest_pvalue = 0.0
for points, y, label, linestyle in [
    (matched_embedding, measured, "by name, missing left out", "-"),
    (embedding, distance, "as published", "--"),
]:
    widest = manifold.geodesic_distances(points, n_neighbors=len(points) - 1).max()
    radii = np.geomspace(manifold.connecting_radius(points), widest, 40)
    lines = [inference.regress_on_learnt_curve(points, y, radius=each).line for each in radii]
    largest_pvalue = max(largest_pvalue, *(line.pvalue for line in lines))
    statistics = [line.statistic for line in lines]
    ax.plot(radii, statistics, label=label, linestyle=linestyle, **style.ROLES["learnt"])
critical = stats.f.isf(alpha, 1, paper.df)
ax.axhline(critical, label=f"critical value at level {alpha}", **style.ROLES["reference"])
ax.set(xlabel=r"radius $\lambda$", ylabel="$F$", ylim=(0, None))
fig.legend(loc="outside upper center", ncols=2)
glue(largest_pvalue=largest_pvalue)
show(
    fig,
    label="figure-radius",
    caption="F barely depends on the radius, until the radius is wide enough to cut across the "
    "curve. The corrected data give the stronger result throughout.",
    alt="The F statistic against the radius, for the published and the corrected data, with a "
    "dotted line at the critical value.",
)

# %% language="myst"
# The largest p-value at any of those radii is {glue:text}`largest_pvalue:.2g`.

# %% [markdown]
# ## The other hemisphere, and mature cells alone
#
# The larva has a second mushroom body, which the paper does not use. It is not an independent
# animal, but it is a second network. And the cells are of two kinds: those that the data call
# young have no claws yet, and crowd at one end of the curve. If young cells simply have longer
# distances, a line would rise without any trend *along* the curve. So we also test within the
# mature cells, keeping the coordinate learnt from all of them.

# %%
tests = {}
for side in ("right", "left"):
    for reading, as_published in [("as published", True), ("corrected", False)]:
        graph = datasets.mushroom_body(side, as_published=as_published)
        kenyon, points = graph.nodes.iloc[graph.kenyon_cells], graph.kenyon_embedding(dimension)
        fit = inference.regress_on_learnt_curve(
            points, kenyon["distance"], radius=connected(points)
        )
        mature = inference.fit_line(fit.coordinate, kenyon["distance"].mask(kenyon["young"]))
        tests[side, reading] = fit.line, mature

table(
    ["Hemisphere", "Data", "F, all cells", "p", "F, mature cells", "p"],
    [
        [*key, everyone.statistic, everyone.pvalue, mature.statistic, mature.pvalue]
        for key, (everyone, mature) in tests.items()
    ],
    spec=".3g",
)

# %% tags=["hide-input"]
worst = max(everyone.pvalue for everyone, _ in tests.values())
right, left = (tests[side, "corrected"][1].pvalue for side in ("right", "left"))
chapter.finding(
    "The connectome regression holds in both hemispheres, but among mature cells only in the left",
    [
        evidence.falls_below("All cells, either hemisphere and reading: largest p", worst, alpha),
        evidence.falls_below("Mature cells, left: p", left, alpha),
        evidence.exceeds("Mature cells, right: p", right, alpha),
    ],
    note="In the right hemisphere, which the paper uses, much of the effect is a contrast between "
    "young and mature cells.",
)

# %% [markdown]
# ## Is the slope attenuated?

# %% language="myst"
# With only a hundred cells, noise in the learnt coordinate might flatten the line. The method of
# {doc}`regression-extensions`, {func}`~mathcore.inference.disattenuated_slope`, places each cell
# twice, from its edges to two halves of the network. To test the method itself on real wiring, we
# also delete edges at random. That adds noise and leaves the curve's shape alone, so a perfect
# adjustment would return the same slope in every row.


# %%
def thinned(rng, kept):
    A = matched.adjacency * (rng.random(matched.adjacency.shape) < kept)
    fit = inference.disattenuated_slope(
        A, matched.nodes["distance"], dimension, subset=matched.kenyon_cells, splits=2, rng=rng
    )
    return {"naive": fit.naive, "adjusted": fit.slope}


shares = [1.0, 0.5, 0.25]
slopes = simulation.sweep(thinned, {"kept": shares}, replicates=30, rng=seed)

# %% tags=["hide-input"]
table(
    ["Edges kept", "Naive slope (nm per standard deviation)", "Adjusted"],
    [
        [f"{kept:.0%}", run.mean("naive"), run.mean("adjusted")]
        for kept, run in zip(shares, slopes, strict=True)
    ],
    ".0f",
)

# %% magic_args="as-published" language="myst"
# In the whole graph the two placements agree so well that there is next to nothing to undo: the
# scatter about the line is the cells' own. With a quarter of the edges the slope has fallen, and
# the adjustment wins back only a small part of the loss. By then the embedding and the learnt curve
# are themselves distorted, and the method does not mend that.

# %% magic_args="as-published" language="myst"
# ## What it means
#
# The paper's number is reproducible, and its conclusion is safer than it knew: both repairs to the
# data strengthen it, and the other hemisphere repeats it. What the test does not show is that the
# relation is a *line*. Rejecting a zero slope says only that wiring and anatomy are related, and in
# the right hemisphere the difference between young and mature cells carries much of that.

# %% [markdown]
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: connectome-regression-1
# The paper suggests predicting distances that were not recorded. Do so, on the corrected data.
# ```
#
# ```{solution-start} connectome-regression-1
# :class: dropdown
# ```
#
# Compare the predictions with the zeros that the published graph puts in their place.

# %%
predicted = by_name.predict(matched_z[missing])
table(
    ["Cell", "Predicted distance (nm)"],
    zip(matched_cells["name"][missing], predicted, strict=True),
    spec=".0f",
)

# %% language="myst"
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: connectome-regression-2
# Was the curve needed? Regress the distance on a cell's number of edges, on its number of claws,
# and on whether it is young.
# ```
#
# ```{solution-start} connectome-regression-2
# :class: dropdown
# ```
#
# Compare the F statistics, which have the same degrees of freedom. The curve is learnt from edges
# alone, so the fair rival is the first; the other two need an anatomist.

# %%
degree = (matched.adjacency.sum(axis=0) + matched.adjacency.sum(axis=1))[matched.kenyon_cells]
regressors = {
    "learnt coordinate": matched_z,
    "number of edges": degree,
    "number of claws": matched_cells["claws"],
    "young or not": matched_cells["young"],
}
table(
    ["Regressor", "F"],
    [[name, inference.fit_line(x, measured).statistic] for name, x in regressors.items()],
)

# %% language="myst"
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`eichler2017`, for the anatomy of the mushroom body and how it was traced.
# - {cite:t}`priebe2017`, for the curve on which the Kenyon cells lie.
