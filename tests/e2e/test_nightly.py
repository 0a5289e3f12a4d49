"""examples/nightly.sh, night after night. No test here judges a speed."""

import pytest

from support import ROOT, Commtest, fault


@pytest.mark.slow
def test_the_first_nights_make_baselines_and_a_new_defect_fails(tmp_path):
    script = Commtest(tmp_path, ROOT / "examples" / "nightly.sh")
    for night in range(3):
        result = script.plain()
        assert result.code == 0, result.output
        assert len(list(tmp_path.glob("baseline/*.json"))) == night + 1
    accepted = (tmp_path / "accepted.json").read_text()

    result = script.plain(env=fault("op", "allreduce-wrong-on-last-rank"))
    assert result.code == 1, result.output
    assert "<failure" in (tmp_path / "tests.xml").read_text()
    assert (tmp_path / "speed.xml").exists()
    assert (tmp_path / "accepted.json").read_text() == accepted
