"""Tells a passage that answers a question from one that is merely the best there is."""

import sqlite3

from worklore.model.folding import CJK_RUN
from worklore.recall.search.query import Query
from worklore.recall.search.scoring import Matches, Scorer, Scores

# In closeness, plus the share of the question's words that the passage has, less the doubts.
_ANSWERS = 1.4
# Once one passage answers, the workspace knows the subject, and others need not be as close.
_ALSO_ANSWERS = 0.9
_UNKNOWN_WORDS_DOUBT = 2.0
_UNKNOWN_NAME_DOUBT = 1.0
# With this many passages in a language, that a word of it never occurs starts to mean something.
_TELLING_PASSAGES = 50
_COMMONEST_WORDS = {False: "the OR and OR to", True: "的 OR の OR 다"}


def enough_coverage(query: Query) -> float:
    """The share of the query that an excerpt must exceed, with its title and heading.

    The longer a question is, the more of it is the asker's own wording.
    """
    return max(0.33, min(0.5, 1.7 / query.length))


def answering_passages(
    db: sqlite3.Connection, scorer: Scorer, matches: Matches, closeness: Scores
) -> set[int]:
    """The passages that answer by their meaning.

    Closeness alone cannot tell: a question about signing in with Okta is close to any passage about
    signing in. What gives it away is that the workspace never uses some of its words.
    """
    if not closeness:
        return set()
    doubt = _doubt(db, scorer)
    sure = {key: value + scorer.coverage(matches, key) - doubt for key, value in closeness.items()}
    if max(sure.values()) < _ANSWERS:
        return set()
    return {key for key, value in sure.items() if value >= _ALSO_ANSWERS}


def _doubt(db: sqlite3.Connection, scorer: Scorer) -> float:
    query = scorer.query
    # A workspace in Chinese lacks most English words, whatever it knows.
    [in_language] = db.execute(
        "SELECT count(*) FROM passage_words WHERE passage_words MATCH ?",
        (_COMMONEST_WORDS[CJK_RUN.search(query.text) is not None],),
    ).fetchone()
    trust = in_language / (in_language + _TELLING_PASSAGES)
    lacks_name = any(
        term.text in query.names and not found for term, found in scorer.matches.items()
    )
    return float(
        _UNKNOWN_WORDS_DOUBT * scorer.unknown_share * trust + _UNKNOWN_NAME_DOUBT * lacks_name
    )
