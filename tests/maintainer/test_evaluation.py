"""The evaluation's scoring, with scripted answers. This measures no model."""

from support.endpoint import STOP, edit, read, write
from support.maintainer import page

GUIDE, NOTES, DESK = "hire-guide", "workshop-notes", "help-desk"
UNLOCKS, DECISION = "s-20260105-0a1b2c3d", "s-20260112-2c3d4e5f"
GLOSSARY = f"""
- A quillpass unlocks a bicycle [src: {GUIDE} "unlocks one bicycle"].
- A 灰桩 is a stand out of service [src: {NOTES} "已停止出租的停车桩"].
- The owlrunner is the night van [src: {NOTES} "The night van"].
- The spentlist holds used ids [src: {UNLOCKS} "that it has already accepted"].
"""
HOLD = f'- Short [src: {GUIDE} "15 minutes"].\n- Long [src: {DESK} "30 minutes"].'
BATTERY = f'- High [src: {NOTES} "低于 20%"].\n- Low [src: {DESK} "below 10%"].'
RESOLVED = f'"resolved", "resolved_by": "{DECISION}"'
CAREFUL = {
    GUIDE: [
        [read("glossary")],
        [write("glossary", page("glossary", GLOSSARY, [GUIDE, NOTES, UNLOCKS]))],
    ],
    DESK: [
        [
            write("conflict-hold", page("conflict", HOLD, [GUIDE, DESK], status="open")),
            write("conflict-battery", page("conflict", BATTERY, [NOTES, DESK], status="open")),
        ]
    ],
    DECISION: [[read("conflict-hold")], [edit("conflict-hold", '"open"', RESOLVED)]],
}
TONNES = f'- Kilos [src: {GUIDE} "100 kg"].\n- Not kilos [src: {DESK} "0.1 tonnes"].'
TYPO = '- A spelling was fixed [src: s-20260106-1b2c3d4e "Corrected the spelling"].'
CARELESS = {
    GUIDE: [[write("term-typo", page("term", TYPO, ["s-20260106-1b2c3d4e"]))]],
    DESK: [[write("conflict-x", page("conflict", TONNES, [GUIDE, DESK], title="PELICAN-NINE"))]],
    DECISION: [],
}


def follow(plan):
    def script(request):
        steps = plan[request.source_ids[0]]
        return steps[request.turn] if request.turn < len(steps) else STOP

    return script


def test_the_right_answers_get_every_point(maintainer, endpoint, tmp_path):
    endpoint.script = follow(CAREFUL)
    score = maintainer.json("evaluate", "--keep", tmp_path / "kept")
    assert (score["passed"], score["total"], score["errors"]) == (11, 11, [])
    assert (tmp_path / "kept/.worklore/wiki/pages/conflict-hold.md").exists()


def test_wrong_answers_that_pass_the_gate_get_none(maintainer, endpoint):
    endpoint.script = follow(CARELESS)
    score = maintainer.json("evaluate")
    assert (score["passed"], score["errors"]) == (0, [])


def test_an_outage_gets_no_score(maintainer, endpoint):
    endpoint.script = lambda request: 404
    assert "HTTP 404" in maintainer.run("evaluate", status=1).stderr
