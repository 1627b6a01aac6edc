"""The maintainer's tools never pass over a name in silence."""

import pytest

from tools import mutate, refresh


@pytest.mark.parametrize(
    ("tool", "name", "words"),
    [
        (mutate, "q-update", 'Did you mean "q_update"'),
        (mutate, "nudge", "nudge has no code"),
        (refresh, "99", "No notebook has '99'"),
    ],
)
def test_a_name_that_picks_nothing_is_an_error(tool, name, words):
    with pytest.raises(SystemExit, match=words):
        tool.main([name])


def test_mutate_reports_on_the_exercise_named(capsys):
    mutate.main(["safe_guess"])
    assert capsys.readouterr().out.startswith("safe_guess: 0 of ")
