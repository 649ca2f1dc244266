import hashlib

from worklore.site.build.assets import asset_files

MERMAID = "assets/worklore/vendor/mermaid.js"
# Of dist/mermaid.min.js in Mermaid's own release 11.16.0.
MERMAID_SHA256 = "74d7c46dabca328c2294733910a8aa1ed0c37451776e8d5295da38a2b758fb9b"


def test_mermaid_is_published_only_if_asked_for():
    without, with_it = asset_files(mermaid=False), asset_files(mermaid=True)

    assert set(with_it) - set(without) == {MERMAID}
    assert without["assets/worklore/search/engine.js"].is_file()
    assert without["assets/worklore/vendor/d3.js"].is_file()


def test_the_copy_of_mermaid_is_unaltered():
    content = asset_files(mermaid=True)[MERMAID].read_bytes()

    assert hashlib.sha256(content).hexdigest() == MERMAID_SHA256
