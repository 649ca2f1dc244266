import random

import pytest

from fuzz.properties import PIECES


@pytest.mark.parametrize("holds", PIECES, ids=lambda holds: holds.__name__)
def test_the_property_holds_for_seeded_text(holds):
    chance = random.Random(8)
    for _ in range(500):
        holds("".join(chance.choices(PIECES[holds], k=chance.randint(1, 25))))
