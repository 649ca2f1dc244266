"""Tells a real secret from a name, a variable or a stand-in that is written in its place."""

import re

_VARIABLE = re.compile(
    r"\$(?:[({].*|[A-Z_][A-Z0-9_]*(?:\W.*)?|[a-z_][A-Za-z_:.]*)|%(?:\(.*|[sv]|\w+%)|[#@]?\{.*|<.*|\[.*"
)
_DOLLAR_WORD = re.compile(r"\$[a-z][A-Za-z]{5,}")
# What a variable that holds a password is called.
_HOLDER = re.compile(r"(?i)pass|pw|token|key|cred|auth|(?:\$|my|db|api|app|user|client)secret")
_OBVIOUS = re.compile(
    r"(?i)\*{3}|\.{3}|…|x{4}|(?<![a-z0-9])(?:your|example|dummy|fake|placeholder|redacted|masked"
    r"|change[_-]?(?:me|this|it)|replace|xxx)(?![a-z0-9])"
)
_USUAL_WORD = re.compile(
    r"(?i)pass|pwd|secret|token|key|required|optional|string|true|false|null|none|empty|default"
    r"|(?:en|dis)abled"
    r"|(?<![a-z])(?:dev|local|test|demo|sample|value|here|admin|root|postgres|minio|mysql)"
)
# What people say about a password: how it is hashed, how long it is, or which version.
_TERM = re.compile(
    r"(?i)(?:base(?:32|64)|sha-?(?:1|256|512)|md5|(?:aes|[ehr]s)-?256|utf-?8|argon2i?d?|pbkdf2)"
    r"(?:[_-][a-z]+)*|\d{1,4}-(?:bit|byte|char|digit)\w*|v\d+(?:\.\d+)+"
)
_CODE = re.compile(r"[A-Za-z_][\w]*(?:\??\.[A-Za-z_]+\d{0,2})+[!?]?|[\w.:]+[(\[<].*|[&*!]\w+")
# Names in which a digit is no sign of a password: `bytes32`, `password1_field`, `new_password2`.
_NAME_WITH_DIGIT = re.compile(
    r"[A-Za-z_]+(?:32|64|256)[A-Za-z_]*|(?=.*(?:passw|pwd))[a-z]+\d?(?:_[a-z]+\d?)+"
)
# Such as `Jo.Smith84`, which only a digit tells from an attribute or a file.
_DOTTED_PASSWORD = re.compile(r"(?=.*\d)[A-Za-z\d]+\.[A-Za-z\d]+")
_PATH = re.compile(
    r"(?:~|\.{0,2})/[a-z_.][\w.-]*(?:/[\w.-]*)*|[\w./\\-]+\.[a-z]{2,4}|(?:[A-Za-z]:|\.{1,2})\\.*"
)
# Where letters and digits, or upper and lower case, meet.
_SEAM = re.compile(r"(?<=[A-Za-z])\d|(?<=\d)[A-Za-z]|(?<=[a-z])[A-Z](?![a-z]{2})")
_SHORTEST_KEY = 12
_SHORTEST_PASSWORD = 6


def is_stand_in(value: str) -> bool:
    """A variable, or something that says that it is only an example."""
    is_variable = _VARIABLE.fullmatch(value) and not has_random_word(value)
    return bool(is_variable or _OBVIOUS.search(value)) or len(set(value)) < 3


def is_spelt_with_dollar(value: str) -> bool:
    """Whether `$` stands for an S, as in `$unshine`, and starts no variable such as `$dbPass`."""
    return bool(_DOLLAR_WORD.fullmatch(value)) and not _HOLDER.search(value)


def has_random_word(value: str) -> bool:
    """Letters and digits in such a mix are no name, whatever brackets stand around them."""
    return any(len(_SEAM.findall(word)) >= 4 for word in re.findall(r"[A-Za-z0-9]{5,}", value))


def looks_generated(value: str) -> bool:
    """Names such as `oauth2-client-v2` have few seams, and a random string has many."""
    if len(value) < _SHORTEST_KEY or is_stand_in(value) or _is_code(value):
        return False
    seams = len(_SEAM.findall(value))
    return seams >= 4 or (
        (seams >= 2 and re.search(r"[A-Za-z0-9]{16}", value) is not None)
        and (sum(map(str.isdigit, value)) >= 4)
    )


def could_be_password(value: str, *, is_literal: bool) -> bool:
    """`is_literal` says that the syntax allows no name of a variable or a type there."""
    if len(value) < _SHORTEST_PASSWORD or is_stand_in(value) or _TERM.fullmatch(value):
        return False
    if _is_code(value):
        return is_literal and _DOTTED_PASSWORD.fullmatch(value) is not None
    if re.search(r"\d|[!@#$%^&*+].", value):
        return is_literal or not _NAME_WITH_DIGIT.fullmatch(value)
    return is_literal and not _is_usual(value)


def _is_usual(value: str) -> bool:
    """`test_password` is a name and `mypassword` an example, but `supersecretkey` is in use."""
    if value.isalpha() and value.islower():
        return _USUAL_WORD.sub("", value) in ("", "my", "word", "myword")
    return _USUAL_WORD.search(value) is not None


def _is_code(value: str) -> bool:
    is_shaped = _PATH.fullmatch(value) or (_CODE.fullmatch(value) and not has_random_word(value))
    # Random base64 can start with a slash, and some keys have dots.
    return "://" in value or (bool(is_shaped) and len(_SEAM.findall(value)) < 6)
