"""Tells a passage that answers a question from one that is merely the best there is."""

import math
import sqlite3

from worklore.model.folding import CJK_RUN
from worklore.recall.search.scoring import Matches, Scorer, Scores

# In closeness, plus the share of the question's words that the passage has, less the doubt.
# It rises with crowding, from that of a handful of passages to that of several hundred.
_ANSWERS_AMONG_FEW, _ANSWERS_AMONG_MANY, _MANY = 0.95, 1.45, math.log(600)
# Once one passage answers, the workspace knows the subject, and others may fall short by this.
_LEEWAY = 0.4
# But beside a clear answer, a far poorer one is noise.
_BEHIND_THE_BEST = 1.0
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

    def close_enough(self, matches: Matches, closeness: Scores, crowding: float) -> set[int]:
        """The passages that answer by their meaning."""
        sure = {
            key: value + self._scorer.coverage(matches, key) - self._doubt
            for key, value in closeness.items()
        }
        rise = (_ANSWERS_AMONG_MANY - _ANSWERS_AMONG_FEW) * min(crowding / _MANY, 1)
        needed, best = _ANSWERS_AMONG_FEW + rise, max(sure.values(), default=0)
        least = max(needed - _LEEWAY, best - _BEHIND_THE_BEST)
        return {key for key, value in sure.items() if value >= least and best >= needed}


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
