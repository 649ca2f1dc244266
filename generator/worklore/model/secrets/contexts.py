"""Secrets that are known by what stands beside them: a name, a URL, a header or a command."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from worklore.model.secrets.values import (
    could_be_password,
    has_random_word,
    is_spelt_with_dollar,
    is_stand_in,
    looks_generated,
)


class Context(NamedTuple):
    """One way to write a secret. `pattern` is tried where a lower-case cue starts.

    Its group `hide` is the secret, if `confirms` agrees. With `looks_back`, the pattern is sought
    in that many characters before the cue instead.
    """

    kind: str
    cues: tuple[str, ...]
    pattern: str
    confirms: Callable[[re.Match[str]], bool] = lambda match: not is_stand_in(match["hide"])
    looks_back: int = 0

    def match(self, text: str, cue_at: int) -> re.Match[str] | None:
        if self.looks_back:
            return _compiled(self.pattern).search(text, max(0, cue_at - self.looks_back), cue_at)
        return _compiled(self.pattern).match(text, cue_at)


# Most texts have few of the cues, so a pattern is compiled only when it is first needed.
_compiled = cache(re.compile)

# Between the lines of a key: line ends, real or escaped, and the margin of a diff, a numbered
# listing, a comment, a quotation, a string or grep's output.
_MARGIN = (
    r"(?:(?:\n|\\{1,2}[nr])(?:[^\s\\]{1,200}[:-]\d+[:-]|[\w./-]{1,200}:(?! )|L\d+)?|[^A-Za-z\n])"
)
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\\"]{1,200}+"
_KEY_LINE = rf"{_MARGIN}{{0,120}}?(?:[A-Za-z0-9+/=]{{16,}}+|{_KEY_HEADER})"
_KEY_END = rf"(?:{_MARGIN}{{1,120}}?[A-Za-z][A-Za-z0-9+/=]*+){{0,2}}?{_MARGIN}{{0,120}}?-----END"
_QUOTE = r"(?:\\{0,3}+[\"'`“”‘’]|\*\*)"
# JSON writes a line end as `\n`, and Markdown an underscore as `\_`.
# A quotation mark inside a word closes nothing.
_PLAIN = (
    r"(?:[!#-&(-\[\]-_a-~À-ž]|\\{1,4}+(?![nrtux])[A-Za-z0-9_*$#!]"
    r"|(?<=[A-Za-z0-9]{2})\\{0,3}+[\"'](?=[A-Za-z0-9]))"
)
# The next setting, a closing tag, a link's address, or what ends a sentence or a call.
_VALUE_END = r"[;,&](?:\s|[\w ]{1,30}=|$)|</|\)?\]\(|[)\]}.,;|]{1,8}+(?:[^!-~]|[\"'`\\]|$)"
_BARE = rf"(?:(?!{_VALUE_END}){_PLAIN}){{1,4000}}+"
_QUOTED = rf"(?<=[\"'`“‘])(?:{_PLAIN}| (?=[!-~])){{1,200}}+(?=\\{{0,3}}[\"'`”’])"
_VALUE = rf"{_QUOTE}{{0,2}}+(?P<hide>{_QUOTED}|{_BARE})"
_ASSIGNS = (
    rf"{_QUOTE}{{0,2}}+\]?(?P<sign>"
    r": [|>]-?(?:\n|\\n)[ \t]{1,40}+"
    r"|(?:: ?str(?:ing)? )?[ \t]{0,40}+(?:=>|:=|[=:：＝](?![=:]))[ \t]{0,40}+(?:\*\* ?)?"
    r"| value=|>|(?:\n|\\n)[ \t]{1,40}+value: | ?\| ++"
    rf"|,(?:\s|\\n){{0,40}}+{_QUOTE}?value{_QUOTE}?: ?|, ?(?=\\?[\"'])"
    r"| ?[是为] ?[:：]? ?| is:? |[ \t]{1,40}+"
    r")"
)
# The rest of a clause or a declaration, up to the word or the sign that gives the value.
_LEADS_TO = (
    r"(?P<between>(?:[^\n\\,;=/{.，。]|\\{1,3}\"){0,40}?)"
    r"(?:[:=：(→是为]|成了?|\|\||\?\?| (?:is|was|to|-b|--body) )"
    rf"(?:\s|\\n|```\w*+|(?:\w{{1,20}}\(|[bfru(\[])?{_QUOTE}|\(){{0,40}}+"
)
_SUFFIX = r"(?P<suffix>(?:\\{0,2}[_-][A-Za-z0-9]{1,12}+){0,2}?\d?)"
_NAME_BACKWARDS = re.compile(r" ?(?:(?!n\\)[A-Za-z0-9_.\\-])*+")
_PUBLIC = re.compile(
    r"(?i)pub|cache|idempoten|primary|foreign|partition|sort|object|storage.?key$|dedup|lock"
    r"|row|page|next|continuation|cursor|csrf|site|finger|gpg"
)
_ABOUT_IT = re.compile(r"(?i)[_-](?:ids?|ur[li]|file|path|dir|name|hash|sha\d*|ref|type|digest)$")
_SOMETHING_ELSE = re.compile(
    r"(?i)(?<![a-z])(?:ids?|ur[li]|file|path|dir|name|hash|sha|ref|type|digest|address|masked)"
)
_MIXED = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w!@#$%^&*+/,-]{8,}=*")
_SECRET_KEY = re.compile(
    r"(?i)api|access|secret|priv|account|auth|app|client|master|sign|crypt|licen[cs]e|admin|servi"
    r"|subscription|shared|sdk|session|ak$|aes|hmac|jwt|webhook|deploy|write|consumer"
)
# Eight characters or more, with letters and three digits, or more letters than any word has.
_CHOSEN_KEY = re.compile(r"(?=.{8})(?=.*[A-Za-z]{2})(?:\D*\d){3}|[A-Za-z]{24}")


def _name_before(match: re.Match[str]) -> str:
    start = match.start()
    name = _NAME_BACKWARDS.match(match.string[max(0, start - 60) : start][::-1])
    return name[0][::-1] if name else ""


def _is_assigned_key(match: re.Match[str]) -> bool:
    word, value = match["word"], match["hide"]
    # In a `.env` line, a key may be short or chosen by hand.
    is_setting = word.isupper() and match["sign"] == "=" and not match["suffix"]
    is_chosen = is_setting and _CHOSEN_KEY.match(value) and _is_password(match)
    is_generated = looks_generated(value)
    if not (is_chosen or is_generated) or _ABOUT_IT.search(match["suffix"]):
        return False
    name = _name_before(match)
    if _PUBLIC.search(name) and not word.lower().startswith("secret"):
        return False
    # A key of its own is most often that of a map.
    is_named_secret = _SECRET_KEY.search(name) or (word.isupper() and is_generated)
    if word.lower() == "key" and not is_named_secret:
        return match.string[match.start() - 1] in "?&"
    # In a sentence, a hash may follow the word by chance.
    is_prose = match["sign"].isspace() and not name.endswith(("_", "-"))
    return not is_prose or (len(value) >= 20 and not re.fullmatch(r"[0-9a-f-]+", value))


def _is_assigned_password(match: re.Match[str]) -> bool:
    word, sign, value, name = match["word"], match["sign"], match["hide"], _name_before(match)
    if match["suffix"][1:] or sign.strip() == "|":
        is_chosen = sign == "=" and _MIXED.fullmatch(value) and re.search("[!@#%&*]", value)
        return bool(is_chosen or _is_random_password(value)) and not (
            _ABOUT_IT.search(match["suffix"]) or is_stand_in(value)
        )
    # `pass` is also a verb, and the verdict of a test.
    if word.lower() == "pass" and not (name.endswith(("_", "-", ".")) and sign.strip()):
        return sign.strip() in ("=", ":") and word.islower() and looks_generated(value)
    is_quoted = match.string[match.start("hide") - 1] in "\"'“‘"
    if sign.isspace() and not (name.endswith(("-", "_")) or is_quoted):
        return _is_random_password(value) and not re.fullmatch(r"[0-9a-f-]+", value)
    if " " in value and not (word.isupper() or "phrase" in word.lower()):
        return False  # A label or a message.
    is_setting = sign == "=" and (word.isupper() or match.string[match.start() - 1] in ";?&")
    is_setting = is_setting or (sign.strip() in ("=", ":") and word.isupper() and name != "")
    return could_be_password(value, is_literal=is_setting or (is_quoted and "=" in sign))


def _is_given_later(match: re.Match[str]) -> bool:
    """The further a value stands from its name, the surer it must look by itself."""
    word, value, name = match["word"].lower(), match["hide"], _name_before(match)
    if not (_MIXED.fullmatch(value) and has_random_word(value) and _is_random_password(value)):
        return False
    if _SOMETHING_ELSE.search(match["between"]):
        return False
    if word.startswith(("pass", "密码")):
        return True
    if word == "key":
        before = match.string[max(0, match.start() - 12) : match.start()]
        if not _SECRET_KEY.search(name + before):
            return False
    return len(value) >= 20 and not _PUBLIC.search(name + match["between"])


def _is_random_password(value: str) -> bool:
    return looks_generated(value) or (
        has_random_word(value) and could_be_password(value, is_literal=False)
    )


def _is_password(match: re.Match[str]) -> bool:
    return could_be_password(match["hide"], is_literal=True)


def _is_url_password(match: re.Match[str]) -> bool:
    value = match["hide"]
    if value == match["user"] or (is_stand_in(value) and not is_spelt_with_dollar(value)):
        return False
    # After a slash it is more likely a port and a path.
    if "/" in value:
        return looks_generated(value)
    return not re.fullmatch(r"(?i)(?:my|db)?[_-]?(?:pass(?:w(?:or)?d)?|secret|token)", value)


def _is_generated(match: re.Match[str]) -> bool:
    return looks_generated(match["hide"])


_IN_URL = r"[^\s\"<>`，。；、（）\\]"
CONTEXTS = (
    Context(
        "private-key",
        ("-----begin",),
        r"(?P<hide>-----BEGIN[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:{_KEY_LINE})++(?:{_KEY_END}[A-Z0-9 ]{{1,40}}-----)?)",
        lambda _: True,
    ),
    Context(
        "aws-secret",
        ("secret",),
        r"(?i:secret\\?_?access\\?_?key)[\\\"'` =:：]{1,40}+(?P<hide>[A-Za-z0-9/+]{40})",
        lambda _: True,
    ),
    # As the console's download has it, after its id.
    Context(
        "aws-secret",
        ("akia",),
        r"AKIA[A-Z0-9]{16}[\s,:|\"'`]{1,8}+(?P<hide>[A-Za-z0-9/+]{40})(?![A-Za-z0-9/+])",
        _is_generated,
    ),
    Context(
        "slack-webhook",
        ("hook",),
        r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<hide>[\w/]{30,})",
    ),
    Context(
        "webhook",
        ("hook",),
        r"hook(?:s/\d{15,}+|b2|(?<=/hook))/(?P<hide>[A-Za-z0-9_@/-]{30,}+)",
        _is_generated,
    ),
    Context(
        "bearer-token",
        ("bearer ", "basic ", "auth"),
        r"(?i:bearer|basic|authorization[\\\"']{0,3}: ?[\\\"']{0,3}(?:(?:token|bot|apikey) )?) ?"
        r"(?P<hide>(?:[A-Za-z0-9_.~+/=-]|\\_){15,4000}[A-Za-z0-9=])",
        _is_generated,
    ),
    # The password reaches to the last `@`, since people do not encode theirs.
    *(
        Context(
            "url-password",
            ("://",),
            rf"://(?P<user>(?:(?![/:]){_IN_URL}){{0,100}}+):(?!\d{{1,5}}[/?,)])"
            rf"(?P<hide>(?:{allowed}(?!://){_IN_URL}|\\{{1,2}}[_$!]){{4,200}})@(?=[\w\[$])",
            _is_url_password,
        )
        for allowed in ("(?!/)", "")
    ),
    Context(
        "url-password",
        ("://",),
        r"://(?P<hide>[A-Za-z0-9_-]{20,200}+)(?::x-oauth-basic|:)?@",
        _is_generated,
    ),
    Context(
        "url-password",
        ("oracle:", "sqlplus "),
        rf"(?:oracle:\w{{3,4}}:|sqlplus )\w{{1,100}}+/(?P<hide>{_IN_URL}{{4,200}})@",
    ),
    # Go's drivers write `user:password@tcp(host)`.
    Context(
        "url-password",
        ("@tcp(",),
        r"(?<=\w):(?!//)(?P<hide>[^\s:\"'`]++)\Z",
        _is_password,
        looks_back=200,
    ),
    # A user and a password as a pair: `auth=("ana", "…")` or `HTTPBasicAuth("ana", "…")`.
    Context(
        "password",
        ("auth", "credential"),
        r"(?i:auth ?= ?|(?:(?<=basic)|(?<=basic_)|(?<=digest))auth|credentials?(?: ?= ?)?)"
        rf"\((?:{_QUOTE}|[\w@.+-]){{1,100}}+, ?{_QUOTE}(?P<hide>{_QUOTED}){_QUOTE}\)",
        _is_password,
    ),
    Context(
        "password",
        ("pass", "pw", "secret", "密码", "口令"),
        r"(?P<word>(?i:pass(?:word|wd|phrase)?|pwd|(?<=_)pw|secret)|密码|口令)"
        rf"{_SUFFIX}{_ASSIGNS}{_VALUE}",
        _is_assigned_password,
    ),
    Context(
        "password",
        ("identified by", "pass"),
        rf"(?:(?i:identified by) (?=\\?['\"])|(?<=require)pass ){_VALUE}",
        _is_password,
    ),
    Context(
        "password",
        ("curl", "mysql", "pass", "redis-cli", "mongosh", "docker login", "az login"),
        r"(?:curl(?:[^\n]|(?<=\\)\n){0,400}? (?:-u ?|--user[ =])[\\\"']{0,3}[\w@.+-]{1,100}+:"
        r"|mysql\w{0,6} [^\n]{0,200}?(?<= )-p(?![\d.]+:\d)|(?<=ssh)pass -p ?"
        r"|redis-cli [^\n]{0,200}?(?<= )-a "
        rf"|(?:mongosh|(?:docker|az) login) [^\n]{{0,200}}?(?<= )-p ){_VALUE}",
        _is_password,
    ),
    Context(
        "key",
        ("key", "token", "auth", "credential", "sig", "salt", "密钥", "秘钥", "令牌"),
        r"(?P<word>(?i:key|token|auth|credentials?|(?<=[?&-])sig(?:nature)?|salt)|[密秘]钥|令牌)"
        rf"{_SUFFIX}{_ASSIGNS}{_VALUE}",
        _is_assigned_key,
    ),
    Context(
        "key",
        ("cookie: ",),
        rf"(?i:cookie: [^\n]{{0,400}}?(?:sess|sid)\w{{0,20}}+)=(?P<hide>{_BARE})",
        _is_generated,
    ),
    # As in "the password for staging is …", `apiKey: String = …` or `setPassword(…)`.
    # A name that ends in a bracket is that of a mask.
    *(
        Context(
            kind,
            words,
            rf"(?P<word>(?i:{'|'.join(words)}){ending})s?+(?![a-z\]]){_LEADS_TO}"
            rf"(?={_PLAIN}{{0,40}}?\d)(?P<hide>{_BARE})",
            _is_given_later,
        )
        for kind, words, ending in (
            ("password", ("pass", "密码"), "(?i:word|wd|phrase|code|(?<=码))"),
            ("key", ("key", "token", "secret", "密钥"), ""),
        )
    ),
)
