"""Reads one wiki page, and checks what can be told from the page alone."""

from collections.abc import Iterator

from worklore.diagnostics import Diagnostic, InvalidFileError, problem
from worklore.model.ids import digest, slugify
from worklore.model.masking import mask, mask_value
from worklore.model.settings import Language
from worklore.model.task import strings_in
from worklore.model.text import Part
from worklore.model.wiki_page import (
    DETAIL_PREFIXES,
    SKELETON,
    SKELETON_SLUGS,
    SLUG,
    TOPIC_DEFAULTS,
    TOPIC_SLUG,
    PageFields,
    WikiPage,
)
from worklore.workspace.formats.front_matter import read_front_matter, with_front_matter
from worklore.workspace.formats.validation import validate


def read_page(raw: str, path: str) -> tuple[WikiPage | None, list[Diagnostic]]:
    """The page, unless it is too broken to show, and its problems."""
    slug = path.rpartition("/")[2].removesuffix(".md")
    file = Part(path, 1, mask(raw), "file")
    try:
        stored, body = read_front_matter(raw, path)
        if stored.get("kind") == "topic":
            stored = TOPIC_DEFAULTS | stored
        if isinstance(stored.get("aliases"), str):
            stored["aliases"] = strings_in(stored["aliases"])  # As in a document, one is a list.
        fields = validate(PageFields, mask_value(stored, raw), file, "invalid-page")
    except InvalidFileError as error:
        return None, list(error.diagnostics)
    page = WikiPage(
        id=slug,
        title=fields.title,
        path=path,
        digest=digest(raw.strip()),
        files=(file,),
        fields=fields,
        body=Part(path, body.line, mask(body.text), "document"),
    )
    is_topic, problems = fields.kind == "topic", list(_kind_problems(page))
    if not (TOPIC_SLUG if is_topic else SLUG).fullmatch(slug):
        what = f"`{slug}` is not a slug: use lower-case ASCII letters, digits and hyphens."
        remedy = f"Rename the file, for example to `{slugify(slug) or 'term-name'}.md`."
        return None, [problem("bad-slug", path, 1, what, remedy), *problems]
    named = is_topic or slug.startswith((*SKELETON_SLUGS, *DETAIL_PREFIXES.values()))
    return page if named else None, problems


def _kind_problems(page: WikiPage) -> Iterator[Diagnostic]:
    def at(key: str, code: str, what: str, remedy: str) -> Diagnostic:
        return problem(code, page.path, page.files[0].line_of_key(key), what, remedy)

    slug, kind = page.slug, page.fields.kind
    prefix = DETAIL_PREFIXES.get(kind)
    if slug in SKELETON_SLUGS and kind != slug:
        yield at(
            "kind", "wrong-kind", f"This skeleton page has kind `{kind}`.", f"Make it `{slug}`."
        )
    elif prefix is None and kind not in (slug, "topic"):
        remedy = f"Give this page one of the kinds {', '.join(DETAIL_PREFIXES)} or topic."
        yield at("kind", "wrong-kind", f"Only `{kind}.md` has kind `{kind}`.", remedy)
    elif prefix and (not slug.startswith(prefix) or slug == prefix):
        what = f"The slug of a page of kind `{kind}` is `{prefix}` and a name."
        yield at("kind", "wrong-kind", what, "Rename the file, or make the kind `topic`.")
    if prefix and not page.fields.source_ids:
        what = f"A page of kind `{kind}` needs a source."
        yield at("source_ids", "missing-sources", what, "List one in `source_ids` and cite it.")
    if page.status not in (None, "open", "resolved"):
        what = f"`status` is `{page.status}`."
        yield at("status", "invalid-page", what, "Make it `open` or `resolved`.")


def skeleton_files(language: Language | None) -> dict[str, str]:
    """Each skeleton page's text, by slug. It holds no time, so two branches write the same."""
    return {
        slug: with_front_matter(
            {
                "title": page.title,
                "kind": slug,
                "source_ids": [],
                "last_maintained_at": None,
                "last_maintained_by": "skeleton",
            },
            page.text,
        )
        for slug, page in SKELETON[language or "en"].items()
    }
