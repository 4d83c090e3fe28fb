"""Rotated axes change places between fits. Their directions and names go with them."""

import numpy as np
import pandas as pd
import pytest
from support import analysis_of, refitted

from pcaviewer.engine.fit.axis_names import NamedAxis
from pcaviewer.engine.fit.fitting import aligned


def traits(seed=0):
    """Six items of trait a, five of b and four of c, so the axes come in that order. The traits oppose one another."""
    random, sizes = np.random.default_rng(seed), [6, 5, 4]
    hidden = random.normal(size=(400, 3)) @ np.linalg.cholesky(1.2 * np.eye(3) - 0.2).T
    names = [f"{trait}{j}" for trait, size in zip("abc", sizes, strict=True) for j in range(size)]
    return pd.DataFrame(np.repeat(hidden, sizes, axis=1) + random.normal(0, 0.5, (400, 15)), columns=names).round(2)


def axis_of(analysis, item):
    """The title of the axis that the item loads on, and the sign of that loading."""
    loadings = analysis.ordination.loadings[analysis.model.variables.index(item), : analysis.ordination.n_rotated]
    axis = int(np.abs(loadings).argmax())
    return analysis.ordination.title(axis), np.sign(loadings[axis])


def without(*items):
    return dict.fromkeys(items, "unused")


@pytest.mark.parametrize("rotate", ["varimax", "promax"])
@pytest.mark.parametrize("seed", range(4))
def test_changing_places_adds_no_flip(rotate, seed):
    before = analysis_of(traits(seed), rotate=rotate, components=3)
    after = aligned(refitted(before, rotate=rotate, components=3, roles=without("a1", "a2", "a3")), before)
    assert [axis_of(after, item) for item in ("a0", "b0", "c0")] == [("RC3", 1), ("RC1", 1), ("RC2", 1)]
    assert after.recipe.rotated_flips == ()


def test_the_flip_and_name_of_an_axis_that_has_gone_pass_to_no_other():
    choices = {"rotate": "varimax", "rotated_flips": (0,)}
    before = analysis_of(traits(), components=3, named_axes=(NamedAxis("RC1", "a"), NamedAxis("RC2", "b")), **choices)
    gone = without(*(f"a{j}" for j in range(6)))
    after = aligned(refitted(before, components=2, roles=gone, named_axes=before.recipe.named_axes, **choices), before)
    assert [axis_of(after, item) for item in ("b0", "c0")] == [("RC1: b", 1), ("RC2", 1)]
    back = refitted(after, rotate="varimax", components=3, named_axes=after.recipe.named_axes)
    assert [axis_of(back, item)[0] for item in ("a0", "b0")] == ["RC1: a", "RC2: b"]


@pytest.mark.parametrize("patient", [True, False])
def test_a_flip_and_a_name_follow_their_axis_in_the_window_and_through_undo(user, tmp_path, patient):
    traits().to_csv(tmp_path / "traits.csv", index=False)
    user.drop(tmp_path / "traits.csv")
    user.edit(rotate="promax")
    user.wait()
    user.edit(name_axis=["1=calm"])
    user.wait()
    user.edit(flip=["RC1"])
    if patient:
        user.wait()
    user.edit(exclude=["a1", "a2", "a3"])
    user.wait()
    assert axis_of(user.session.analysis, "a0") == ("RC3: calm", -1)
    assert user.session.document.recipe.rotated_flips == (2,)
    user.press("Ctrl+Z")
    assert axis_of(user.session.analysis, "a0") == ("RC1: calm", -1)
    assert user.session.document.recipe.rotated_flips == (0,)
