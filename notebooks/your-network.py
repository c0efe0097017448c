# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     files:
#     - edges
#     - nodes
#     quick:
#       replicates: 4
#       trials: 2
# ---

# %% [markdown]
# # Is there a curve in your network?

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% [markdown]
# You have a list of edges, and a table that says something about some of the nodes. Do two groups
# of nodes sit in different parts of the network? Does a measurement change across it, and what
# would it be at the nodes where nobody took it?

# %% language="myst"
# The earlier chapters cannot answer as they stand. Their critical values come from the true latent
# positions, their neighbourhoods were picked by hand, and their nodes all have much the same number
# of edges, which real nodes never do. This chapter is our own way round all three. It runs the code
# behind `mathcore analyze`, explains that command's report, and writes its central step out in
# numpy. {doc}`not-a-curve` takes up the networks that need more than one axis.
#
# **This chapter assumes** least squares, permutation tests and the random graphs of
# {doc}`random-graphs`.

# %% tags=["parameters"]
seed = 0  # seeds the permutations and the simulations
edges = ""  # path of your network; empty for the example
nodes = ""  # path of your table of nodes; empty for the network's own attributes
response = "score"  # the column to regress; empty to skip that question
group = "group"  # the column of groups; empty to skip that question
first = "treated"  # one group; empty, with second, to compare them all
second = "control"  # the other group
subset_column = ""  # with subset_value, picks the nodes on the curve; empty for all
subset_value = ""  # what those nodes have in subset_column
directed = None  # True or False overrides the rule for direction
n_components = None  # a number selects Isomap, on an embedding of this dimension
n_neighbors = None  # a number selects Isomap, with a neighbourhood of this size
unevenness = [0.0, 0.5, 1.0]  # standard deviations of the nodes' log activity
trials = 12  # networks in each comparison of two methods
planned_nodes = 200  # nodes in the planned study
planned_sizes = [5, 10, 20]  # labelled nodes in each of its two groups
planned_positions = [0.4, 0.6]  # where the groups are centred on the curve
planned_spread = 0.3  # how far a node may lie from its group's centre
replicates = 100  # networks for each estimate of power
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
import itertools

import numpy as np
from IPython.display import display

from mathcore import curves, datasets, graphs, inference, report, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import each, one_of, optional, real, text, whole

names = ["edges", "nodes", "response", "group", "first", "second", "subset_column", "subset_value"]
chapter = Chapter(
    "your-network",
    globals(),
    **dict.fromkeys(names, text()),
    directed=one_of(None, True, False),
    **dict.fromkeys(["n_components", "n_neighbors"], optional(whole(1))),
    unevenness=each(real(0, 1.5), distinct=True),
    **dict.fromkeys(["trials", "replicates"], whole(2)),
    planned_nodes=whole(20, 5000),
    planned_sizes=each(whole(2, 2500), distinct=True),
    planned_positions=each(real(0, 1), shortest=2, longest=2),
    planned_spread=real(0),
)
chapter.require(edges or not nodes, "nodes needs edges too.")
chapter.require(bool(first) == bool(second), "Give first and second together, or neither.")
chapter.require(bool(subset_column) == bool(subset_value), "subset_column needs subset_value.")
chapter.require(2 * max(planned_sizes) <= planned_nodes, "planned_nodes must hold both groups.")
rng = np.random.default_rng(seed)
runs = {"rng": rng, "workers": chapter.workers}

# %% [markdown]
# ## From two files to a coordinate
#
# The example is a simulated network that ships with the package. Its nodes lie along a horseshoe,
# which the analysis is not told. Its table names a `treated` and a `control` group, and gives a
# `score` for about a quarter of the nodes. To run this page on your own files instead, give their
# paths and your columns:
#
# ```bash
# mathcore run your-network -p edges edges.csv -p nodes nodes.xlsx \
#   -p response age -p group ""
# ```

# %% language="myst"
# The extracts from the report then describe your network. For a report without this commentary, and
# for files that need options to be read, use `mathcore analyze` ({doc}`/manual/your-data`).

# %%
files = (edges, nodes) if edges else datasets.example_files()
settings = {
    "subset": [subset_column, subset_value] if subset_column else None,
    "directed": directed,
    "n_components": n_components,
    "n_neighbors": n_neighbors,
    "seed": seed,
}
analysis = report.analyze(*files, response=response or None, **settings)
analysis.section("data")

# %% [markdown]
# Check first that the files were read as you meant. A directed network read as undirected, or a
# column of weights left unused, gives a sound answer to another question.

# %% language="myst"
# The analysis then gives each node one number, its **coordinate** $z$, scaled to mean 0 and
# standard deviation 1. Putting things in order from their likenesses is called *seriation*, and its
# oldest check is to sort the matrix and look, as {numref}`figure-sorted-network` does.

# %% tags=["hide-input"]
drawing = analysis.figure("matrix")
show(drawing.figure, caption=drawing.caption, alt=drawing.alt, label="figure-sorted-network")

# %% [markdown]
# With real data, the best check is whether the nodes at the two ends make sense to you. The full
# report also has a table in which to look up any node.

# %%
analysis.section("order")

# %% [markdown]
# ## How the coordinate is learnt
#
# The coordinate comes from a model in which the expected weight of the edge between two nodes is

# %% language="myst"
# $$\operatorname{E} A_{ij} = \theta_i \, \theta_j \, W(t_i, t_j).$$ (degree-corrected-graphon)
#
# Here $t_i$ is the node's position, and the *graphon* $W$ is an unknown smooth function that says
# how strongly two positions attract. The *activity* $\theta_i$ lets a node have many edges or few,
# wherever it lies. A {term}`random dot product graph <Random dot product graph>` on a curve $\psi$
# is the case in which every $\theta_i$ is 1 and $W(t, t') = \psi(t)^\top \psi(t')$.
#
# Now look only at *where* a node's edges go, and not at how many there are. Cut the curve into
# bins, and let $c_{ik}$ count node $i$'s edges into bin $k$. By {eq}`degree-corrected-graphon`, the
# expected share $q_k(t)$ of each bin depends on the node's position $t$, but its activity cancels.
# So the counts are nearly a multinomial sample, with log-likelihood
#
# $$\ell_i(t) = \sum_k c_{ik} \log q_k(t).$$ (node-likelihood)
#
# That is the problem of {doc}`hardy-weinberg` once more: a multinomial whose probabilities lie on a
# curve. We know neither the curve $q$ nor the positions, so we take turns, in the manner of the EM
# (expectation–maximisation) algorithm. From the current order we estimate $q$, and from $q$ we find
# the probability of each position for each node, by {eq}`node-likelihood`. The first order is that
# of the *Fiedler vector*, the second eigenvector of the normalised adjacency matrix.


# %%
def fiedler(A):
    root_degree = np.sqrt(A.sum(axis=1))
    vectors = np.linalg.eigh(A / np.outer(root_degree, root_degree)).eigenvectors
    return vectors[:, -2] / root_degree


def refine(A, start, bins=30, bandwidth=0.04, passes=6):
    """Give each node's coordinate and its standard error, from a rough order."""
    grid = (np.arange(bins) + 0.5) / bins
    kernel = np.exp(-0.5 * ((grid[:, None] - grid) / bandwidth) ** 2)
    position = start
    for _ in range(passes):
        # Fill the bins equally, and count each node's edges into each.
        ranks = position.argsort().argsort()
        member = np.eye(bins)[ranks * bins // len(A)]
        counts = A @ member

        # M step: pool the counts of nearby nodes. Row t of q holds the shares at position t.
        pooled = kernel @ (member.T @ counts) @ kernel
        q = pooled / pooled.sum(axis=1, keepdims=True)

        # E step: weigh each position by its likelihood.
        log_likelihood = counts @ np.log(q).T
        posterior = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
        posterior /= posterior.sum(axis=1, keepdims=True)
        position = posterior @ grid

    # An order has no scale, so measure the curve by how fast the shares change along it.
    steps = np.linalg.norm(np.diff(np.sqrt(q), axis=0), axis=1)
    length = np.append(0, np.cumsum(steps))
    z = posterior @ length
    variance = np.sum(posterior * (length - z[:, None]) ** 2, axis=1)
    return (z - z.mean()) / z.std(), np.sqrt(variance) / z.std()


# %% language="myst"
# The last step measures length by {term}`Hellinger distance`, as the chapters on counts did. To try
# the function, we draw networks from {eq}`degree-corrected-graphon` in which near nodes attract,
# and compare it with {func}`~mathcore.inference.learn_curve`. The gap between two coordinates is
# $1 - \rho^2$, where $\rho$ is their correlation. The table gives medians over the networks.


# %%
def compare_with_library(rng):
    t, activity = rng.random(400), rng.uniform(0.4, 1, 400)
    W = 0.05 + 0.9 * np.exp(-(((t[:, None] - t) / 0.2) ** 2))
    upper = np.triu(rng.random(W.shape) < np.outer(activity, activity) * W, 1)
    A = (upper | upper.T).astype(float)
    start = fiedler(A)
    z, z_error = refine(A, start)
    library = inference.learn_curve(A)
    return {
        "gaps": 1 - np.corrcoef([start, z, library.coordinate, t]) ** 2,
        "typical": [np.median(z_error), np.median(library.standard_error)],
    }


compared = simulation.replicate(compare_with_library, trials, **runs)

# %% tags=["hide-input"]
gaps, typical = (np.median(compared[name], axis=0) for name in ("gaps", "typical"))
rows = [
    ["The Fiedler vector", gaps[0, 3], gaps[0, 2], "not given"],
    ["Refined, as above", gaps[1, 3], gaps[1, 2], typical[0]],
    ["The library", gaps[2, 3], 0.0, typical[1]],
]
header = ["Coordinate", "Gap from the truth", "Gap from the library", "Median standard error"]
table(header, rows, ".4f")
alike = [
    evidence.falls_below(
        "The squared gap between the two, against the library's median squared standard error",
        gaps[1, 2],
        typical[1] ** 2,
    ),
    evidence.falls_below("The gap from the truth, against the start's", gaps[1, 3], gaps[0, 3]),
]
chapter.finding(
    "The likelihood refinement, in plain numpy, gives the library's coordinate",
    evidence.revised("medians", alike),
    note=f"Both are run on the same {trials} simulated networks, and we take the medians.",
)

# %% language="myst"
# The library adds what real data need. A poor first order can trap the refinement, so it tries
# several, and chooses by how well they predict edges that it has hidden, or *held out*. Those edges
# choose the bandwidth too. Weights are put on a logarithmic scale, so that a few heavy edges cannot
# decide the order. {doc}`/manual/method` has the details.

# %% [markdown]
# ## How far can the coordinate be trusted?
#
# A node with few edges could lie in many places. The spread of its likely positions gives each node
# a standard error.

# %%
analysis.section("uncertainty")

# %% language="myst"
# Those errors suppose that there is a curve, and the fit returns a coordinate whatever it is given.
# So the held-out edges also judge the network's *shape*: how well does one coordinate predict them,
# beside a fit with many dimensions? {numref}`figure-embedded-network` lets us check by eye.

# %% tags=["hide-input"]
drawing = analysis.figure("embedding")
caption = f"{drawing.caption} {analysis.record['shape']['sentence']}"
show(drawing.figure, caption=caption, alt=drawing.alt, label="figure-embedded-network")

# %% [markdown]
# Nothing so far has looked at a group or a response, and the tests depend on that. We describe them
# for one axis. If the network has more, they use them all.
#
# ## Do the groups differ?
#
# We take the difference between two groups' mean coordinates, and *studentise* it: we divide it by
# its standard error, estimated from each group's own spread. To judge the result, we pool the
# groups, deal the labels out again, and ask how often chance gives a value as large.

# %% language="myst"
# ```{prf:proposition} Learning the coordinate does not spoil the level
# :label: proposition-permutation-level
# Suppose that, given the network and the pooled nodes, every split into groups of these sizes is
# equally likely. If $z$ depends on the network alone, then the permutation p-value has
# $P(p \le \alpha) \le \alpha$.
# ```
#
# The proof is the usual one for a permutation test. Hold the network fixed, and $z$ is just a list
# of numbers. The observed split is one of many that are equally likely, so its chance of being
# among the most extreme share $\alpha$ of them is at most $\alpha$. Nothing here needs the curve to
# be learnt well, or even to exist. A poor coordinate loses power, but does not raise the level.
#
# Two groups can share a mean and differ in spread, and then the splits are not equally likely.
# Studentising keeps the level close to $\alpha$ in that case too ({doc}`/manual/method`).

# %% [markdown]
# To check the proposition, we learn a curve from a small simulated network, and test all 210 ways
# to split ten of its nodes into four and six. The share rejected must never exceed $\alpha$.

# %% tags=["hide-input"]
positions = curves.hardy_weinberg(np.linspace(0, 1, 100))
small, pooled = inference.learn_curve(graphs.sample_rdpg(positions, rng=seed)), range(5, 100, 10)
pvalues = np.sort(
    [
        inference.compare_groups(small, four, np.setdiff1d(pooled, four)).pvalue
        for four in itertools.combinations(pooled, 4)
    ]
)
rejected = np.arange(1, len(pvalues) + 1) / len(pvalues)
chapter.finding(
    "A permutation test keeps its level on a learnt coordinate",
    [evidence.every("The share rejected is at most α, at each p-value", rejected <= pvalues)],
    note="This is the classical argument for a permutation test. If the labels are exchangeable "
    "given the network, the level is at most α, however poor the coordinate.",
    statement="proposition-permutation-level",
    proved=True,
)

# %%
if group:
    compare = [first, second] if first else None
    comparison = report.analyze(*files, group=group, compare=compare, **settings)
    display(comparison.section("answer"), comparison.section("evidence"))

# %% language="myst"
# The assumption of {prf:ref}`proposition-permutation-level` deserves a thought. If the groups were
# *defined* from the edges, say by community detection, then they differ by construction and the
# p-value means nothing.

# %% [markdown]
# ## Does a response change along the curve?

# %% language="myst"
# As in {doc}`unknown-curve`, we fit the line $y = a + b z$ at the nodes that have a response, and
# test $b = 0$. The nodes without one still help, as their edges shape the coordinate. In place of
# that chapter's F test we use one that allows the noise to be larger in some places than in others.

# %% [markdown]
# On a network, two things can imitate a trend. The response may only follow each node's degree, or
# it may spread along the edges, as an infection does, so that neighbours are alike for no reason of
# position. The report checks both, and its headline is qualified if either could be the cause.

# %%
if response:
    display(analysis.section("answer"), analysis.section("evidence"))

# %% language="myst"
# A straight line makes a simple test, but often a poor predictor. The prediction at each node
# blends a smooth fit on the coordinate with fits on the rest of the network. Each predictor is
# scored on responses that it was not fitted to, by $R^2$: the share of the plain mean's squared
# error that it removes. Where the curve alone does as well as the blend, one number holds what the
# network says about the response. Each prediction also has a
# {term}`conformal interval <Conformal interval>`.

# %%
analysis.section("prediction")

# %% [markdown]
# ## Why correct for degree?

# %% language="myst"
# The sources embed the adjacency matrix, and run Isomap on the points ({doc}`learning-a-curve`).
# That embedding moves a node outwards in proportion to its activity, so uneven activities smear the
# curve into a fan. To see how much it matters, we give the nodes of a Hardy–Weinberg network
# log-normal activities, capped so that no probability passes 1, and learn the coordinate both ways.
# {numref}`figure-uneven-degrees` shows each one's gap $1 - \rho^2$ from the true position.


# %%
def coordinate_errors(rng, sigma, n_nodes=400):
    t = rng.random(n_nodes)
    activity = np.minimum(0.5 * rng.lognormal(0, sigma, n_nodes), 1)
    A = graphs.sample_rdpg(activity[:, None] * curves.hardy_weinberg(t), rng=rng)
    errors = {}
    for method in "likelihood", "isomap":
        curve = inference.learn_curve(A, method=method)
        rho = np.corrcoef(t[curve.placed], curve.coordinate[curve.placed])[0, 1]
        errors[method] = 1 - rho**2
    return errors


sigmas = sorted(unevenness)
errors = simulation.sweep(coordinate_errors, {"sigma": sigmas}, replicates=trials, **runs)

# %% tags=["hide-input"]
fig, ax = style.figure()
style.band(ax, sigmas, errors.mean("isomap"), marker="s", label="Isomap", **style.ROLES["isomap"])
dashed = style.ROLES["learnt"] | {"linestyle": "--"}
style.band(ax, sigmas, errors.mean("likelihood"), marker="o", label="likelihood", **dashed)
ax.set(xlabel="unevenness $\\sigma$ of the log activities", ylabel="error $1 - \\rho^2$")
ax.set(xticks=sigmas, ylim=(0, None))
ax.legend(handlelength=3.5)
show(
    fig,
    caption=f"The error of each method's coordinate, over {trials} networks of 400 nodes at each "
    "unevenness. The bands are two standard errors.",
    alt="Error against the unevenness of the degrees: a solid line with squares for Isomap, and a "
    "dashed line with circles for the likelihood method.",
    label="figure-uneven-degrees",
)
for method, name in ("likelihood", "the default method"), ("isomap", "Isomap"):
    meaning = f"Error of {name}, most uneven degrees"
    chapter.result(f"{method}_error", errors[-1].mean(method), meaning)

# %% magic_args="as-published" language="myst"
# With equal activities the two methods are close. As the activities spread, Isomap's error grows to
# {glue:text}`isomap_error:.2f`, while the likelihood's ends at {glue:text}`likelihood_error:.2f`.


# %% tags=["hide-input"]
def gain_checks(run):
    gain = simulation.mean(run["isomap"] - run["likelihood"])
    return [evidence.exceeds("Isomap's error less the likelihood's, when most uneven", gain)]


def more_networks(factor):
    most_uneven = [{"sigma": sigmas[-1]}]
    return simulation.sweep(coordinate_errors, most_uneven, replicates=factor * trials, **runs)[0]


chapter.finding(
    "Correcting for degree recovers a curve that uneven degrees blur",
    chapter.settle(gain_checks(errors[-1]), lambda factor: gain_checks(more_networks(factor))),
    note="Both methods are run on the same simulated networks.",
)

# %% language="myst"
# {doc}`/manual/evidence` makes the comparison on real networks.

# %% [markdown]
# ## How many nodes must be labelled?

# %% language="myst"
# Labels are often the dear part of a study. To plan one, guess the curve and where the groups lie
# on it, simulate the whole analysis many times, and count the rejections. Here the network has
# {glue:text}`planned_nodes` nodes on the Hardy–Weinberg curve, whose parameter runs from 0 to 1.
# The groups are centred at {glue:text}`first_centre` and {glue:text}`second_centre`, and a node
# lies within {glue:text}`planned_spread` of its group's centre. The coordinate does not depend on
# the labels, so one network serves for every number of them in {numref}`figure-planned-power`.


# %%
def planned_study(rng, n_nodes, centres):
    most = max(planned_sizes)
    t = rng.random(n_nodes)
    for start, centre in zip((0, most), centres, strict=True):
        low, high = np.clip([centre - planned_spread, centre + planned_spread], 0, 1)
        t[start : start + most] = rng.uniform(low, high, most)
    curve = inference.learn_curve(graphs.sample_rdpg(curves.hardy_weinberg(t), rng=rng))
    tests = [
        inference.compare_groups(curve, range(s), range(most, most + s), rng=rng)
        for s in sorted(planned_sizes)  # labelled nodes in each group
    ]
    return {"rejects": [test.pvalue <= 0.05 for test in tests]}


plan = {"n_nodes": planned_nodes, "centres": planned_positions}
power = simulation.sweep(planned_study, [plan], replicates=replicates, **runs)[0].proportion(
    "rejects"
)

# %% tags=["hide-input"]
sizes = sorted(planned_sizes)
fig, ax = style.figure()
style.band(ax, sizes, power, marker="o", **style.ROLES["learnt"])
ax.axhline(0.8, **style.ROLES["reference"])
ax.set(xlabel="labelled nodes in each group", ylabel="power at level 0.05", ylim=(0, 1.03))
ax.set_xticks(sizes)
show(
    fig,
    caption=f"The chance of finding the planned difference, from {replicates} networks. The band "
    "is two standard errors, and the dotted line is the customary aim of 0.8.",
    alt="A curve of power against group size, with a dotted line at 0.8.",
    label="figure-planned-power",
)
table(
    ["Labelled nodes in each group", "Power"], [[s, power[k]] for k, s in enumerate(sizes)], ".2f"
)
chapter.result("least_power", power[0], "Planned power with the fewest labels")
chapter.result("most_power", power[-1], "Planned power with the most labels")
glue(planned_nodes=planned_nodes, planned_spread=planned_spread)
glue(first_centre=planned_positions[0], second_centre=planned_positions[1])

# %% language="myst"
# Each replicate learns its own coordinate, so this power includes the cost of learning it. It is
# only as good as the guess, so try a less hopeful one too.
# {func}`~mathcore.simulation.comparison_power` runs such a study in one call.

# %% [markdown]
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: your-network-1
# The example's table has a column `true_position`, which real data would lack. Hide it at half of
# the nodes, and predict it there. How often do the 90% intervals hold the truth?
# ```
#
# ```{solution-start} your-network-1
# :class: dropdown
# ```
#
# The promise is an average over labellings, so we average over many. The coordinate does not depend
# on the labels, and is learnt once.

# %%
edge_file, node_file = datasets.example_files()
joined = datasets.join_nodes(datasets.read_network(edge_file), datasets.read_nodes(node_file))
curve, truth = inference.learn_curve(joined.network), joined.response("true_position")


def coverage(rng):
    hidden = rng.random(len(truth)) < 0.5
    low, high = inference.regress(curve, np.where(hidden, np.nan, truth), rng=rng).interval(0.9)
    return {"share": np.mean(((low <= truth) & (truth <= high))[hidden])}


labellings = simulation.replicate(coverage, max(replicates // 4, 2), **runs)
row = [labellings.mean("share"), labellings["share"].min()]
table(["Mean coverage", "In the worst labelling"], [row], spec=".3f")

# %% language="myst"
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: your-network-2
# In the planned study, does a network twice as large buy as much power as twice the labels? And
# what is the power when the groups have the same centre?
# ```
#
# ```{solution-start} your-network-2
# :class: dropdown
# ```
#
# A larger network only places each node more exactly. Once that error is small beside the spread
# within a group, more labels are what helps. With equal centres, the power is at most the level,
# 0.05, though its estimate has Monte Carlo error.

# %%
designs = [plan | {"n_nodes": 2 * planned_nodes}, plan | {"centres": [0.5, 0.5]}]
others = simulation.sweep(planned_study, designs, replicates=replicates, **runs).proportion(
    "rejects"
)
rows = [[s, power[k], others[0, k], others[1, k]] for k, s in enumerate(sizes)]
table(["Labels in each group", "As planned", "Twice the nodes", "Equal centres"], rows, ".2f")

# %% language="myst"
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`karrer2011` show why a model of a real network must give each node its own activity.
# - {cite:t}`janssen1997` proves that a studentised permutation test survives unequal spreads, and
#   {cite:t}`diciccio2017` do the same for a slope.
# - {cite:t}`barber2021` give the prediction intervals and their guarantee.
