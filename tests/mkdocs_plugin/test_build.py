"""`worklore init`, `worklore build` and `mkdocs build`, as processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.project import journal_block
from support.sites import Html, files_in, mkdocs

CHECKOUT = Path(__file__).parents[2]


def page(folder, url):
    return Html((folder / url / "index.html").read_text("utf-8"))


def test_build_needs_no_set_up_and_leaves_git_clean(repo):
    repo.journal(journal_block(1, "Page the export"))
    (repo.path / "mkdocs.yml").write_text("site_name: Someone else's\n")
    repo.commit()

    repo.run("build")

    site = repo.root / ".cache" / "site"
    assert "Page the export" in page(site, "sessions").text
    assert (site / "pagefind" / "pagefind.js").is_file()
    assert repo.git("status", "--porcelain") == ""
    assert not [name for name, content in files_in(site).items() if b"WORKLORE" in content]


def test_the_same_input_gives_the_same_bytes_cold_or_warm(project, tmp_path):
    shutil.copytree(CHECKOUT / "site_src" / "example", project.root, dirs_exist_ok=True)
    shutil.rmtree(project.root / ".cache", ignore_errors=True)
    project.run("build", "--site-dir", tmp_path / "site", env={"PYTHONHASHSEED": "1"})
    cold = files_in(tmp_path / "site")

    another_day = {"PYTHONHASHSEED": "2", "SOURCE_DATE_EPOCH": "86400", "TZ": "Asia/Shanghai"}
    project.run("build", "--site-dir", tmp_path / "site", env=another_day)
    shutil.rmtree(project.root / ".cache")
    project.run("build", "--site-dir", tmp_path / "again", env=another_day)

    assert files_in(tmp_path / "site") == cold
    assert files_in(tmp_path / "again") == cold


def test_a_large_site_built_by_workers_has_every_page_and_loses_removed_ones(project, tmp_path):
    files = [project.record(f"s-{number}") for number in range(1700)]
    site = tmp_path / "site"
    project.run("build", "--no-search", "--site-dir", site)
    assert len(list(site.glob("sessions/s-*/index.html"))) == 1700
    assert not (site / "pagefind").exists()

    files[0].unlink()
    project.record("s-1", title="Retitled")
    project.run("build", "--no-search", "--site-dir", site)
    project.run("build", "--no-search", "--site-dir", tmp_path / "cold")

    assert not (site / "sessions" / "s-0").exists()
    assert files_in(site) == files_in(tmp_path / "cold")


def test_an_error_fails_the_build_and_leaves_the_previous_site(project):
    project.run("init")
    assert mkdocs(project.path, "build").returncode == 0
    before = files_in(project.path / "site")
    project.page("rule-a", "A rule [src: invented].", ["invented"])
    project.write("workspace/ana/sessions/s-1.md", "---\n{}\n")

    done = mkdocs(project.path, "build")

    assert done.returncode == 1
    assert "wiki/pages/rule-a.md:13: error[unknown-source]" in done.stderr
    assert "sessions/s-1.md:1: error[bad-front-matter]" in done.stderr
    assert files_in(project.path / "site") == before


def test_a_warning_fails_only_a_strict_build(project):
    project.page("overview", "Nobody said this.")
    project.run("build", "--no-search")
    assert "uncited-claim" in project.run("build", "--strict", status=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="the failing Pagefind is a shell script")
def test_a_failing_pagefind_gives_a_plain_message_and_leaves_the_previous_site(project, tmp_path):
    project.record("s-1")
    project.run("build", "--no-search", "--site-dir", tmp_path / "site")
    before = files_in(tmp_path / "site")
    project.record("s-2")
    broken = tmp_path / "pagefind"
    broken.write_text("#!/bin/sh\necho out of luck >&2\nexit 3\n")
    broken.chmod(0o755)
    (tmp_path / "pagefind_bin.py").write_text(
        f"def get_executable():\n    return {str(broken)!r}\n"
    )

    done = project.run(
        "build", "--site-dir", tmp_path / "site", status=1, env={"PYTHONPATH": str(tmp_path)}
    )

    assert "out of luck" in done.stderr
    assert files_in(tmp_path / "site") == before


def test_site_dir_never_empties_a_folder_that_is_not_a_build(project):
    (project.path / "notes.txt").write_text("mine")
    assert "--site-dir" in project.run("build", "--site-dir", ".", status=1).stderr
    assert (project.path / "notes.txt").read_text() == "mine"


def test_init_overwrites_nothing_and_ignores_what_is_local(repo):
    (repo.path / ".gitignore").write_bytes(b"*.log\r\n*.tmp")
    repo.page("overview", "## Mine")
    mine = (repo.root / "wiki/pages/overview.md").read_bytes()

    repo.run("init", "--developer", "林晓")
    repo.commit()
    repo.run("init", "--developer", "other")
    assert mkdocs(repo.path, "build", "--strict").returncode == 0

    assert repo.git("status", "--porcelain") == ""
    assert ".developer" not in repo.git("ls-files")
    assert (repo.root / ".developer").read_text("utf-8") == "name=林晓\n"
    assert (repo.path / ".gitignore").read_bytes() == b"*.log\r\n*.tmp\r\n/site/\r\n"
    assert (repo.root / "wiki/pages/overview.md").read_bytes() == mine
    assert len(repo.read().pages) == 5


def test_an_existing_material_site_keeps_its_pages_and_its_search(project):
    project.record("s-1", title="Page the export")
    docs = project.path / "docs"
    (docs / "tasks").mkdir(parents=True)
    (docs / "index.md").write_text("# Welcome\n")
    (docs / "tasks" / "index.md").write_text("# Our own tasks page\n")
    (project.path / "mkdocs.yml").write_text(
        "site_name: Docs\nsite_url: https://example.org/docs/\n"
        "theme: {name: material, features: [navigation.tabs]}\nplugins: [search, worklore]\n"
    )

    assert mkdocs(project.path, "build", "--strict").returncode == 0

    site = project.path / "site"
    assert "Welcome" in page(site, "").text
    assert "Our own tasks page" in page(site, "tasks").text
    assert "Page the export" in page(site, "workspace").text
    assert "workspace/" in page(site, "").links
    session = page(site, "sessions/s-1")
    assert session.all("li", "md-tabs__item--active")
    assert session.all("a", "wl-search-link")[0]["href"] == "../../search/"
    assert len(page(site, "").all("li", "md-tabs__item--active")) == 1
    index = (site / "search" / "search_index.json").read_text("utf-8")
    assert "Welcome" in index
    assert "WORKLORE" not in index
    canonical = {"rel": "canonical", "href": "https://example.org/docs/sessions/s-1/"}
    assert canonical in page(site, "sessions/s-1").all("link")
    sitemap = (site / "sitemap.xml").read_text("utf-8")
    assert "https://example.org/docs/sessions/s-1/" in sitemap
    assert "frame" not in sitemap


def test_materials_usual_settings_reach_generated_pages(project):
    project.record("s-1")
    project.write("worklore.toml", 'language = "zh-CN"')
    for name, text in {
        "docs/guide.md": "# Guide",
        "docs/logo.svg": "<svg/>",
        "docs/extra.js": "",
        "custom/main.html": '{% extends "base.html" %}{% block announce %}Notice{% endblock %}',
        "mkdocs.yml": "site_name: Docs\nuse_directory_urls: false\nextra_javascript: [extra.js]\n"
        "theme: {name: worklore, logo: logo.svg, custom_dir: custom, palette: {primary: teal}}\n"
        "plugins: [worklore]\nnav:\n  - guide.md\n  - History: sessions/\n",
    }.items():
        (project.path / name).parent.mkdir(exist_ok=True)
        (project.path / name).write_text(text)

    done = mkdocs(project.path, "build", "--strict")

    assert done.returncode == 0, done.stderr
    session = page(project.path / "site", "sessions/s-1")
    assert session.all("html")[0]["lang"] == "zh"
    assert session.all("body")[0]["data-md-color-primary"] == "teal"
    assert session.all("img")[0]["src"] == "../../logo.svg"
    assert {"src": "../../extra.js"} in session.all("script")
    assert "Notice" in session.text
    navigation = [link["href"] for link in session.all("a", "md-nav__link")]
    assert navigation == ["../../guide.html", "../../sessions/"]


def test_this_projects_site_builds_strictly_with_no_dead_link(tmp_path):
    done = mkdocs(CHECKOUT, "build", "--strict", "--site-dir", tmp_path / "site")
    assert done.returncode == 0, done.stderr

    lychee = shutil.which("lychee", path=Path(sys.executable).parent) or "lychee"
    options = ["--offline", "--include-fragments", "--index-files", "index.html", "--no-progress"]
    checked = subprocess.run(
        [lychee, *options, "--root-dir", tmp_path / "site", tmp_path / "site"],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert checked.returncode == 0, checked.stdout


def test_a_site_folder_of_the_users_own_is_neither_emptied_nor_ignored(repo):
    (repo.path / "site").mkdir()
    (repo.path / "site" / "draft.html").write_text("mine")
    repo.run("init")

    assert mkdocs(repo.path, "build").returncode == 0
    assert mkdocs(repo.path, "build", "--site-dir", "site").returncode == 1

    assert files_in(repo.path / "site") == {"draft.html": b"mine"}
    repo.commit()
    assert [name for name in repo.git("ls-files").split() if "site" in name] == ["site/draft.html"]


def test_init_restores_a_missing_docs_folder_and_stays_inside_a_lone_workspace(project, tmp_path):
    project.run("init")
    shutil.rmtree(project.root / "docs")
    project.run("init")
    assert (project.root / "docs").is_dir()

    assert "WORKLORE_ROOT" in project.run("init", "--root", tmp_path / "home" / "notes").stdout
    assert [each.name for each in (tmp_path / "home").iterdir()] == ["notes"]


def test_an_inherited_plugin_list_counts(project):
    (project.path / "docs").mkdir()
    (project.path / "base.yml").write_text("theme: worklore\nplugins: [worklore]\n")
    (project.path / "mkdocs.yml").write_text("INHERIT: base.yml\nsite_name: Inherited\n")
    project.run("build", "--no-search")
    assert "Inherited" in page(project.path / "site", "").text


@pytest.mark.skipif(os.name == "nt", reason="limits a file's size with ulimit")
def test_a_failed_write_is_a_plain_message_with_its_path(project):
    project.run("init")
    script = 'ulimit -f 60; exec "$0" -B -m mkdocs build'
    done = subprocess.run(
        ["sh", "-c", script, sys.executable], cwd=project.path, capture_output=True, check=False
    )
    assert done.returncode == 1
    assert b"Traceback" not in done.stderr
    assert str(project.path / "site").encode() in done.stderr.splitlines()[-1]


def test_a_site_past_the_pages_limit_gets_a_warning_also_when_it_is_reused(project, tmp_path):
    project.record("s-1", "Words. " * 20_000)
    (tmp_path / "sitecustomize.py").write_text(
        "import worklore.site.build.output as output\noutput.PAGES_LIMIT_BYTES = 400_000\n"
    )
    small_limit = {"PYTHONPATH": str(tmp_path)}
    for _ in range(2):
        assert "GitHub Pages" in project.run("build", "--no-search", env=small_limit).stderr
    project.record("s-1", "Few words.")
    assert "GitHub Pages" not in project.run("build", "--no-search", env=small_limit).stderr
