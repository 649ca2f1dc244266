"""The workspace's sessions, tasks and wiki pages, as a project for each other site generator.

Each gets one plain Markdown page per item and nothing else to do: no navigation, lists, cross-links
or validation. Worklore's own build makes all of those as well.
"""

import json
from collections.abc import Iterator
from pathlib import Path

HUGO_FILES = {
    "hugo.toml": """\
baseURL = "/"
disableKinds = ["home", "section", "taxonomy", "term", "rss", "sitemap", "404"]
""",
    "layouts/single.html": """\
<!doctype html><html lang="en"><meta charset="utf-8"><title>{{ .Title }}</title>
<body><main><h1>{{ .Title }}</h1>{{ .Content }}</main></body></html>
""",
}
# MkDocs and Zensical read the same file.
MATERIAL_FILES = {
    "mkdocs.yml": """\
site_name: Benchmark
theme: {name: material, font: false}
nav: [index.md]
plugins: [search: {enabled: false}]
validation: {nav: {omitted_files: ignore}}
markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences, pymdownx.tasklist]
""",
    "docs/index.md": "# Benchmark\n",
}
PROJECTS = {
    "hugo": (HUGO_FILES, "content"),
    "mkdocs": (MATERIAL_FILES, "docs"),
    "zensical": (MATERIAL_FILES, "docs"),
}


def write_project(tool: str, root: Path, folder: Path) -> int:
    """Write `tool`'s project into `folder`, and return how many pages it must build."""
    files, content = PROJECTS[tool]
    pages = {
        f"{content}/{url}.md": f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\n---\n\n{body}"
        for url, title, body in plain_pages(root)
    }
    for path, text in (files | pages).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return len(pages)


def read_page(file: Path) -> tuple[dict, str]:
    front_matter, body = file.read_text("utf-8").removeprefix("---\n").split("\n---\n", 1)
    return json.loads(front_matter), body


def plain_pages(root: Path) -> Iterator[tuple[str, str, str]]:
    for file in root.glob("workspace/*/sessions/*.md"):
        record, notes = read_page(file)
        yield f"sessions/{file.stem}", record["title"], session_body(record, notes)
    for file in root.glob("tasks/**/task.json"):
        task = json.loads(file.read_text("utf-8"))
        facts = fields(task, "status", "priority", "assignee", "createdAt", "branch")
        requirements = file.with_name("prd.md").read_text("utf-8")
        body = f"{facts}\n\n{task['description']}\n\n{requirements}"
        yield f"tasks/{file.parent.name}", task["title"], body
    for file in root.glob("wiki/pages/*.md"):
        page, body = read_page(file)
        yield f"wiki/{file.stem}", page["title"], body


def fields(data: dict, *keys: str) -> str:
    return " · ".join(f"**{key}** {data[key]}" for key in keys)


def session_body(record: dict, notes: str) -> str:
    lists = {
        "Changes": record["changes"],
        "Tests": record["tests"],
        "Next steps": record["next_steps"],
        "Commits": [f"`{commit['hash']}` {commit['subject']}" for commit in record["commits"]],
        "Paths": [f"`{path}`" for path in record["paths"]],
    }
    sections = [
        f"## {heading}\n\n" + "\n".join(f"- {item}" for item in items)
        for heading, items in lists.items()
        if items
    ]
    facts = fields(record, "developer", "created_at", "status", "branch", "task")
    return "\n\n".join([facts, record["summary"], *sections, notes])
