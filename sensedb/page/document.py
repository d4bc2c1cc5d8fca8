"""Join a page's markup, styles, scripts and data into one file that loads nothing else."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

_SHARED = Path(__file__).parent


def render(markup: Path, title: str, data: object) -> str:
    """Render `markup` with the .css and .js beside it. The script finds `data` in `DATA`."""
    style = _read(_SHARED / "document.css", markup.with_suffix(".css"))
    script = _read(_SHARED / "document.js", markup.with_suffix(".js"))
    return Template(_read(_SHARED / "document.html")).substitute(
        title=escape(title),
        style=style,
        style_hash=_digest(style),
        body=_read(markup),
        # Without a "<", no word can close the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=_digest(script),
    )


def _read(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def _digest(text: str) -> str:
    return "sha256-" + b64encode(sha256(text.encode()).digest()).decode()
