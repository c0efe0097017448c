# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   mathcore:
#     quick:
#       points: 600
#       replicates: 3
# ---

# %% [markdown]
# # What does the learnt test tend to?

# %% tags=["remove-cell"]
# %reload_ext mathcore.companion

# %% [markdown]
# The dissertation's main theorem says that, in a large graph, learning the curve and knowing it
# come to the same thing. We check it, and find that it needs a small repair. It treats a group that
# is spread along the curve. For a group at one point, as in its own examples, it leaves the
# question open. We prove the answer: Isomap's test becomes the test that takes each node to the
# nearest point of the curve.

# %% language="myst"
# **This chapter assumes** the read-outs of {doc}`learnt-power`, and the bounds of
# {doc}`noisy-paths`. As there, MDE is the minimum distance estimate, and MLE the dissertation's
# maximum likelihood estimate.

# %% tags=["parameters"]
alpha = 0.05  # level of the tests
group_size = 5  # s, the nodes in a group
null = 0.3  # the group's parameter under the null
alternatives = [0.33, 0.35]  # fixed alternatives: ours, and that of the dissertation's Example 1
spread = 0.03  # σ, the standard deviation of a spread group's parameters
local = 1.0  # θ, the scaled distance to a local alternative
points = 1000  # points in the clouds that stand in for very large graphs
replicates = 20  # clouds or graphs at each setting
seed = 0  # seeds every simulation
jobs = None  # processes; None uses every core
scheduler = None  # address of a Dask scheduler

# %%
import numpy as np

from mathcore import graphs, manifold, simulation
from mathcore.companion import evidence, style
from mathcore.companion.chapter import Chapter
from mathcore.companion.checks import spread_groups
from mathcore.companion.claims import Fault
from mathcore.companion.figures import power as figures
from mathcore.companion.outputs import glue, show, table
from mathcore.companion.parameters import each, real, whole
from mathcore.curves import hardy_weinberg as curve
from mathcore.inference.sources import AnalyticPower

chapter = Chapter(
    "learnt-limit",
    globals(),
    alpha=real(0.001, 0.5),
    group_size=whole(2, 20),
    null=real(0.05, 0.95),
    alternatives=each(real(0, 1), 1, 4, distinct=True),
    spread=real(0.01, 0.3),
    local=real(0, 5),
    points=whole(600, 5000),
    replicates=whole(2),
)
rng = np.random.default_rng(seed)
run = {"rng": rng, "workers": chapter.workers}
glue(points=points)

# %% [markdown]
# ## The dissertation's theorem
#
# The dissertation's main result lets the auxiliary nodes multiply while the group stays small. So
# that the powers do not simply tend to one, it spreads the group: the members' parameters are drawn
# from $N(\tau^*, \sigma^2)$, with $\sigma$ small. A parameter must lie in $[0, 1]$, so we truncate
# that law there. Edge probabilities may be scaled by a sparsity $\rho$. Write $T_{\text{iso}}$ for
# the learnt statistic and $T^c$ for the MLE statistic with arc length.

# %% language="myst"
# ```{prf:lemma} Dissertation, Lemmas 14 and 7
# :nonumber:
# Let Isomap's radius be $\log^2 n / (n^a \sqrt\rho)$, with $0 < a < \tfrac12$. Then
# $|T^c - T_{\text{iso}}| = O(n^{a - 1/2})$. So, under the null and under the alternative,
# $T_{\text{iso}}$ converges in distribution to $T^c$.
# ```
#
# ```{prf:theorem} Dissertation, Theorem 9
# :nonumber:
# At a fixed alternative, the difference between the powers of the two tests tends to zero as
# $m \to \infty$.
# ```
#
# The proof shows that both statistics approach the arc from the null point to the group
# ({numref}`figure-proof-map`). The links on Isomap's side are checked in {doc}`noisy-paths`.

# %% tags=["hide-input"]
fig, ax = style.figure(height=3.8)
figures.draw_map(
    ax,
    {
        "Learnt statistic": (0, 2),
        "Shortest path among\nembedded nodes": (0, 1),
        "Shortest path among\ntrue positions": (0, 0),
        "Arc from the null\nto the group": (1, 0),
        "Restricted statistic": (1, 2),
    },
    [
        (0, 1, "Lemma 13"),
        (1, 2, "Lemma 12"),
        (2, 3, "Corollary 1"),
        (1, 3, "Corollary 2"),
        (3, 4, "the embedding's\nerror vanishes"),
        (0, 4, "Lemma 14"),
    ],
)
show(
    fig,
    caption="The route of the proof, after the dissertation's Figure 4.12. The top link follows "
    "from going round the other way.",
    label="figure-proof-map",
    alt="Five boxes in a ring, from the learnt statistic through two kinds of shortest path and "
    "the arc to the restricted statistic.",
)
chapter.drawn("dissertation/figure-4.12")

# %% [markdown]
# ### A spread group has no single position
#
# The weak link is "the arc to the group". Let $S(\tau)$ be the signed arc length from $\tau_0$.
# Once the noise has gone, Isomap gives each member the coordinate $S(\tau_i)$, and averages. The
# restricted test averages first. The two limits are
#
# $$ T_{\text{iso}} \to \Big|\frac1s \sum_i S(\tau_i)\Big|, \qquad
#    T^c \to \Big|S\Big(\frac1s \sum_i \tau_i\Big)\Big|. $$
#
# They are equal for a group at a point, or on a curve of constant speed. Otherwise they differ by
# about $S''/2$ times the members' variance, however large the graph. Call the mean of the arcs
# $\bar T$.
#
# This limit needs no graph, and no simulation. We run Isomap once on a fine grid of exact
# positions. Then `law_of_mean` finds the law of a group's mean coordinate, by convolution.

# %%
fine = np.linspace(0, 1, 2001)
arc, coordinates = curve.arc_length(null, fine), {}
for radius in (0.1, 0.025):
    z = manifold.Isomap(radius=radius).fit_transform(curve(fine))[:, 0]
    coordinates[radius] = np.sign(z[-1]) * (z - np.interp(null, fine, z))


def laws(centre, width, radius=0.025):
    def law(coordinate):
        return spread_groups.law_of_mean(fine, coordinate, centre, width, group_size)

    mean = law(fine)
    restricted = mean._replace(values=curve.arc_length(null, mean.values))
    return {"isomap": law(coordinates[radius]), "mean_arc": law(arc), "restricted": restricted}


def powers(alternative, width):
    under_null, under_alternative = laws(null, width), laws(alternative, width)
    return {k: spread_groups.power(under_null[k], under_alternative[k], alpha) for k in under_null}


# The last case is the first, with the spread and the distance from the null a quarter as large.
cases = [(each_one, spread) for each_one in alternatives]
cases.append((null + (alternatives[0] - null) / 4, spread / 4))
limits = [powers(*case) for case in cases]

# %% tags=["hide-input"]
leads = [limit["isomap"] - limit["restricted"] for limit in limits]
table(
    [
        "Alternative",
        "Spread σ",
        "Isomap",
        "Mean of the arcs",
        "Restricted",
        "Isomap less restricted",
    ],
    [
        [f"{centre:.4g}", f"{width:.4g}", *limit.values(), lead]
        for (centre, width), limit, lead in zip(cases, limits, leads, strict=True)
    ],
    ".4f",
)
chapter.result(
    "shortfall", leads[0], "Learnt less restricted power, in an infinite graph", printed="0"
)

# %% [markdown]
# These are the powers in an infinite graph. The gap between the two statistics is of order
# $\sigma^2$, and that between the powers of order $\sigma$. The dissertation does ask for a small
# $\sigma$, so its theorem is nearly right. But it holds $\sigma$ fixed and says that the limit is
# zero, and any other limit refutes that. The repair is to average in the same order on both sides.

# %% language="myst"
# ```{prf:theorem} Theorem 9, repaired
# :label: theorem-mean-of-arcs
# Let the members' parameters be normal, truncated to $[0, 1]$. Let $\check\tau_i$ be their MLEs,
# and $\bar T$ the size of the mean of $S(\check\tau_i)$. Suppose that the radius $\lambda$ tends to
# zero. In a dense graph it always does, and in a sparse one it does if $\rho$ falls more slowly
# than $\log^4 n / n^{2a}$. Then
#
# $$ |\bar T - T_{\text{iso}}| = O(n^{2a - 1} + \lambda^2), $$
#
# and Lemma 7 and Theorem 9 hold with $\bar T$ in the place of $T^c$. For a group at a point, the
# same is true of $T^c$.
# ```
#
# *Proof.* Here $h / \lambda$ is of order $n^{a - 1/2}$. So by {prf:ref}`theorem-noisy-paths` and
# {prf:ref}`lemma-scaling`, each member's $z_i - z_0$ is within that bound of $\pm S(\tau_i)$. And
# $\check\tau_i$ is within $O(h)$ of $\tau_i$, which is no larger. Both statistics therefore
# approach the same limit. For $\sigma > 0$ its law is continuous, so the critical values and the
# powers converge too. At a point, both powers tend to one.


# %% tags=["hide-input"]
def distances(rival, centre, radius=0.025):
    each_law = laws(centre, spread, radius)
    return spread_groups.distances(each_law["isomap"], each_law[rival])


def same_law(rival):
    return [
        evidence.at_most(
            f"Greatest gap between the distribution functions, {under}",
            distances(rival, centre)[0],
            0.001,
        )
        for under, centre in {"null": null, "alternative": alternatives[0]}.items()
    ]


def gap_vanishes(rival):
    wide, narrow = (distances(rival, alternatives[0], radius)[1] for radius in coordinates)
    exponent = np.log(wide / narrow) / np.log(4)
    return [evidence.close("Exponent of λ in the gap", 2, exponent, tolerance=0.25)]


def same_power(rival, label):
    return [
        evidence.close(
            f"Isomap's power less {label}, at {centre:g}",
            0,
            limit["isomap"] - limit[rival],
            tolerance=0.0005,
        )
        for centre, limit in zip(alternatives, limits, strict=False)
    ]


# %% tags=["hide-input"]
mended = "It needs the mean of the arcs as the restricted statistic, and a radius that tends to 0."
chapter.claim(
    "dissertation/lemma-14",
    gap_vanishes("restricted"),
    repair=evidence.revised("graphs", gap_vanishes("mean_arc")),
    see="dissertation/theorem-9",
    note=rf"{mended} The bound also needs the term $\lambda^2$ that Corollary 2 lacks.",
)
chapter.claim(
    "dissertation/lemma-7",
    same_law("restricted"),
    repair=evidence.revised("graphs", same_law("mean_arc")),
    see="dissertation/theorem-9",
    note=mended,
)

# %% tags=["hide-input"]
sizes_of_gap = " and ".join(
    f"{abs(lead):.3f} at the alternative {centre:g}"
    for centre, lead in zip(alternatives, leads, strict=False)
)
repaired = same_power("mean_arc", "the mean of the arcs'")
chapter.claim(
    "dissertation/theorem-9",
    evidence.revised("exact", same_power("restricted", "the restricted test's")),
    fault=Fault(
        "corrected",
        "Theorem 9 (Section 4.3.1), with Lemmas 7 and 14, says that the learnt and the restricted "
        "test have the same power in the limit of a large graph, for a group of nodes whose "
        r"parameters have a small, fixed standard deviation $\sigma$.",
        "Isomap averages the members' arc lengths, and the restricted test takes the arc to their "
        "mean parameter. These differ where the curve's speed varies, so the powers differ by the "
        rf"order of $\sigma$. With $\sigma = {spread:g}$ the gap is {sizes_of_gap}. The "
        "dissertation's examples use 0.35.",
        "The theorem holds if the restricted test averages arc lengths too, and Isomap's radius "
        "tends to 0. The printed form is a good approximation for a tight group.",
    ),
    repair=[
        *repaired,
        evidence.falls_below("The printed form's error at σ/4", abs(leads[-1]), abs(leads[0]) / 2),
    ],
    note="Powers are computed by convolution, with a radius of 0.025. The tolerance allows for "
    "that radius and the grid.",
)

# %% tags=["hide-input"]
chapter.finding(
    "For a spread group, the learnt test tends to the test that averages arc lengths",
    repaired,
    note="This is the dissertation's main theorem, with the order of averaging mended.",
    statement="theorem-mean-of-arcs",
    proved=True,
)

# %% [markdown]
# ## A group at one point
#
# For a spread group the members' own scatter comes to swamp the embedding's noise, so the read-out
# stops mattering. That is the real content of Theorem 9. The powers draw together, to a middling
# value at a fixed alternative, and to the level at one that closes in on the null. For a group at a
# point and a fixed alternative, every power tends to one, and the theorem is true but empty.
#
# The remaining case is the one that Example 1 resembles: a point at a *local* alternative, whose
# distance from the null shrinks with the noise. There the statistics are smaller than every bound
# that we have on the gap between them. So we need two finer tools. The first is the embedding's
# central limit theorem, for nodes that move as the graph grows.

# %% language="myst"
# ```{prf:lemma} Nodes at a local alternative
# :label: lemma-moving-nodes
# Let $\psi$ be a twice continuously differentiable curve that spans its space, does not meet
# itself, and has $\psi' \ne 0$ and inner products in $[0, 1]$. In a dense graph, let a fixed number
# of *members* have the parameters $\tau_0 + \theta_i / \sqrt n$, with $0 < \tau_0 < 1$. Let the
# other parameters be independent and uniform. Embed the adjacency matrix in the dimension of
# $\psi$'s space, and align it by orthogonal Procrustes.
#
# 1. The members' vectors $\sqrt n\,(\check X_i - \psi(\tau_0))$ tend jointly in law to independent
#    normal vectors, with means $\theta_i \psi'(\tau_0)$ and covariance
#    $\Sigma = \Sigma(\psi(\tau_0))$.
# 2. Let $c_j$ be bounded numbers that depend only on the latent positions. For each member $i$, the
#    following sum is in probability at most a power of $\log n$:
#
# $$ \sum_j c_j\,(A_{ij} - P_{ij})\,(\check X_j - X_j). $$
# ```
#
# ```{admonition} Proof
# :class: dropdown
#
# Write $\tilde O$ for a bound in probability that ignores powers of $\log n$. Put $E = A - P$ and
# $R = \check X - X$. We use two known facts {cite:p}`athreya2018`, which hold given any such
# positions: $\|E\| = \tilde O(\sqrt n)$, and every row of $R$ is $\tilde O(n^{-1/2})$. The second
# is the regression paper's Theorem 1, in {doc}`random-graphs`. It speaks of some rotation, but
# Procrustes' fits no worse in mean square, and so is within $\tilde O(n^{-1/2})$ of that one. Hence
# $\|R\| = \tilde O(1)$.
#
# Put $G = X^\top X$ and $H = \check X^\top \check X$. Divided by $n$, both tend to the invertible
# matrix $\Delta = E[X_1 X_1^\top]$. The eigenvector equation reads $A \check X = \check X H$, so
#
# $$ R = X (M - I) + E \check X H^{-1}, \qquad M = X^\top \check X H^{-1}. $$ (embedding-error)
#
# **$M$ is nearly the identity.** After Procrustes' rotation, $N = X^\top R$ is symmetric. It is
# $\tilde O(\sqrt n)$, and $H = G + 2N + R^\top R$. Multiply the eigenvector equation by $X^\top$:
#
# $$ G(G + N) + X^\top E \check X = (G + N) H . $$
#
# Here $X^\top E X$ is $\tilde O(n)$: the diagonal of $E$, which is $-P_{ii}$, adds $O(n)$, and the
# rest has mean zero and a variance of $O(n^2)$. So is $X^\top E R$, by the norms. Expand the right
# side. All that remains is $GN + NG = \tilde O(n)$. In the eigenvectors of $G$, the left side
# multiplies each entry of $N$ by a sum of two eigenvalues, of order $n$. So $N = \tilde O(1)$, and
#
# $$ M - I = -(N + R^\top R) H^{-1} = \tilde O(1/n). $$
#
# **Part 2.** The sum is row $i$ of $ECR$, where $C$ has the $c_j$ on its diagonal. By
# {eq}`embedding-error`,
#
# $$ ECR = ECX(M - I) + ECEX H^{-1} + ECER\, H^{-1} . $$
#
# Row $i$ of the first term is $\tilde O(1)$, and so is the last term, by the norms. Row $i$ of
# $ECEX$ is the sum of $E_{ij} c_j E_{jk} X_k$. The terms in which two of $i$, $j$ and $k$ coincide
# number $O(n)$, and are bounded. The others have mean zero and are uncorrelated, since no two
# involve the same pair of edges. So the row is $\tilde O(n)$, and $H^{-1}$ makes it $\tilde O(1)$.
#
# **Part 1.** Take row $i$ of {eq}`embedding-error`, and use Part 2 with every $c_j = 1$:
#
# $$ \check X_i - X_i = H^{-1} \sum_j E_{ij} X_j + \tilde O(1/n). $$
#
# Leave out the few $j$ that are members. Given the positions, the members' sums are then
# independent, and have bounded independent terms. Their covariances, divided by $n$, tend to
# $\Delta \Sigma \Delta$, by the law of large numbers and because $X_i \to \psi(\tau_0)$.
# Lindeberg's theorem gives the normal limit. Last, $\sqrt n\,(X_i - \psi(\tau_0))$ tends to
# $\theta_i \psi'$.
# ```
#
# The second tool says how Isomap separates two points that are very near each other. Their paths to
# a distant node share nearly all their errors, which cancel. What is left is the first step. That
# step is much longer than the noise and much shorter than the bends, so it points along the
# tangent.
#
# ```{prf:lemma} Isomap reads along the tangent
# :label: lemma-tangent-read-out
# On a curve with $r_0, s_0 > 0$, take a $\delta$-dense sample whose arc lengths have a variance
# bounded away from zero. Move each point by at most $h$, in any way, to $x_i$. Let $\lambda \to 0$
# and $h / \lambda \to 0$, with $\delta$ at most $h/\lambda$ and $\lambda/16$. If points $i$ and $k$
# came from within an arc $h$ of each other, where the unit tangent is $u$, then for one choice of
# the sign of $z$,
#
# $$ z_i - z_k = u^\top (x_i - x_k) + O(\varepsilon). $$
#
# For the graph of radius $\lambda$, we may take $\varepsilon = h\lambda + h^2/\lambda$. For any
# graph between that one and the graph of a fixed multiple of its radius, we may take
# $\varepsilon = \lambda^3 + h^2/\lambda$.
# ```
#
# ```{admonition} Proof
# :class: dropdown
#
# Write $S$ for arc length, $d$ for shortest paths, and $g = u^\top (x_i - x_k)$. The points $x_i$
# and $x_k$ are within $3h$, and so are joined. Put $\varphi = \lambda + h/\lambda$. We use one fact
# about directions. Take two points within $O(\lambda)$ of point $k$, the second an arc $\ell$
# beyond the first. The vector between their noisy positions then makes an angle of
# $O(\lambda + h/\ell)$ with $u$.
#
# **1. Paths to a distant point.** Let $S_j \ge S_k + 2\lambda$. We show that $d(i, j) - d(k, j)$ is
# at most $-g + O(\varepsilon)$. If $y$ is any vertex of a shortest path from $k$ to $j$, then
#
# $$ d(i, j) - d(k, j) \le d(i, y) - \|x_y - x_k\| . $$ (first-step)
#
# *For a graph between two radii,* let $y$ be the first vertex with $S_y \ge S_k + \lambda$. Edges
# are $O(\lambda)$, so $S_y - S_k$ is too. As in the proof of {prf:ref}`theorem-noisy-paths`, join
# $i$ to $y$ by a bounded number of edges, whose arcs are at least $\lambda/4$. Each is at an angle
# $O(\varphi)$ to $u$, so their total length is $u^\top (x_y - x_i) + O(\lambda\varphi^2)$. And
# $\|x_y - x_k\|$ is at least $u^\top (x_y - x_k)$. As $\lambda\varphi^2 = O(\varepsilon)$, the
# claim follows from {eq}`first-step`.
#
# *For the graph of one radius* we can do better. Let $\ell$ be the smaller of $h/\lambda$ and
# $\lambda/16$. Then $\ell \ge \delta$, in the end $\ell \ge 5h$, and $h/\ell = O(\varphi)$. Let $y$
# be the first vertex with $S_y \ge S_k + \ell$. The vertex before it is joined to it and lies below
# $S_k + \ell$, and short chords grow with their arcs. So the true chord from $k$ to $y$ is at most
# $\lambda + 2h + \ell$.
#
# If $i$ is joined to $y$, then $d(i, y) = \|x_y - x_i\|$. If not, go back from $y$ by an arc of
# between $3\ell$ and $5\ell$, to a sample point $w$. It is joined to $y$. Going back shortens the
# chord by at least $2\ell$, as in the proof of {prf:ref}`lemma-scaling`. So $\|x_w - x_i\|$ is at
# most $\lambda + 5h - \ell$, and $w$ is joined to $i$ too. These two edges have arcs of at least
# $3\ell$, so they meet at an angle $O(\varphi)$, and the second has length $O(\ell)$. In either
# case,
#
# $$ d(i, y) \le \|x_y - x_i\| + O(\ell\varphi^2). $$
#
# Let $u'$ be the unit vector from $x_i$ to $x_y$, which is $u + O(\varphi)$. Since $\|x_y - x_k\|$
# is at least $u'^\top (x_y - x_k)$, the right side of {eq}`first-step` is at most
#
# $$ -u'^\top (x_i - x_k) + O(\ell\varphi^2) = -g + O(h\varphi + \ell\varphi^2). $$
#
# Both remainders are $O(h\lambda + h^2/\lambda)$.
#
# **2. Squared paths.** The same argument with $i$ and $k$ exchanged gives the opposite inequality,
# and it serves on the other side of $k$ with the opposite sign. By {prf:ref}`theorem-noisy-paths`,
# every path is within $\eta = O(\varphi^2)$ of its arc. As $g = O(h)$ and $h\eta = O(\varepsilon)$,
#
# $$ d(i, j)^2 - d(k, j)^2 = -2 g\,(S_j - S_k) + O(\varepsilon). $$ (squared-paths)
#
# This holds for the $j$ within $2\lambda$ of $k$ as well. For then both sides are $O(h\lambda)$,
# which is $O(\varepsilon)$.
#
# **3. Classical scaling.** Its vector $z$ sums to zero, and has $\|z\|^2 = \mu$, the top
# eigenvalue. Subtract row $k$ of the eigenvector equation from row $i$. The centring drops out, and
# leaves
#
# $$ z_i - z_k = -\frac1{2\mu} \sum_j \big(d(i, j)^2 - d(k, j)^2\big)\, z_j . $$
#
# Put in {eq}`squared-paths`. The main term is $\kappa g$, where $\kappa = \sum_j S_j z_j / \mu$.
# The proof of {prf:ref}`lemma-scaling` shows that $\kappa = 1 + O(\eta)$, and that $\mu$ is of
# order $n$. So by the Cauchy–Schwarz inequality the remainders add up to $O(\varepsilon)$.
# ```
#
# The tangent is the MDE's read-out. In a dense graph $h$ is $n^{-1/2}$, apart from logarithms, so
# it only remains to see that $\varepsilon$ is smaller than that.
#
# ```{prf:theorem} Isomap's test tends to the MDE test
# :label: theorem-isomap-is-mde
# In the setting of {prf:ref}`lemma-moving-nodes`, let a group of $s$ members sit at
# $\tau_0 + \theta/\sqrt n$. Run Isomap, without landmarks, on the embedding and the null point
# $\psi(\tau_0)$, with either
#
# - the dissertation's radius, $\log^2 n / n^a$, for any $0 < a < \tfrac12$; or
# - $K = n^{1 - a}$ nearest neighbours, for any $\tfrac16 < a < \tfrac12$;
#
# or a constant multiple of one of these. Let $T^c_{\text{MDE}}$ be the MDE statistic with arc
# length. Then, in probability,
#
# $$ \sqrt n\, \big(T_{\text{iso}} - T^c_{\text{MDE}}\big) \to 0 . $$
#
# Put $L = \psi' / \|\psi'\|^2$, and suppose that $L^\top \Sigma L > 0$. If each test takes its
# critical value from its own null law, both powers tend to that of a two-sided test of a standard
# normal variable whose mean has moved by
#
# $$ \theta \sqrt{s / L^\top \Sigma L} . $$
# ```
#
# *Proof.* With probability tending to one, $h = O(\log^2 n / \sqrt n)$ bounds the noise, the
# members' distance from the null, and the gaps in the sample. So {prf:ref}`lemma-tangent-read-out`
# applies to each member and the null point. With nearest neighbours,
# {prf:ref}`theorem-nearest-neighbours` supplies its two radii. In either range of $a$, we have
# $\sqrt n\, \varepsilon \to 0$. So $T_{\text{iso}}$ is $|u^\top (\bar x - \psi(\tau_0))|$ to that
# accuracy, where $\bar x$ is the group's mean position. The MDE moves a node at right angles to the
# tangent at its foot, which is within $O(h)$ of $u$. So $T^c_{\text{MDE}}$ is the same quantity, to
# within $O(h^2)$. By {prf:ref}`lemma-moving-nodes`, $\sqrt n$ times it tends to the size of a
# normal variable. That law is continuous, so the critical values converge, and the powers with
# them.

# %% [markdown]
# ### A computation that could refute it

# %% language="myst"
# The remainder falls too slowly for any graph that fits in a computer. But the graph enters only
# through its noise. So we take {glue:text}`points` points of the curve, and give each the normal
# noise that a graph of $n$ nodes would, for $n$ up to $10^8$. Then we compare Isomap's coordinate
# for a member with each read-out's, in units of the MDE's standard deviation. Only the gap to the
# MDE should vanish.

# %%
limit = AnalyticPower(nodes=10**8, group_size=group_size)
readouts = {name: limit.readout(name, null) for name in ("mde", "mle", "efficient")}
neighbourhoods = {
    "Radius, a = 1/4": lambda n: {"radius": 3 * n ** (-1 / 4)},
    "Radius, a = 1/8": lambda n: {"radius": n ** (-1 / 8)},
    "Neighbours, a = 1/4": lambda n: {"n_neighbors": round(3 * points * n ** (-1 / 4))},
}


def one_cloud(rng, n, rule):
    t = np.append(np.full(group_size, null + local / np.sqrt(n)), np.linspace(0, 1, points))
    roots = np.linalg.cholesky(graphs.curve_covariance(curve, t) / n)
    x = curve(t) + (roots @ rng.normal(size=(len(t), 3, 1)))[..., 0]
    z = manifold.Isomap(**neighbourhoods[rule](n)).fit_transform(np.vstack([x, curve(null)]))[:, 0]
    learnt = np.sign(z[-2]) * (z[:group_size] - z[-1]) / curve.speed(null)
    unit = np.sqrt(limit.variance("mde", null) / n)
    return {
        name: np.abs(learnt - (x[:group_size] - curve(null)) @ L).mean() / unit
        for name, L in readouts.items()
    }


sizes = [10**4, 10**6, 10**8]
clouds = {
    rule: simulation.sweep(one_cloud, {"n": sizes, "rule": [rule]}, replicates=replicates, **run)
    for rule in neighbourhoods
}

# %% tags=["hide-input"]
fig, axes = style.figure(1, 3, height=3.4, sharey=True)
for ax, (rule, by_size) in zip(axes, clouds.items(), strict=True):
    for name in readouts:
        style.band(ax, sizes, by_size.mean(name), marker="o", **figures.look(name))
    ax.set(xscale="log", yscale="log", xticks=sizes, xlabel="nodes n")
    ax.set_title(rule, size=11)
axes[0].set_ylabel("gap ÷ standard deviation")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
show(
    fig,
    caption="The mean gap between Isomap's coordinate and three read-outs, as the noise falls. "
    "Isomap closes on the MDE, under each kind of neighbourhood, and on neither of the others.",
    label="figure-isomap-to-mde",
    alt="Three panels on logarithmic axes, each with one line for each of three read-outs.",
)
near = null + local / 10**4
local_limit = {k: float(limit.one_sample(k, null, near, alpha)) for k in readouts}
chapter.result("local_mde", local_limit["mde"], "Limit of Isomap's power, at a local alternative")
glue(local_mle=local_limit["mle"], local_efficient=local_limit["efficient"], local=local)
chapter.result(
    "last_gap",
    clouds["Radius, a = 1/4"].mean("mde")[-1],
    "Gap to the MDE, in its standard deviations",
)
glue(disconnected=sum(by_size.disconnected for by_size in clouds.values()))

# %% tags=["hide-input"]
# A gap of a tenth of a standard deviation moves no power by more than 0.04.
chapter.finding(
    "At local alternatives, Isomap's own test tends to the MDE test",
    [
        check
        for rule, by_size in clouds.items()
        for check in [
            evidence.falls_below(
                f"{rule}: exponent of $n$ in the gap",
                simulation.log_log_slope(sizes, by_size.mean("mde")),
            ),
            evidence.falls_below(f"{rule}: last gap to the MDE", by_size.mean("mde")[-1], 0.1),
            evidence.exceeds(f"{rule}: last gap to the MLE", by_size.mean("mle")[-1], 0.1),
        ]
    ],
    note="For a group at one point of a dense graph, the learnt statistic differs from that of the "
    "minimum distance estimate by less than their noise, so the two tests have the same power in "
    "the limit. This holds for the dissertation's whole range of radii.",
    statement="theorem-isomap-is-mde",
    proved=True,
)

# %% language="myst"
# {numref}`figure-isomap-to-mde` leaves out {glue:text}`disconnected` clouds that were disconnected.

# %% [markdown]
# ### The two lemmas on their own

# %% language="myst"
# Those clouds take the embedding's noise to be normal. Each lemma can be tried without assuming
# that. For {prf:ref}`lemma-moving-nodes` we draw real graphs, and measure the two terms that its
# proof neglects. The norms alone would let the sum in Part 2 grow as $\sqrt n$, where we claim a
# power of $\log n$ at most. What the linear term leaves of a member's error should be of order
# $1/n$, where the error itself is of order $1/\sqrt n$. The proof bounds both terms alike for every
# node, so we average over 200 nodes, which include the members.
#
# For {prf:ref}`lemma-tangent-read-out` we move every point by the whole of $h = \lambda^2$, and
# start the points in coinciding pairs. Two of a pair differ along the tangent by an amount of order
# $\lambda^2$, and Isomap should miss that by only $\lambda^3$, even for the worst pair. Each check
# asks for an exponent nearer to the lemma's than to the trivial one.


# %%
def neglected_terms(rng, n, rows=200):
    X = curve(np.append(np.full(group_size, null + local / np.sqrt(n)), rng.random(n)))
    A = graphs.sample_rdpg(X, rng=rng)
    R = graphs.align(graphs.AdjacencyEmbedding(3).fit_transform(A), X) - X
    E = A[:rows] - X[:rows] @ X.T
    remainder = R[:rows] - E @ X @ np.linalg.inv(X.T @ X)
    return {"sum": np.abs(E @ R).mean(), "remainder": np.abs(remainder).mean()}


def worst_pair(rng, radius):
    t = np.linspace(0, 1, points)
    noise = rng.normal(size=(2, points, 3))
    x = curve(t) + radius**2 * noise / np.linalg.norm(noise, axis=2, keepdims=True)
    z = manifold.Isomap(radius=radius, landmarks=None).fit_transform(np.vstack(x)).reshape(2, -1)
    tangent = curve.derivative()(t) / curve.speed(t)[:, None]
    along = ((x[0] - x[1]) * tangent).sum(axis=1)
    return {"miss": np.abs(np.sign(z[0, -1]) * (z[0] - z[1]) - along).max()}


graph_sizes, radii = [1000, 2000, 4000], [0.03, 0.06, 0.12]
terms = simulation.sweep(neglected_terms, {"n": graph_sizes}, replicates=replicates, **run)
pairs = simulation.sweep(worst_pair, {"radius": radii}, replicates=min(replicates, 5), **run)

# %% tags=["hide-input"]
negligible = [
    evidence.falls_below(label, simulation.log_log_slope(graph_sizes, terms.mean(name)), bound)
    for name, label, bound in [
        ("sum", "Exponent of $n$ in the sum of Part 2", 1 / 4),
        ("remainder", "Exponent of $n$ in what the linear term leaves", -3 / 4),
    ]
]
chapter.finding(
    "Nodes at a local alternative have the usual normal limit, with a shifted mean",
    evidence.revised("rows", negligible),
    note="The embedding's central limit theorem holds for finitely many nodes whose positions move "
    "as a dense graph grows.",
    statement="lemma-moving-nodes",
    proved=True,
)
chapter.finding(
    "Isomap separates two near points by their distance along the tangent",
    [
        evidence.exceeds(
            "Exponent of λ in the worst pair's error",
            simulation.log_log_slope(radii, pairs.mean("miss")),
            5 / 2,
        )
    ],
    note="The error in their difference is of smaller order than the noise, in any direction.",
    statement="lemma-tangent-read-out",
    proved=True,
)

# %% [markdown]
# ## What it means

# %% language="myst"
# The dissertation expects its theorem for both the MLE and the MDE test. At local alternatives it
# is the MDE test that Isomap follows. With $\theta$ equal to {glue:text}`local:g`, their common
# power tends to {glue:text}`local_mde:.2f`. The MLE test's tends to {glue:text}`local_mle:.2f`, and
# the efficient test's to {glue:text}`local_efficient:.2f`. So learning the curve does in the end
# come to the same as knowing it, and using it in the most obvious way. Whatever lead Isomap has
# over that is a gift of small graphs. We have not proved this for sparse graphs, or for a fixed
# number of neighbours.

# %% [markdown]
# ## Exercises

# %% language="myst"
# ```{exercise}
# :label: learnt-limit-1
# Check that Isomap averages arcs. Give it exact positions, with a widely spread group, and compare
# its statistic with the two limits.
# ```
#
# ```{solution-start} learnt-limit-1
# :class: dropdown
# ```

# %%
members = np.array([0.25, 0.3, 0.45, 0.6, 0.8])
z = manifold.Isomap(10).fit_transform(curve(np.r_[members, np.linspace(0, 1, 1000), null]))[:, 0]
statistics = (
    z[:5].mean() - z[-1],
    curve.arc_length(null, members).mean(),
    curve.arc_length(null, members.mean()),
)
table(["Isomap", "Mean of the arcs", "Arc to the mean"], [np.abs(statistics)], ".4f")

# %% language="myst"
# With no noise at all, Isomap matches the mean of the arcs, and not the dissertation's $T^c$.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: learnt-limit-2
# In the limit, is the learnt test ever better than the MLE test? Find the nulls at which it is.
# ```
#
# ```{solution-start} learnt-limit-2
# :class: dropdown
# ```

# %%
nulls = np.linspace(0.1, 0.9, 9)
table(
    ["Null", "n × variance, MDE and Isomap", "MLE"],
    zip(nulls, limit.variance("mde", nulls), limit.variance("mle", nulls), strict=True),
    ".2f",
)

# %% language="myst"
# The smaller variance has the greater power, and neither test has it everywhere.
#
# ```{solution-end}
# ```

# %% [markdown]
# ## Further reading

# %% language="myst"
# - {cite:t}`trosset2020` also compare the power of a learnt test with that of one that knows the
#   curve.
# - {cite:t}`athreya2018` give the bounds on the embedding from which our first lemma starts.
