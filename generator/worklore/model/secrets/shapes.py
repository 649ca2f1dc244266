"""Secrets that their issuers made recognisable, by a prefix and a length."""

import re
from collections.abc import Iterator

# Markdown may write `\_`, and JSON doubles that backslash. The page would show the secret whole.
_UNDERSCORE = r"\\{0,2}_"
_URL_SAFE = rf"(?:[A-Za-z0-9-]|{_UNDERSCORE})"
_DOTTED = rf"{_URL_SAFE}{{20,}}+(?:\.{_URL_SAFE}{{7,}}+)*+"
# Each is followed by 20 or more random characters.
_OTHER_PREFIXES = r"""
    AGE-SECRET-KEY- ops_eyJ A3-[A-Z0-9]{6}- AKCp cmVmd ABSK bedrock-api-key- p8e- CLOJARS_ dapi
    do[opr]_v1_ dp\.(?:pt|st|sa|ct)\. duffel_(?:test|live)_ dt0c01\. EZ[AT]K EAA[ACM] FLWSECK[_-]
    fo1_ fm[12][ar]?_ fio-u- eyJrIjoi glc_ glsa_ HRKU- api_org_ ico- lin_api_ ntn_ secret_ pplx-
    pscale_(?:tkn|oauth|pw)_ PMAK- pnu_ pul- rdme_ rubygems_ tk-us- SG\. xkeysib- sntry[su]_
    shippo_(?:live|test)_ shp(?:at|ca|pa|ss)_ sgp_ sq0(?:atp|csp)- hv[sbr]\. sha256~ sbp_
    sb_secret_ whsec_ gsk_ xai- r8_ tvly- nvapi- lsv2_(?:pt|sk)_ pcsk_ dckr_pat_ ATATT figd_
    GOCSPX- ya29\. tskey- AKID AKLT nfp_ vc[pk]_ s-s4t2(?:ud|af)- [ps]at\. ZXlK sk- sk_
    API- v1\.0-
"""
_SHAPES = {
    "aws-key": r"A(?:[KS]IA|BIA|CCA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    "github-token": rf"gh[pousr]{_UNDERSCORE}[A-Za-z0-9]{{30,}}"
    rf"|github{_UNDERSCORE}pat{_UNDERSCORE}{_URL_SAFE}{{40,}}+",
    "gitlab-token": rf"(?:gl(?:pat|[dfr]t|cbt|ffct|imt|agent|oas|ptt|soat)-|GR1348941){_DOTTED}",
    "api-key": rf"sk-(?:(?:ant|proj|svcacct|admin|or-v1)-{_URL_SAFE}{{20,}}+|[A-Za-z0-9]{{32,}})",
    "stripe-key": rf"[sr]k{_UNDERSCORE}(?:live|test|prod){_UNDERSCORE}[A-Za-z0-9]{{20,}}",
    "slack-token": r"(?:xoxe\.)?(?:xox[abeoprs]|xapp)-[0-9]+-[A-Za-z0-9-]{10,}",
    "google-key": rf"AIza{_URL_SAFE}{{35}}",
    "aliyun-key": r"LTAI[A-Za-z0-9]{12,24}(?![A-Za-z0-9])",
    "npm-token": rf"npm{_UNDERSCORE}[A-Za-z0-9]{{36,}}",
    "pypi-token": rf"pypi-AgE{_URL_SAFE}{{40,}}+",
    "huggingface-token": rf"hf{_UNDERSCORE}[A-Za-z0-9]{{34,}}",
    "jwt": rf"eyJ[\w\\-]{{8,400}}+\.eyJ{_URL_SAFE}{{8,}}+\.{_URL_SAFE}{{16,}}+",
    "azure-key": r"[\w~.]{3}\dQ~[\w~.-]{31,34}",
    # Airtable, Terraform Cloud, Twilio and Telegram.
    "service-token": r"pat[A-Za-z0-9]{14}\.[a-f0-9]{64}|[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}+"
    r"|SK[0-9a-fA-F]{32}(?![A-Za-z0-9])|(?:bot)?\d{8,10}:AA[\w-]{33}",
}
SHAPE_KINDS = tuple(_SHAPES)
_PREFIXED = "|".join(_OTHER_PREFIXES.replace("_", _UNDERSCORE).split())
# `task-…` holds `sk-…`. An escape such as `\n`, `%20` or a colour code is not part of a word.
_WORD_START = (
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\\u....)|(?<=%[0-9A-F]{2})|(?<=[\d\[]m))(?=[A-Za-z0-9])"
)
_SHAPE = (
    f"{_WORD_START}(?:{'|'.join(f'({shape})' for shape in _SHAPES.values())}"
    rf"|(?:{_PREFIXED})(?=(?:[A-Za-z0-9-]|{_UNDERSCORE}|[+/]){{20}})"
    rf"(?P<random>(?:{_URL_SAFE}|[+/=]|\.(?={_URL_SAFE}{{7}}))++))"
)
# Every shape holds a run of twenty such characters, close to its start.
_RUN, _LONGEST_LEAD = b"x" * 20, 24
_IN_RUN = bytes(ord("x" if chr(n).isalnum() or chr(n) in "-_~+\\" else " ") for n in range(256))
# A name made of words and numbers.
_ORDINARY = re.compile(r"(?:[A-Za-z]{1,19}+(?![A-Za-z\d])|[a-z]?\d{1,8}+(?![A-Za-z\d])|[_-]++)++")
_REST = re.compile(r"[\w.~+/=\\-]*+", re.ASCII)


def shaped(text: str, as_ascii: bytes) -> Iterator[tuple[int, int, str, str | None]]:
    """Each token's start, end and kind, and its random part if only that can confirm it."""
    # One pass over bytes finds the few words that are worth a pattern of this size.
    runs, end = as_ascii.translate(_IN_RUN) + b" ", 0
    while (at := runs.find(_RUN, end)) >= 0:
        end = runs.find(b" ", at)
        if _ORDINARY.fullmatch(text, at, end):
            continue
        end = rest.end() if (rest := _REST.match(text, end)) else end
        for match in re.compile(_SHAPE).finditer(text, max(0, at - _LONGEST_LEAD), end):
            kind = SHAPE_KINDS[min(match.lastindex or 0, len(SHAPE_KINDS)) - 1]
            yield match.start(), match.end(), kind, match["random"]
