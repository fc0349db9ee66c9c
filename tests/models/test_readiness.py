import numpy as np
from scipy.special import expit

from models.bodies.figure import NAMES
from models.bodies.generator import Generator
from models.common.core import SHIPPED
from models.readiness.train import fit, ranking
from models.readiness.trials import animate, is_whole, run_trial


def test_the_fit_finds_the_sign_that_matters_and_lets_none_speak_for_a_rig():
    rng = np.random.default_rng(0)
    signs = rng.normal(size=(2000, 3))
    is_good = rng.random(2000) < expit(1 - 2 * signs[:, 0] + signs[:, 1])
    bias, weights, usual = fit(signs, is_good, free=1)
    assert weights[0] > 1.3
    assert weights[1] == 0
    assert abs(weights[2]) < 0.2
    chances = expit(bias + (usual - signs) @ weights)
    assert abs(chances.mean() - is_good.mean()) < 0.01
    assert ranking(chances, is_good) > 80


def test_a_trial_rigs_a_body_and_plays_its_motions(tmp_path):
    path = tmp_path / "body.glb"
    trial = run_trial(Generator([], np.zeros((0, len(NAMES), 3))), np.random.default_rng(3), SHIPPED, path)
    assert 0 < trial.confidence < 1
    assert all(np.isfinite(signs).all() for signs in trial.signs.values())
    assert not is_whole(tmp_path / "moved/body.glb")
    animate([path], trial.motions, tmp_path / "moved")
    assert is_whole(tmp_path / "moved/body.glb")
