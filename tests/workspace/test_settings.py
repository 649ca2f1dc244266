import pytest


def test_settings_as_windows_saves_them(project):
    text = "\ufefflanguage = 'zh_CN'\r\n[sources]\r\n\tinclude = ['.\\docs\\*.md']"
    project.write("worklore.toml", text)
    settings = project.read().settings
    assert (settings.language, settings.sources.include) == ("zh", ["docs/*.md"])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('title = "A"\nlanguage = “zh”', 2, "not valid TOML"),
        ('[sources]\ninclude = ["docs\\adr"]', 2, "forward slashes"),
        ("[publish]\nexclude = []\n# exclud = []\nexclud = []", 4, "`publish.exclud` is not a"),
        ('title = "A"\npublish.exclud = []', 2, "`publish.exclud` is not a"),
        ('title = "A"\n[source]\ninclude = []', 2, "`source` is not a known key"),
        ('title = "A"\n[publish]\ntitle = "B"', 3, "`publish.title` is not a"),
        ('title =\u3000"A"', 1, "full-width space"),
        ('```toml\ntitle = "A"\n```', 1, "code fence"),
        ('[sources]\ninclude = "docs/*.md"', 2, "should be a list"),
        ('[sources]\ninclude = ["../*.md"]', 2, "relative to the repository"),
        ('title = "A"\nsources = ["docs"]', 2, "should hold keys"),
    ],
)
def test_a_wrong_setting_is_named_at_its_line(project, text, line, cause):
    project.write("worklore.toml", text)
    [error] = project.check()
    assert error[:4] == (".worklore/worklore.toml", line, "error", "bad-settings")
    assert cause in error.message
