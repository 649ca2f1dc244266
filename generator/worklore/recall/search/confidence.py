"""Tells a passage that answers a question from one that is merely the best there is."""

import math
import sqlite3

from worklore.model.folding import CJK_RUN
from worklore.recall.search.scoring import Matches, Scorer, Scores

# A passage's confidence is its closeness, plus its share of the question's words, less the doubt.
# The more passages there are, the closer one comes by chance. So the confidence that makes an
# answer rises from the first figure, for a handful of passages, to the second, for 600 or more.
_ANSWERS_AMONG_FEW, _ANSWERS_AMONG_MANY, _MANY = 0.95, 1.45, math.log(600)
# Once one passage answers, the workspace knows the subject, and others may fall short by this.
_LEEWAY = 0.4
# But beside a clear answer, a far poorer one is noise.
_BEHIND_THE_BEST = 1.0
_UNKNOWN_WORDS_DOUBT = 2.0
_UNKNOWN_NAME_DOUBT = 1.0
# A missing word means little until the workspace has about this many passages in its language.
_TELLING_PASSAGES = 50
# By whether the question is in Chinese, Japanese or Korean.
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
        confidence = {
            key: value + self._scorer.coverage(matches, key) - self._doubt
            for key, value in closeness.items()
        }
        rise = (_ANSWERS_AMONG_MANY - _ANSWERS_AMONG_FEW) * min(crowding / _MANY, 1)
        needed, best = _ANSWERS_AMONG_FEW + rise, max(confidence.values(), default=0)
        least = max(needed - _LEEWAY, best - _BEHIND_THE_BEST)
        return {key for key, value in confidence.items() if value >= least and best >= needed}


def _doubt(db: sqlite3.Connection, scorer: Scorer) -> float:
    """How much the question uses words and names that the workspace lacks. Zero if it uses none."""
    query, names = scorer.query, scorer.query.names
    # A workspace in Chinese lacks most English words, whatever it knows.
    [in_language] = db.execute(
        "SELECT count(*) FROM passage_words WHERE passage_words MATCH ?",
        (_COMMONEST_WORDS[CJK_RUN.search(query.text) is not None],),
    ).fetchone()
    trust: float = in_language / (in_language + _TELLING_PASSAGES)
    lacks_name = any(term.text in names and not found for term, found in scorer.matches.items())
    return _UNKNOWN_WORDS_DOUBT * scorer.unknown_share * trust + _UNKNOWN_NAME_DOUBT * lacks_name
