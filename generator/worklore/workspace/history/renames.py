"""Follows a file from the name that it once had to the one that it has now."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from worklore.model.commit import GitCommit


class Renames:
    """The renames in `commits`, which are newest first. A commit's `age` is its place in them."""

    def __init__(self, commits: Sequence[GitCommit], present: Container[str]) -> None:
        self._present = present
        self._moves: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for age, commit in enumerate(commits):
            for _, path, old_path in () if commit.is_merge else commit.changes:
                if old_path:
                    self._moves[old_path].append((age, path))

    def current(self, path: str, age: int = 0) -> str:
        """The present name of the file that was at `path` just after the commit of that age."""
        seen = set()
        while path in self._moves:
            moves = [move for move in self._moves[path] if move not in seen]
            later = [move for move in moves if move[0] < age]
            # A branch may go on changing a file that another has renamed already.
            if not later and (path in self._present or not moves):
                break
            age, path = move = later[-1] if later else moves[0]
            seen.add(move)
        return path

    def present_names(self) -> dict[str, str]:
        """By each name that a file was moved away from, and that no file has now."""
        return {old: self.current(old) for old in self._moves if old not in self._present}

    def current_folder(self, folder: str) -> str:
        """Where most of the files that left `folder` are now, under the names they had in it."""
        places: Counter[str] = Counter()
        for old, new in self.present_names().items():
            within = old.removeprefix(folder)
            if old.startswith(f"{folder}/") and new.endswith(within) and new in self._present:
                places[new.removesuffix(within)] += 1
        return max(places, key=places.__getitem__, default=folder)
