"""Plays the part of a connected agent, through the Python API."""

import worklore


class Author:
    def __init__(self, project):
        self.project, self.root = project, worklore.find_root(project.root)

    def change(self, slug, text=None, **others):
        """One entry of `pages`, based on the page as it is now."""
        page = self.project.read().pages.get(slug)
        return {"slug": slug, "base": page and page.digest, **(others or {"text": text})}

    def propose(self, source_ids, pages, **options):
        """`pages` is a list of entries, or their texts by slug."""
        if isinstance(pages, dict):
            pages = [self.change(slug, text) for slug, text in pages.items()]
        return worklore.wiki_propose(
            self.root, {"source_ids": list(source_ids), "pages": pages}, **options
        )

    def codes(self, source_ids, pages):
        return {finding["code"] for finding in self.propose(source_ids, pages)["findings"]}

    def backlog(self, *source_ids, **options):
        return worklore.wiki_backlog(self.root, source_ids, **options)
