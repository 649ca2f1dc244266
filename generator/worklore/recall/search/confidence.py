"""Tells a passage that answers a question from one that is merely the best there is."""

import math
import sqlite3

from worklore.model.folding import CJK_RUN
from worklore.recall.search.scoring import Matches, Scorer, Scores

# In closeness, plus the share of the question's words that the passage has, less the doubt.
_ANSWERS = 1.45
# Once one passage answers, the workspace knows the subject, and others need not be as close.
_ALSO_ANSWERS = 1.05
_UNKNOWN_WORDS_DOUBT = 2.0
_UNKNOWN_NAME_DOUBT = 1.0
# With this many passages in a language, that a word of it never occurs starts to mean something.
_TELLING_PASSAGES = 50
_COMMONEST_WORDS = {False: "the OR and OR to", True: "的 OR の OR 다"}


class Threshold:
    """What a passage must reach to count as an answer to one wording.

    Likeness alone cannot tell: a question about signing in with Okta is like any passage about
    signing in. What gives it away is that the workspace never uses some of its words. The more of
    those there are, the higher the threshold.
    """

    def __init__(self, db: sqlite3.Connection, scorer: Scorer) -> None:
        self._scorer, self._doubt = scorer, _doubt(db, scorer)

    @property
    def coverage(self) -> float:
        """The share of the query that an excerpt must exceed, with its title and heading.

        The longer a question is, the more of it is the asker's own wording.
        """
        share = 0.9 / math.sqrt(self._scorer.query.length)
        return max(0.25, min(0.5, share)) + 0.15 * self._doubt

    def close_enough(self, matches: Matches, closeness: Scores) -> set[int]:
        """The passages that answer by their meaning."""
        sure = {
            key: value + self._scorer.coverage(matches, key) - self._doubt
            for key, value in closeness.items()
        }
        if max(sure.values(), default=0) < _ANSWERS:
            return set()
        return {key for key, value in sure.items() if value >= _ALSO_ANSWERS}


def _doubt(db: sqlite3.Connection, scorer: Scorer) -> float:
    query, names = scorer.query, scorer.query.names
    # A workspace in Chinese lacks most English words, whatever it knows.
    [in_language] = db.execute(
        "SELECT count(*) FROM passage_words WHERE passage_words MATCH ?",
        (_COMMONEST_WORDS[CJK_RUN.search(query.text) is not None],),
    ).fetchone()
    trust: float = in_language / (in_language + _TELLING_PASSAGES)
    lacks_name = any(term.text in names and not found for term, found in scorer.matches.items())
    return _UNKNOWN_WORDS_DOUBT * scorer.unknown_share * trust + _UNKNOWN_NAME_DOUBT * lacks_name
