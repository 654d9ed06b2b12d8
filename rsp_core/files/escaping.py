"""Text in CSV files that a spreadsheet shows as it is, and does not run as a formula."""

import re

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# Without the mark, spreadsheets do not read a file as UTF-8.
ENCODING = "utf-8-sig"


def escape(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text
