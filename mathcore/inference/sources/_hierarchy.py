"""Steps up the learning hierarchy: choosing dimensions and a curve, and finding the rotation."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathcore._checks import Floats, check_array, check_whole
from mathcore.curves import Bezier, BezierFit, fit_bezier
from mathcore.graphs import elbows, procrustes
from mathcore.manifold import Isomap

# One more control point must remove this share of the sum of squares to be kept.
WORTHWHILE = 0.1
MOST_SIGNS = 10
# Eigenvalues closer than this share of the largest are one eigenvalue, to rounding.
TIE = 1e-9


@dataclass(frozen=True)
class ChosenManifold:
    """Isomap's coordinates, of which the first `dimension` describe the manifold."""

    dimension: int
    coordinates: Floats


def choose_manifold(embedding: ArrayLike, *, n_neighbors: int | None = None) -> ChosenManifold:
    """Run Isomap, and take the first elbow of its eigenvalues as the manifold's dimension.

    Points in D dimensions get D + 1 eigenvalues, so that the elbow can fall anywhere from 1 to D.

    Parameters
    ----------
    embedding : array_like of shape (n, D)
        The embedded nodes.
    n_neighbors : int, optional
        The neighbourhood of :class:`~mathcore.manifold.Isomap`.

    References
    ----------
    The dissertation, section 4.5, level II.

    Examples
    --------
    >>> import numpy as np
    >>> from mathcore import curves
    >>> from mathcore.inference.sources import choose_manifold
    >>> choose_manifold(curves.hardy_weinberg(np.linspace(0, 1, 100))).dimension
    1
    """
    points = check_array("embedding", embedding, 2)
    ambient = points.shape[1]
    check_whole(f"In {ambient} dimensions, the number of points", len(points), ambient + 1)
    isomap = Isomap(n_neighbors, n_components=ambient + 1).fit(points)
    return ChosenManifold(min(elbows(isomap.eigenvalues_, 1)[0], ambient), isomap.embedding_)


def choose_curve(
    embedding: ArrayLike, *, start: ArrayLike | None = None, highest: int = 6
) -> BezierFit:
    """Fit Bézier curves of rising order, until the next lowers the sum of squares by under 10%.

    Parameters
    ----------
    embedding : array_like of shape (n, D)
        The embedded nodes.
    start : array_like of shape (n,), optional
        A first guess at the nodes' order along the curve, for :func:`~mathcore.curves.fit_bezier`.
        The default is Isomap's coordinate.
    highest : int
        The highest order to try.

    Notes
    -----
    The search stops at the first order that the next does not improve. So it can stop short on a
    curve, such as a symmetric S, that one order more does not help and two would.

    References
    ----------
    The dissertation, section 4.5, level III. The stopping rule is ours.

    Examples
    --------
    >>> import numpy as np
    >>> from mathcore import curves, inference
    >>> inference.choose_curve(curves.hardy_weinberg(np.linspace(0, 1, 100))).curve.order
    2
    """
    points = check_array("embedding", embedding, 2)
    highest = min(check_whole("highest", highest, 1), len(points) - 1)
    start = Isomap().fit_transform(points)[:, 0] if start is None else start
    fit = fit_bezier(points, 1, start=start)
    rounding = 1e-16 * len(points) * points.var(axis=0).sum()
    for order in range(2, highest + 1):
        richer = fit_bezier(points, order, start=start)
        if richer.residual + rounding >= (1 - WORTHWHILE) * fit.residual:
            break
        fit = richer
    return fit


def rotation_from_curve(fitted: Bezier, known: Bezier, *, orthogonal: bool = True) -> Floats:
    r"""Return the matrix that carries a curve fitted to an embedding onto the known curve.

    It minimises :math:`\|\hat H W - H\|_F`, where the rows of H are the control points. A fitted
    curve may run either way, so it is read in the direction that an orthogonal W fits better. If
    an orthogonal map reverses the known curve, as one does the Hardy–Weinberg curve, then no graph
    can tell t from 1 − t. The fitted curve then keeps its own direction, and the result is right
    only up to that map.

    Parameters
    ----------
    fitted, known : Bezier
        Of one order and dimension. The embedded nodes must reach both ends of the curve.
    orthogonal : bool
        False lets W be any matrix, as in the dissertation. It then stretches as well as turns.

    References
    ----------
    The dissertation, section 4.5, level V.

    Examples
    --------
    >>> from mathcore import curves, inference
    >>> known, fitted = curves.Bezier([[1, 0], [0, 2]]), curves.Bezier([[-2, 0], [0, 1]])
    >>> (fitted.control_points @ inference.rotation_from_curve(fitted, known)).round(6) + 0
    array([[0., 2.],
           [1., 0.]])
    """
    source, target = fitted.control_points, known.control_points
    if source.shape != target.shape:
        raise ValueError(
            f"fitted must have the known curve's order, {known.order}, and dimension, "
            f"{known.dimension}; got {fitted.order} and {fitted.dimension}."
        )
    forwards, backwards = (
        np.linalg.norm(way @ procrustes(way, target) - target) for way in (source, source[::-1])
    )
    # A symmetric curve gives an exact tie, which rounding would break differently on each machine.
    if backwards < forwards - 1e-9 * np.linalg.norm(target):
        source = source[::-1]
    return procrustes(source, target) if orthogonal else np.linalg.pinv(source) @ target


def principal_frame(name: str, positions: ArrayLike) -> Floats:
    """Return the eigenvectors of XᵀX as columns, the largest eigenvalue's first.

    Parameters
    ----------
    name : str
        What an error message calls the positions.
    positions : array_like of shape (n, D)
        X. Its second moments must have distinct eigenvalues.
    """
    points = check_array(name, positions, 2)
    values, vectors = np.linalg.eigh(points.T @ points)
    if (np.diff(values) <= TIE * values[-1]).any():
        raise ValueError(
            f"The second moments of {name} have a repeated eigenvalue, so their eigenvectors do "
            "not fix a rotation. Align by a fitted curve instead."
        )
    return vectors[:, ::-1]


def rotation_from_sample(embedding: ArrayLike, sample: ArrayLike) -> Floats:
    r"""Return the orthogonal matrix that turns an embedding into the frame of a fresh sample.

    The rows of `sample` need not be the graph's latent positions, only draws from their
    distribution. With :math:`\hat V` and V the eigenvectors of :math:`\hat X^\top \hat X` and
    :math:`Y^\top Y`, the result is :math:`\hat V S V^\top`. The diagonal S holds the signs that
    match the third moments best; a reflection that leaves those unchanged cannot be found.

    Parameters
    ----------
    embedding : array_like of shape (n, D)
        D is at most 10, as every choice of signs is tried.
    sample : array_like of shape (k, D)
        Its second moments must have distinct eigenvalues. The error grows as they come closer.

    References
    ----------
    The dissertation, section 4.5.1 and Lemma 9. The choice of signs is ours.

    Examples
    --------
    >>> import numpy as np
    >>> from mathcore import inference
    >>> Y = np.array([[0.9, 0.1], [0.5, 0.3], [0.4, 0.6]])
    >>> inference.rotation_from_sample(Y[::-1] @ [[0, -1], [1, 0]], Y).round(6) + 0
    array([[ 0.,  1.],
           [-1.,  0.]])
    """
    points, sample = check_array("embedding", embedding, 2), check_array("sample", sample, 2)
    dimension = check_whole("The number of columns of embedding", points.shape[1], 1, MOST_SIGNS)
    if sample.shape[1] != dimension:
        raise ValueError(
            f"sample must have {dimension} columns, as embedding has; got shape {sample.shape}."
        )
    own, theirs = principal_frame("embedding", points), principal_frame("sample", sample)
    first, second = (np.einsum("ia,ib,ic->abc", x, x, x) for x in (points @ own, sample @ theirs))
    signs = np.array([*itertools.product((1.0, -1.0), repeat=dimension)])
    agreement = np.einsum("ka,kb,kc,abc->k", signs, signs, signs, first * second)
    return (own * signs[agreement.argmax()]) @ theirs.T
