"""An e-mail, or a web page saved as one (.mht), as Markdown."""

import codecs
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from worklore.recording.sources.conversion.notation import Converted, decode, escape, left_out

_HEADERS = ("From", "To", "Cc", "Date", "Subject")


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
    elif kind in ("multipart/alternative", "multipart/related"):
        # The HTML has the tables and superscripts that its plain twin has lost.
        body = part.get_body(("html", "plain"))
        yield from _shown(cast(EmailMessage, body)) if body else ()
        # A picture here is named where the HTML shows it, and a style sheet says nothing.
        for other in part.walk():
            if other.get_content_maintype() not in ("multipart", "text", "image", "font"):
                yield left_out("attachment", other.get_filename() or other.get_content_type())
    elif children:
        yield from (text for child in children for text in _shown(child))
    elif kind in ("text/plain", "text/html"):
        yield _text(part)
    else:
        yield left_out("attachment", part.get_filename() or kind)


def _text(part: EmailMessage) -> str:
    data, charset = cast(bytes, part.get_payload(decode=True)), part.get_content_charset()
    if part.get_content_subtype() == "plain":
        return escape(decode(data, charset))
    from worklore.recording.sources.conversion.web_page import convert_html, declared_charset

    return convert_html(decode(data, charset or declared_charset(data))).markdown
