# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     quick:
#       replicates: 4
#       sizes:
#       - 300
#       - 600
# ---

# %% [markdown]
# # Paths through noisy points

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% [markdown]
# How far out are shortest paths, when every point has been moved by noise? The dissertation's
# answer lacks a term, and is otherwise too cautious. We prove the sharp rate, first for a
# neighbourhood of fixed radius, and then for the nearest neighbours that most of our experiments
# use.

# %% language="myst"
# **This chapter assumes** {doc}`learning-a-curve`, and the notation of {doc}`path-bounds`.

# %% tags=["parameters"]
sizes = [300, 600, 1200]  # nodes in the growing graphs
points = 600  # points in the experiments without a graph
radii = [0.4, 0.2, 0.1]  # neighbourhood radii in those experiments
replicates = 15  # graphs or point sets at each setting
seed = 0  # seeds every simulation
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
import numpy as np
from scipy.spatial import KDTree

from mathcore import graphs, manifold, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.checks import isomap_limit
from mathcore.companion.checks.path_bounds import try_bounds
from mathcore.companion.claims import Fault
from mathcore.companion.figures.power import size_axis
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import each, real, whole
from mathcore.curves import hardy_weinberg as curve
from mathcore.simulation.learning_a_curve import path_errors

chapter = Chapter(
    "noisy-paths",
    globals(),
    sizes=each(whole(300, 5000), shortest=2, distinct=True),
    points=whole(400, 5000),
    radii=each(real(0.1, 0.9), shortest=2, distinct=True),
    replicates=whole(4),
)
sizes, radii = np.sort(sizes), np.sort(radii)[::-1]
rng = np.random.default_rng(seed)
runs = {"rng": rng, "workers": chapter.workers}

# %% [markdown]
# ## What the sources state
#
# Take a graph of $n$ nodes and sparsity $\rho$. With high probability no embedded node is farther
# than $h = O(\log^2 n / \sqrt{n\rho})$ from its latent position. The dissertation shrinks the
# radius more slowly than that, as $\lambda = \log^2 n / (n^a \sqrt\rho)$, for any $a$ in
# $(0, \tfrac12)$. Write $d_M$ for distance along the curve, $d_G$ for shortest paths among the true
# positions, and $d_{\hat G}$ for those among the noisy ones.

# %% language="myst"
# ```{prf:lemma} Dissertation, Lemma 12, Corollary 2 and Lemma 13
# :nonumber:
# Over all pairs of nodes, each of these is $O(h / \lambda)$:
#
# - $|d_{\hat G} - d_G|$, the effect of noise on the paths (Lemma 12);
# - $|d_{\hat G} - d_M|$, the paths' error (Corollary 2);
# - $\big| |z_i - z_j| - d_{\hat G} \big|$, the error of classical scaling (Lemma 13).
# ```
#
# The idea is that a path has about $1 / \lambda$ edges, and noise changes each by at most $2h$. The
# regression paper ends the same chain with another kind of scaling {cite:p}`borg2005`, which
# minimises the *raw stress*
#
# $$ \sum_{i<j} \big(|z_i - z_j| - d_{\hat G}(i, j)\big)^2 . $$
#
# ```{prf:theorem} Regression paper, Theorem 5
# :nonumber:
# On a curve of unit speed there are sizes $n \to \infty$ and radii $\lambda \to 0$ for which the
# raw-stress coordinates of any fixed set of nodes satisfy $|z_i - z_j| \to |t_i - t_j|$.
# ```
#
# `path_errors` measures all four errors, each by its worst pair of points. It takes arc length for
# $t$, and twenty nodes for the fixed set. We run it on growing graphs, with the radii of
# {doc}`learning-a-curve`.


# %%
def one_graph(rng, n_nodes, radius):
    t = rng.random(n_nodes)
    embedding = graphs.sample_embedding(curve(t), 3, rng=rng)
    return path_errors(curve, t, graphs.align(embedding, curve(t)), radius)


shrinking = 0.15 * np.log(sizes) ** 2 / sizes**0.45
settings = [{"n_nodes": n, "radius": r} for n, r in zip(sizes, shrinking, strict=True)]
grown = simulation.sweep(one_graph, settings, replicates=replicates, **runs)
rate = grown.mean("noise").value / shrinking

# %% tags=["hide-input"]
# The first two all but coincide, so the first is drawn wide and pale.
links = {
    "noisy_to_exact": {"label": "Lemma 12", "color": "0.8", "linewidth": 7},
    "noisy_to_arc": {"label": "Corollary 2", "color": style.BLACK, "marker": "o"},
    "scaled_to_noisy": {"label": "Lemma 13", "color": style.GREEN, "marker": "s"},
}
stress_line = {"label": "Theorem 5", "color": style.GREEN, "marker": "^", "linestyle": "--"}
fig, ax = style.figure(height=4.2)
ax.plot(sizes, rate, label="h / λ", **style.ROLES["reference"])
for name, line in (links | {"stress_to_arc": stress_line}).items():
    style.band(ax, sizes, grown.mean(name), **line)
ax.set(xlabel="nodes n", ylabel="largest error over pairs", ylim=(0, None))
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    caption="On embedded graphs every error falls with size, and stays under h / λ, where h is the "
    "measured largest error of the embedding. The first two errors all but coincide.",
    label="figure-path-errors",
    alt="Four falling curves, two of them on top of each other, beneath a dotted falling curve.",
)
chapter.result(
    "path_error", grown.mean("noisy_to_arc")[-1], "Largest error of a path, in the largest graphs"
)

# %% [markdown]
# ## The missing term

# %% language="myst"
# Graphs like those of {numref}`figure-path-errors` are too small to test a rate, so we read the
# proofs. Corollary 2 is proved by adding Lemma 12's error to Corollary 1's, and then keeping only
# the first. The bias of order $\lambda^2$ has gone missing. It is harmless only when $\lambda^3$ is
# at most of the order of $h$, which in a dense graph means $a > \tfrac16$.

# %% [markdown]
# Lemma 13 inherits the gap, and cannot escape it by another proof. Three points of the curve, half
# a radius apart, are all joined, and form a true triangle. Its two short sides exceed the long one
# by an amount of order $\lambda^3$, however many points there are, and no line can hold such a
# triangle. So that lemma needs $a > \tfrac18$ at least.

# %% language="myst"
# No graph that fits in a computer shows these rates, so we set the noise by hand. Logarithms aside,
# the dissertation's choices amount to $h = \lambda^{1/(2a)}$. We move every point by exactly that
# much, in a random direction, for $a = \tfrac14$ and for $a = \tfrac1{12}$
# ({numref}`figure-missing-term`).


# %%
def one_sample(rng, radius, noise):
    t, directions = rng.random(points), rng.normal(size=(points, 3))
    noisy = curve(t) + noise * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return path_errors(curve, t, noisy, radius)


def study(power):
    settings = [{"radius": radius, "noise": radius**power} for radius in radii]
    return simulation.sweep(one_sample, settings, replicates=replicates, **runs)


loud, faint = study(2), study(6)
loud_rate, faint_rate = radii**2 / radii, radii**6 / radii

# %% tags=["hide-input"]
fig, (left, right) = style.figure(1, 2, height=3.6, sharey=True)
for name, line in links.items():
    style.band(left, radii, loud.mean(name).scaled(1 / loud_rate), **line)
    if name != "noisy_to_exact":
        style.band(right, radii, faint.mean(name).scaled(1 / faint_rate), **line)
for ax, title in ((left, "a = 1/4"), (right, "a = 1/12")):
    ax.axhline(1, **style.ROLES["reference"])
    ax.set(yscale="log", xlabel="radius λ, shrinking", title=title)
    ax.invert_xaxis()
left.set_ylabel("largest error ÷ (h / λ)")
fig.legend(*left.get_legend_handles_labels(), loc="outside upper center", ncols=3)
show(
    fig,
    caption="If an error is of order h / λ, its curve stays bounded as the radius shrinks. On the "
    "right, those of Corollary 2 and Lemma 13 do not.",
    label="figure-missing-term",
    alt="Left: three low curves that fall. Right: two curves that climb steeply.",
)

# %% [markdown]
# ## The true rate

# %% [markdown]
# Putting the bias back gives $h / \lambda + \lambda^2$. But $h / \lambda$ is itself too large, for
# two reasons. Noise *along* the curve lengthens one edge and shortens the next by the same amount,
# so only the two ends of a path feel it. Noise *across* the curve tilts an edge, and by Pythagoras
# a tilt of $h$ lengthens an edge of $\lambda$ by only about $h^2 / \lambda$. Over $1 / \lambda$
# edges that makes $h^2 / \lambda^2$.
#
# From here on, a $\delta$-dense sample on a curve of length $\Lambda$ has each of its points moved
# by at most $h$, in any way at all, and

# %% language="myst"
# $$ 16 \max(h, \delta) \le \lambda \le r_0, \qquad \lambda + 2h < s_0 . $$ (path-conditions)
#
# The dissertation's choices meet these conditions for all large $n$, provided that $\lambda \to 0$.
#
# ```{prf:theorem} The rate for noisy shortest paths
# :label: theorem-noisy-paths
# Under {eq}`path-conditions`, for two points whose distance along the curve is $d_M$,
#
# $$ d_{\hat G} - d_M \le 2h + d_M \Big[\frac{h}{r_0}
#    + \frac32 \Big(\frac{\lambda}{2 r_0} + \frac{8h}{\lambda}\Big)^2\Big], $$
#
# $$ d_M - d_{\hat G} \le 2h + \frac65\,(2 d_M + \lambda)
#    \Big[\frac{h}{r_0} + \frac{\lambda^2}{4 r_0^2}\Big]. $$
#
# So the error is $O(\lambda^2 + h^2 / \lambda^2)$, and for the worst curve and noise neither term
# can be improved. This bound is least, and of the order of $h$ itself, when $\lambda$ is of order
# $\sqrt h$.
# ```
#
# ```{admonition} Proof
# :class: dropdown
#
# Let point $i$ lie at arc length $S_i$, where the unit tangent is $T_i$, and let $e_i$ be its
# noise. Give it the label $\tilde S_i = S_i + e_i^\top T_i$, which is within $h$ of $S_i$. The
# tangent turns at a rate of at most $1 / r_0$, and that is all that we use of the curve's shape.
#
# **One edge.** Take points $i$ and $j$ with $\ell = S_j - S_i \ge 0$. Split the vector between
# their noisy positions into a part $A$ along $T_i$ and a part of length $B$ across it. At arc $u$
# beyond $i$, the tangent's part along $T_i$ is at least $1 - u^2 / 2r_0^2$, and its part across is
# at most $u / r_0$. Integrate these, and use $|e_j^\top (T_i - T_j)| \le h \ell / r_0$:
#
# $$ -\frac{\ell^3}{6 r_0^2} - \frac{h\ell}{r_0} \le A - (\tilde S_j - \tilde S_i)
#    \le \frac{h\ell}{r_0}, \qquad B \le \frac{\ell^2}{2 r_0} + 2h. $$
#
# **Paths are not much too long.** If $d_M \le 7\lambda/8$, the two points are joined, by an edge of
# at most $d_M + 2h$. Otherwise cut the arc into equal pieces of between $3\lambda/8$ and
# $3\lambda/4$, and move each cut to a sample point within $\delta$. Each piece now has
# $\lambda/4 \le \ell \le 7\lambda/8$, so it is an edge of the noisy graph. Also
# $A \ge \ell - \ell/6 - 2h \ge \ell/3$. The edge's length is at most $A + B^2 / 2A$, and so at most
#
# $$ \tilde S_j - \tilde S_i + \ell \Big[\frac{h}{r_0}
#    + \frac32 \Big(\frac{\ell}{2 r_0} + \frac{2h}{\ell}\Big)^2\Big]. $$
#
# Add up the pieces. The labels telescope, to at most $d_M + 2h$, and the $\ell$ add up to $d_M$.
#
# **Paths have few edges.** Among the shortest paths, take one with the fewest edges. Any two
# consecutive edges add up to more than $\lambda$, or else one edge would do for both. So a path of
# length $d$ has at most $2d/\lambda + 1$ edges.
#
# **Paths are not much too short.** An edge's true chord is at most $\lambda + 2h < s_0$, so its arc
# is at most $\pi r_0$. The chord is then at least $2 r_0 \sin(\ell / 2r_0)$, as in Lemma 10, and
# with $\lambda + 2h \le 9 r_0 / 8$ this gives $\ell \le 6\lambda/5$. The edge's length is at least
# $|A|$, and so at least
#
# $$ |\tilde S_j - \tilde S_i|
#    - \frac{6\lambda}{5} \Big[\frac{h}{r_0} + \frac{\lambda^2}{4 r_0^2}\Big]. $$
#
# If $d_{\hat G} \ge d_M$ there is nothing to prove. Otherwise the path has at most
# $2 d_M / \lambda + 1$ edges, and its steps $|\tilde S_j - \tilde S_i|$ add up to at least
# $d_M - 2h$.
#
# **The rate.** The terms in $h$ alone are absorbed, since $2h \le \lambda^2 + h^2/\lambda^2$.
#
# **Both terms occur.** On an arc of a circle, without noise, each hop of about $\lambda$ loses a
# share of about $\lambda^2 / 24 r_0^2$. For the other term take a straight line, and move the point
# at $S$ sideways by $h \sin(\pi S / 2\lambda)$. A path must stop within $\lambda/2$ of every crest
# and trough, where the wave is at least $h / \sqrt2$ from the line. So it moves sideways by at
# least $\sqrt2\, h$ for each $2\lambda$ that it advances, which lengthens it by a share of about
# $h^2 / 4\lambda^2$ or more.
# ```

# %% [markdown]
# These bounds hold for every pattern of noise, so one pattern could refute them. We try four, on
# even grids: none, the proof's wave across the curve, the same wave along it, and random
# directions. `try_bounds` gives the share of each bound that the worst pair of points uses up.

# %%
across_curve = np.ones(3) / np.sqrt(3)


def worst_case(noise, radius):
    t = np.linspace(0, 1, int(24 / radius))  # fine enough for δ ≤ λ / 16
    wave = np.sin(np.pi * curve.arc_length(0, t) / (2 * radius))[:, None]
    tangents, random = curve.derivative()(t), rng.normal(size=(len(t), 3))
    unit = [v / np.linalg.norm(v, axis=1, keepdims=True) for v in (tangents, random)]
    patterns = [0, wave * across_curve, wave * unit[0], unit[1]]
    tried = [try_bounds(curve, t, curve(t) + noise * pattern, radius) for pattern in patterns]
    return {name: np.fmax.reduce([each[name] for each in tried]) for name in tried[0]}


worst = {h: [worst_case(h, k * np.sqrt(h)) for k in (0.75, 1.5, 3, 6)] for h in (0.002, 0.0005)}

# %% language="myst"
# To see that both terms occur we need a wider range of radii, and so fainter noise and finer grids.
# We measure the one path from end to end, without noise and with the wave across the curve
# ({numref}`figure-sharp-rate`).


# %%
def end_to_end(noise, radius):
    t = np.linspace(0, 1, int(24 / radius))
    wave = np.sin(np.pi * curve.arc_length(0, t) / (2 * radius))[:, None]
    clouds = curve(t), curve(t) + noise * wave * across_curve
    ends = [0, len(t) - 1]
    paths = [manifold.geodesic_distances(x, radius=radius, among=ends)[0, 1] for x in clouds]
    return np.abs(paths - curve.arc_length()).max()


multiples = 2.0 ** np.arange(-2, 5)
over_noise = {
    h: np.array([end_to_end(h, k * np.sqrt(h)) / h for k in multiples]) for h in (1e-4, 1e-5)
}

# %% tags=["hide-input"]
fig, ax = style.figure()
for (h, errors), line in zip(over_noise.items(), ["o-", "x--"], strict=True):
    ax.plot(
        multiples,
        errors,
        line,
        color=style.GREEN,
        mfc="white",
        ms=10,
        label=f"h = {h:.5f}".rstrip("0"),
    )
ax.plot(
    multiples, multiples**2 + multiples**-2, label="(λ² + h²/λ²) / h", **style.ROLES["reference"]
)
ax.set(yscale="log", ylabel="error ÷ h")
size_axis(ax, multiples, "radius λ ÷ √h")
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    caption="The error of the path from end to end, under the worse of two patterns of noise. On "
    "the left it zigzags, and on the right it cuts corners. Two levels of noise give one curve on "
    "these axes, so against this noise the best radius is proportional to √h.",
    label="figure-sharp-rate",
    alt="Two equal V-shaped curves, under a dotted one of the same shape.",
)
least = min(case["error"] / h for h, cases in worst.items() for case in cases)
chapter.result("least_error", least, "Worst error of any path at the best radius, over h")


# %% tags=["hide-input"]
def bound_holds(label, name):
    share = np.nanmax([case[name] for cases in worst.values() for case in cases])
    return evidence.at_most(f"Share used of the bound on {label}", share, 1)


path_bounds = [bound_holds("long paths", "too_long"), bound_holds("short paths", "too_short")]
louder, quieter = over_noise.values()
exponents = np.diff(np.log2(quieter))
sharp = [
    evidence.close("Exponent of λ in the error, at small radii", -2, exponents[0], tolerance=0.1),
    evidence.close("The same at large radii", 2, exponents[-1], tolerance=0.1),
    evidence.close(
        "Exponent of $h$ in the error at the best radius",
        1,
        1 + np.log10(louder.min() / quieter.min()),
        tolerance=0.1,
    ),
]
chapter.finding(
    "Noisy shortest paths are out by at most the order of λ² + h²/λ², and that is sharp",
    [*path_bounds, *evidence.revised("sharpness", sharp)],
    note=r"With noise of size $h$ and a radius $\lambda$, shortest paths are within "
    r"$O(\lambda^2 + h^2/\lambda^2)$ of arc length, and both terms occur. Against the worst noise "
    r"the best radius is of order $\sqrt h$, and the paths are then as accurate as the points.",
    statement="theorem-noisy-paths",
    proved=True,
)

# %% [markdown]
# The wave is built to do harm. When each point has noise of its own, a path can pick its stops
# among many, and need hardly zigzag. So $\sqrt h$ is the best radius only against the worst noise.
# Here are the two kinds side by side, with $h = 0.0001$.

# %%
h, t = 0.0001, np.linspace(0, 1, 15_000)
stops = np.linspace(0, len(t) - 1, 8).astype(int)
arcs = np.abs(np.subtract.outer(*2 * [curve.arc_length(0, t[stops])]))
directions = rng.normal(size=(len(t), 3))
directions /= np.linalg.norm(directions, axis=1, keepdims=True)
rows = []
for radius in 16 * h * 2.0 ** np.arange(5):
    wave = np.sin(np.pi * curve.arc_length(0, t) / (2 * radius))[:, None] * across_curve
    clouds = curve(t) + h * wave, curve(t) + h * directions
    paths = [manifold.geodesic_distances(x, radius=radius, among=stops) for x in clouds]
    rows.append([radius / h, radius / h**0.5, *(np.abs(d - arcs).max() / h for d in paths)])
table(["λ ÷ h", "λ ÷ √h", "Error ÷ h, wave", "Error ÷ h, independent"], rows, ".1f")

# %% [markdown]
# With independent noise the error stays within several times $h$, from $16h$ to beyond $2\sqrt h$.
# That is computed, and not proved.
#
# ## The sources' statements, mended
#
# The dissertation's proof of Lemma 12 carries a path from each graph to the other. For one
# direction it has arranged, in Section 4.3.1, that "if $X_p$ and $X_q$ are neighbors in $G$", then
# their estimates "are neighbors in $\hat G$". But the noisy graph also *gains* edges, and a path
# that uses one cannot be carried back. Such an edge can be replaced by two at little cost. For
# Lemma 13 the dissertation cites a perturbation bound, which we make explicit.

# %% language="myst"
# ```{prf:lemma} Lemmas 12 and 13 and raw stress, with constants
# :label: lemma-scaling
# 1. Assume {eq}`path-conditions`, and let $d$ be the smaller of $d_G$ and $d_{\hat G}$. Then they
#    differ by at most $(10h + 2\delta)(2d/\lambda + 1)$.
# 2. Let the points' arc lengths $S_i$ have mean $\bar S$ and variance $V$. If every path is within
#    $\eta$ of its arc, and $\eta \le V / 10\Lambda$, then classical scaling puts each $z_i$ within
#    $20 \Lambda^2 \eta / V$ of $S_i - \bar S$, for one choice of the sign of $z$.
# 3. If $z$ minimises raw stress, then over the pairs of points, the root mean square error of
#    $|z_i - z_j|$ is at most twice that of the paths.
# ```
#
# The dissertation's $\delta$ is of the order of its $h$, so the first part is Lemma 12 as printed.
# The second gives Lemma 13 the rate of {prf:ref}`theorem-noisy-paths`. The third gives the same
# rate to the regression paper's Theorem 5, since a fixed set has a fixed number of pairs.
#
# ```{admonition} Proof
# :class: dropdown
#
# **Chords.** On arcs of at most $1.4\, r_0$, a chord grows at least two thirds as fast as its arc.
# For if the arc is $\ell$, the chord's length has the derivative $c^\top T / \|c\|$, where $c$ is
# the chord and $T$ the tangent at its moving end. The tangent at arc $u$ before that end is within
# an angle $u / r_0$ of $T$. So $c^\top T \ge r_0 \sin(\ell / r_0)$, while $\|c\| \le \ell$, and the
# derivative is at least $\sin(1.4) / 1.4 > \tfrac23$.
#
# **Part 1.** Take an edge $xy$ of a shortest path in either graph. If its true chord is at most
# $\lambda - 2h$, it is an edge of both, and its two lengths differ by at most $2h$. Otherwise the
# chord is within $2h$ of $\lambda$. Go back from $y$ along the arc, by between $6h$ and
# $6h + 2\delta$, to a sample point $w$. The chord $xw$ is then at most $\lambda - 2h$, and the
# chord $wy$ is at most $6h + 2\delta$. Both are therefore edges of both graphs. The detour costs at
# most $6h + 2\delta$, and changing graphs at most $4h$ more. There are at most $2d/\lambda + 1$
# edges to treat.
#
# The noisy graph could be given the radius $\lambda + 2h$, so that it loses no edge. Its true
# chords are then at most $\lambda + 4h$. If that is below $s_0$, go back by $9h$ in place of $6h$,
# and the bound holds with $13h$ in place of $10h$.
#
# **Part 2.** Put $c_i = S_i - \bar S$. Classical scaling takes the top eigenvalue $\mu$ of the
# doubly centred matrix of $-d_{\hat G}^2 / 2$, and an eigenvector $z$ with $\|z\|^2 = \mu$. For
# exact arcs that matrix is $cc^\top$. Ours is $cc^\top + E$, and no entry of $E$ exceeds
# $\varepsilon = 5\Lambda\eta \le V/2$ in size, because half a squared path is out by at most
# $\eta(\Lambda + \eta/2)$ and centring at most quadruples that. So $\|E\| \le n\varepsilon$, and by
# Weyl's inequality $|\mu/n - V| \le \varepsilon$.
#
# Row $i$ of the eigenvector equation reads $z_i = \kappa c_i + (Ez)_i / \mu$, where
# $\kappa = c^\top z / \mu$, and we choose the sign that makes $\kappa \ge 0$. By the Cauchy–Schwarz
# inequality the last term is at most $\varepsilon \sqrt{n/\mu} \le \varepsilon \sqrt{2/V}$. Taking
# root mean squares over $i$ shows that $\kappa \sqrt V$ is that near to $\sqrt{\mu/n}$, which in
# turn is within $\varepsilon / \sqrt V$ of $\sqrt V$. Hence
# $|\kappa - 1| \le (1 + \sqrt2)\,\varepsilon / V$. As $|c_i| \le \Lambda$ and
# $\sqrt V \le \Lambda / 2$, we get $|z_i - c_i| \le 4 \Lambda \varepsilon / V$.
#
# **Part 3.** The arc lengths are themselves a candidate for $z$. So the gaps $|z_i - z_j|$ are no
# farther from the paths, in root mean square, than the arcs are. The triangle inequality does the
# rest.
# ```

# %% [markdown]
# A trend over a few radii can contradict a rate, but cannot establish one. So the mended statements
# rest on the proofs, and on checks of their constants. Part 2 has far too large a constant for such
# a check to fail, so we check its *order*: without noise, the error of classical scaling must fall
# at least as fast as $\lambda^2$.

# %%
t, small_radii = np.linspace(0, 1, 600), np.array([0.2, 0.05])
scaling_errors = [path_errors(curve, t, curve(t), r)["scaled_to_noisy"] for r in small_radii]
scaling_order = np.polyfit(np.log(small_radii), np.log(scaling_errors), 1)[0]


# %% tags=["hide-input"]
def trend(label, study, name, unit):
    slope = simulation.log_log_slope(1 / radii, study.mean(name).scaled(1 / unit))
    return evidence.at_most(f"{label}: exponent of 1/λ in error ÷ (h/λ)", slope, 0, matters=0.1)


moved, stress = bound_holds("the effect of noise", "moved"), bound_holds("raw stress", "stress")
scaled = evidence.revised(
    "scaling",
    [evidence.at_least("Without noise: exponent of λ in the scaling's error", scaling_order, 1.9)],
)
chapter.finding(
    "Classical scaling and raw stress keep the accuracy of the paths",
    [moved, bound_holds("classical scaling", "scaling"), *scaled, stress],
    note="Both ways of turning paths into a coordinate multiply the paths' error by at most a "
    "constant, which we give.",
    statement="lemma-scaling",
    proved=True,
)

# %% tags=["hide-input"]
gained = grown.mean("edges_gained")[-1]
chapter.claim(
    "dissertation/lemma-12",
    evidence.revised(
        "gained",
        [evidence.at_most("Share of noisy edges that are not true ones", gained, 0, matters=0.01)],
    ),
    fault=Fault(
        "slip",
        "The proof of Lemma 12 (Section 4.6) carries shortest paths both ways between Isomap's "
        "graphs on the true and on the embedded positions.",
        "Section 4.3.1 requires true neighbours to stay neighbours. But the noisy graph also gains "
        "edges, so its paths need not be paths of the true graph.",
        "In a dense sample, each such edge can be replaced by two at a cost of the order of the "
        "noise. The lemma is true as stated.",
    ),
    repair=evidence.revised("trends", [moved]),
    aside=[trend("a = 1/4", loud, "noisy_to_exact", loud_rate)],
)

# %% tags=["hide-input"]
chapter.claim(
    "dissertation/corollary-2",
    [trend("a = 1/12", faint, "noisy_to_arc", faint_rate)],
    fault=Fault(
        "corrected",
        r"Corollary 2 (Section 4.6) bounds the error of Isomap's shortest paths by the order of "
        r"$h/\lambda$. Here $h$ is the embedding's error and $\lambda$ is the neighbourhood "
        r"radius, which in a dense graph of $n$ nodes is $\log^2 n / n^a$, for any $0 < a < 1/2$.",
        r"Chords cut corners, which shortens paths by the order of $\lambda^2$ even without noise. "
        r"This outweighs $h/\lambda$ whenever $a \le 1/6$. Lemmas 13 and 14 take their bounds from "
        "the corollary.",
        r"The printed bound holds for $a > 1/6$. For every $a$ the error is at most of order "
        r"$\lambda^2 + h^2/\lambda^2$, so it still tends to zero whenever the radius does.",
    ),
    repair=evidence.revised("trends", path_bounds),
    aside=[trend("a = 1/4", loud, "noisy_to_arc", loud_rate)],
)
chapter.claim(
    "dissertation/lemma-13",
    [trend("a = 1/12", faint, "scaled_to_noisy", faint_rate)],
    repair=[*scaled, *path_bounds],
    aside=[trend("a = 1/4", loud, "scaled_to_noisy", loud_rate)],
    see="dissertation/corollary-2",
    note=r"It needs the term $\lambda^2$ that Corollary 2 lacks.",
)


# %% tags=["hide-input"]
def stress_falls(graphs_drawn):
    slope = simulation.log_log_slope(sizes, graphs_drawn.mean("stress_to_arc"))
    return [evidence.falls_below("Graphs: exponent of $n$ in the largest error", slope)]


def more_graphs(factor):
    return simulation.sweep(one_graph, settings, replicates=factor * replicates, **runs)


chapter.claim(
    "regression/theorem-5",
    [
        *evidence.revised("stress", [stress, *path_bounds]),
        *chapter.settle(stress_falls(grown), lambda factor: stress_falls(more_graphs(factor))),
    ],
    note="It follows from {prf:ref}`theorem-noisy-paths` and {prf:ref}`lemma-scaling`. We checked "
    "it on the Hardy–Weinberg curve, parametrised by arc length.",
)

# %% [markdown]
# ## Nearest neighbours
#
# Most of the book's experiments join each point to its $K$ nearest, and have no radius. But the $K$
# nearest of $m$ points fill a share $K/m$ of the curve. So that graph lies between two radius
# graphs, and its paths lie between theirs.

# %% language="myst"
# ```{prf:theorem} Noisy paths among nearest neighbours
# :label: theorem-nearest-neighbours
# On a curve with $r_0, s_0 > 0$, let $m$ points have independent arc lengths, with a density
# between $f_- > 0$ and $f_+ < \infty$. Add any fixed number of further points of the curve, and
# move every point by at most $h$, in any way at all. Join two points if either is among the other's
# $K$ nearest. Put $\lambda = K/m$, and suppose that
#
# $$ \lambda \to 0, \qquad K / \log m \to \infty, \qquad h / \lambda \to 0 . $$
#
# Then, with probability tending to one, the graph has every edge shorter than $\lambda / 5 f_+$,
# and none longer than $3\lambda / f_-$. All its shortest paths are within
# $O(\lambda^2 + h^2 / \lambda^2)$ of their arcs.
# ```
#
# ```{admonition} Proof
# :class: dropdown
#
# Call the two radii $\lambda_-$ and $\lambda_+$. For large $m$ both meet the conditions
# {eq}`path-conditions` on $h$, $r_0$ and $s_0$. The three events below concern only the true arc
# lengths, so the noise may depend on those in any way.
#
# **No short edge is missing.** A point within $\lambda_-$ of point $i$, after the noise, is within
# $6\lambda_-/5$ of it along the curve, as in the proof of {prf:ref}`theorem-noisy-paths`. The
# number of random points so near is binomial, with a mean of at most $0.48 K$. By Chernoff's bound
# it exceeds $0.9K$ with probability at most $e^{-cK}$, for some $c > 0$. Otherwise, even with the
# further points, fewer than $K$ are that near, and all are among the $K$ nearest.
#
# **No edge is long.** A point within $7\lambda_+/8$ of point $i$ along the curve is within
# $\lambda_+$ of it after the noise. Even at an end of the curve, the number of these is binomial
# with a mean of at least $2K$. It is below $K$ with probability at most $e^{-K/4}$. Otherwise the
# $K$ nearest all lie within $\lambda_+$.
#
# **The sample is dense.** Cut the curve into equal arcs of between $\lambda_-/32$ and
# $\lambda_-/16$. Each is empty with probability at most $\exp(-K f_- / 160 f_+)$. If none is, then
# $16\delta \le \lambda_-$.
#
# There are $O(m)$ events in all, and $K / \log m \to \infty$, so with probability tending to one
# none fails. Adding edges can only shorten paths. So the upper bound of
# {prf:ref}`theorem-noisy-paths` at $\lambda_-$ applies to our graph, and so does its lower bound at
# $\lambda_+$. Both radii are constant multiples of $\lambda$.
# ```
#
# In a dense graph the theorem needs $K$ to grow faster than $\sqrt n \log^2 n$, and its bound is
# least near $n^{3/4}$. It says nothing for a fixed $K$.
#
# It also serves for the counts of {doc}`learnt-submodels`. There each of $m$ auxiliary populations
# is seen through $N$ draws, and the limit of the learnt statistic was found by letting $N$ grow
# first. The two can grow together.
#
# ```{prf:corollary} The joint limit for counts
# :label: corollary-joint-limit
# Let the populations be uniform in the parameter of the Hardy–Weinberg curve, and let Isomap use
# Euclidean distance. Suppose that $K/m \to 0$, that $K / \log m \to \infty$, and that
#
# $$ \frac{N\,(K/m)^2}{\log m} \to \infty . $$
#
# Then, for tested shares with a single nearest point on the curve, the learnt statistic has the
# limit of {prf:ref}`proposition-learnt-limit`, in probability.
# ```
#
# ```{admonition} Proof
# :class: dropdown
#
# By Hoeffding's inequality, with probability tending to one all $3m$ shares are within
# $\sqrt{\log m / N}$ of their means. So $h/\lambda \to 0$. The curve's speed lies between $\sqrt2$
# and $\sqrt8$, so the density of arc length is bounded above and below. With the null as a further
# point, {prf:ref}`theorem-nearest-neighbours` shows that the cloud's paths tend uniformly to its
# arcs. If the tested shares lie on the curve, they are one more such point.
#
# Otherwise they lie at a fixed distance $H > 0$ from it. They are then among no other point's $K$
# nearest, so the cloud keeps its edges. At least $K$ points of the cloud lie within $o(1)$ of their
# nearest point of the curve, so all their neighbours lie within $H + o(1)$ of them. As that nearest
# point is unique, the neighbours close in on it. So the tested shares offer no short cut, and their
# path to any point tends uniformly to $H$ plus the arc. The rest of the proof of
# {prf:ref}`proposition-learnt-limit` uses only these limits of the distances.
# ```

# %% [markdown]
# Under Hellinger distance the density of arc length vanishes at the ends of the curve, so this
# proof does not cover it.
#
# Three things could refute these results: an edge on the wrong side of the two radii, paths whose
# error falls much more slowly than $\lambda^2$ when $h = \lambda^2$, or counts that meet the
# condition and whose statistic misses its limit. We try each, with $K = m^{2/3}/2$. The counts have
# $N = \lambda^{-4}$, and for contrast $N = \lambda^{-2}$, which breaks the condition. We test the
# shares $(0.7, 0, 0.3)$, against the null 0.3, and `isomap_limit.place` gives the limit.


# %%
def neighbours(m):
    return round(m ** (2 / 3) / 2)


def one_cloud(rng, m):
    K, t = neighbours(m), np.sort(rng.random(m))
    along = curve.arc_length(0, t)
    wavy = curve(t) + (K / m) ** 2 * np.sin(along * m / K)[:, None] * across_curve
    path = manifold.geodesic_distances(wavy, n_neighbors=K, among=[0, m - 1])[0, 1]
    reach = KDTree(wavy).query(wavy, [K + 1])[0] * m / K
    return {"reach": [reach.min(), reach.max()], "error": abs(path - np.ptp(along))}


def one_count(rng, m, power):
    draws = round((m / neighbours(m)) ** power)
    cloud = np.vstack([tested, rng.multinomial(draws, curve(rng.random(m))) / draws])
    z = manifold.Isomap(neighbours(m)).fit_transform(cloud)[:, 0]
    return {"error": abs(abs(z[0] - z[1]) - abs(outcome.coordinate - null.coordinate))}


tested, grid = np.array([[0.7, 0, 0.3], curve(0.3)]), isomap_limit.parameter_grid()
outcome, null = isomap_limit.place(curve(grid), grid, tested)
populations = [100, 400, 1600]
# A path's error varies much from cloud to cloud, and one path is cheap.
clouds = simulation.sweep(one_cloud, {"m": [250, 1000, 4000]}, replicates=8 * replicates, **runs)
many, few = (
    simulation.sweep(one_count, {"m": populations, "power": [k]}, replicates=replicates, **runs)
    for k in (4, 2)
)


# %% tags=["hide-input"]
def shares(sweep):
    return [neighbours(setting["m"]) / setting["m"] for setting in sweep.settings]


table(
    ["K/m", "Error of the path from end to end"],
    zip(shares(clouds), clouds.mean("error"), strict=True),
    ".4f",
)
table(
    ["Populations", "Statistic less its limit: many draws", "Few draws"],
    zip(map(str, populations), many.mean("error"), few.mean("error"), strict=True),
    ".3f",
)

# %% tags=["hide-input"]
reach = clouds[-1]["reach"]
between_radii = [
    evidence.at_least("Least distance to a $K$th neighbour ÷ λ", reach.min(), 2**0.5 / 5),
    evidence.at_most("Greatest distance to a $K$th neighbour ÷ λ", reach.max(), 3 * 8**0.5),
]
wave_order = simulation.log_log_slope(shares(clouds), clouds.mean("error"))
steep = evidence.exceeds(r"With $h = \lambda^2$: exponent of λ in the error", wave_order, 1.5)
chapter.finding(
    "The rate for noisy paths holds for nearest neighbours too",
    [*evidence.revised("largest", between_radii), *evidence.revised("clouds", [steep])],
    note=r"If the density along the curve is bounded above and below, $K$ nearest neighbours among "
    r"$m$ points behave as a radius of order $K/m$ does.",
    statement="theorem-nearest-neighbours",
    proved=True,
)

# %% tags=["hide-input"]
chapter.finding(
    "For counts, the draws and the populations may grow together",
    evidence.revised(
        "statistic",
        [
            evidence.falls_below(
                "The statistic's error, against half the term that the step across adds",
                many.mean("error")[-1],
                abs(outcome.coordinate - outcome.arc) / 2,
            ),
            evidence.falls_below(
                "Exponent of $m$ in that error",
                simulation.log_log_slope(populations, many.mean("error")),
            ),
        ],
    ),
    note=r"Under Euclidean distance the learnt statistic keeps its limit whenever the draws from "
    r"each of $m$ populations grow faster than $(m/K)^2 \log m$.",
    statement="corollary-joint-limit",
    proved=True,
)
glue(disconnected=sum(run.disconnected for run in (grown, faint, loud, clouds, many, few)))

# %% language="myst"
# In this chapter's simulations, {glue:text}`disconnected` replicates had a disconnected graph and
# were left out.

# %% [markdown]
# ## What it means
#
# Noise costs a shortest path much less than the dissertation's bound allows, because it cancels
# along the path and enters only as a square across it. Cutting corners costs more than that bound
# allows. With the two in balance, Isomap's coordinate is as accurate as the points that it was
# given, up to a constant, whether its neighbourhoods are set by a radius or by a number.
#
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: noisy-paths-1
# In a dense graph, which exponent $a$ makes the bound of {prf:ref}`theorem-noisy-paths` fall
# fastest? Ignore logarithms, and compare the dissertation's bound.
# ```
#
# ```{solution-start} noisy-paths-1
# :class: dropdown
# ```

# %%
table(
    ["a", "Exponent of n in our bound", "In the printed bound"],
    [[a, max(-2 * a, 2 * a - 1), a - 0.5] for a in np.arange(1, 6) / 12],
    ".2f",
)

# %% language="myst"
# The two terms balance at $a = \tfrac14$, where the error is of order $n^{-1/2}$. The printed bound
# would have us take $a$ as small as possible, and below $\tfrac16$ it promises too much.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: noisy-paths-2
# Move the points of a straight line *along* it, by as much as $h$. How far out can a path be?
# ```
#
# ```{solution-start} noisy-paths-2
# :class: dropdown
# ```

# %%
line = np.linspace(0, 1, 300)[:, None]
paths = manifold.geodesic_distances(line + rng.uniform(-0.01, 0.01, line.shape), radius=0.05)
print(f"{np.abs(paths - np.abs(line - line.T)).max() / 0.01:.2f} h")

# %% language="myst"
# By at most $2h$, however many edges it has. The edges telescope, and only the two ends count.
#
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`ariascastro2020` bound the perturbation of classical scaling in any dimension.
# - {cite:t}`bernstein2000` treat nearest neighbours too, for points without noise.
