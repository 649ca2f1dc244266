"""An e-mail, or a web page saved as one (.mht), as Markdown."""

import codecs
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from worklore.recording.sources.conversion.notation import Converted, decode, escape, left_out

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_PARTS_OF_A_PAGE = ("text", "image", "font")


def convert_mail(data: bytes) -> Converted:
    message = message_from_bytes(data.removeprefix(codecs.BOM_UTF8), policy=policy.default)
    lines = [f"- {name}: {escape(str(message[name]))}" for name in _HEADERS if message[name]]
    return Converted("\n\n".join(["\n".join(lines), *_shown(message)]), message["Subject"])


def _shown(part: EmailMessage) -> Iterator[str]:
    children = cast(list[EmailMessage], part.get_payload()) if part.is_multipart() else []
    kind = part.get_content_type()
    if part.is_attachment() and kind != "message/rfc822":
        yield left_out("attachment", part.get_filename() or kind)
    elif kind == "message/rfc822":
        yield from (convert_mail(child.as_bytes()).markdown for child in children)
    elif kind == "multipart/alternative":
        yield from _best_version(children)
    elif kind == "multipart/related":
        body = part.get_body(("html", "plain"))
        for child in children:
            # A picture here is named where the HTML shows it, and a style sheet says nothing.
            if child is body or child.get_content_maintype() not in _PARTS_OF_A_PAGE:
                yield from _shown(child)
    elif children:
        yield from (text for child in children for text in _shown(child))
    elif kind in ("text/plain", "text/html"):
        yield _text(part)
    else:
        yield left_out("attachment", part.get_filename() or kind)


def _best_version(versions: list[EmailMessage]) -> Iterator[str]:
    """The HTML has the tables and superscripts that its plain twin has lost, unless it is empty."""
    readable = [each for each in versions if each.get_body(("html", "plain")) is not None]
    readable.sort(key=lambda each: each.get_body(("html",)) is None)
    shown = ([*_shown(each)] for each in readable)
    yield from next((texts for texts in shown if "".join(texts).strip()), ())
    yield from (text for other in versions if other not in readable for text in _shown(other))


def _text(part: EmailMessage) -> str:
    data, charset = cast(bytes, part.get_payload(decode=True)), part.get_content_charset()
    if part.get_content_subtype() == "plain":
        text = decode(data, charset)
        if str(part.get_param("delsp")).lower() == "yes":
            # Such a line was broken to fit, even in the middle of a word or a number.
            text = re.sub(r"(?<!^--) \r?\n(?:>+ ?| )?", "", text, flags=re.MULTILINE)
        return escape(text)
    from worklore.recording.sources.conversion.web_page import convert_html, declared_charset

    return convert_html(decode(data, charset or declared_charset(data))).markdown
