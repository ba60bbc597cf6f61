"""The terminal's headline says what is in doubt."""

import pytest

from ductda.reporting.verdict import Findings


@pytest.mark.parametrize(
    ("loops", "conclusive", "headline"),
    [
        (4, False, "cannot tell how many; 4 stand out from noise"),
        (0, False, "cannot tell; 0 stand out from noise"),
        (1, True, "1 stands out from noise"),
    ],
)
def test_doubt_beside_loops_that_stand_out_is_about_their_number(loops, conclusive, headline):
    assert dict(Findings(loops, conclusive, [None]).lines())["loops"] == headline
