"""Google Benchmark's JSON, including the invalid JSON that older versions write."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from clbench_track.base.decode import MAX_DEPTH, TOO_DEEP, is_too_deep
from clbench_track.base.errors import FormatError
from clbench_track.results.document import Document, NotResultsError, line_at

_RESULTS_START = re.compile(r'\{\s*+"(?:context|benchmarks)"\s*+:')
_ANY_START = re.compile(r'\A\s*+(?=\{|\[\s*+[\[\]{"])')
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*"?'
_STRUCTURE = re.compile(rf"{_STRING}|[\[\]{{}}]", re.DOTALL)

# The first alternative takes whole stretches of valid JSON, so that Python runs only once a fault.
# No group is possessive, because Python before 3.11.5 matches those wrongly.
_FAULTS = re.compile(
    rf"""
      (?P<valid>(?: "[^"\\]*+(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{{4}})[^"\\]*+)*"
                  | [\s\[\]{{}}:,]++
                  | -?\d[\d.eE+-]*+(?![%\#]|,\d++e[+-]) ){{1,1000}})
    | (?P<string>{_STRING})
    | (?P<nonfinite>(?i: [+-]?(?:nan(?:\(\w*\))?|inf(?:inity)?|1\.\#\w++(?:[+-]\d++)?) ))
    | (?P<percent>-?\d++(?:\.\d++)?)%
    | (?P<comma>-?\d++,\d++e[+-]\d++)
    | [\w.+-]++
    """,
    re.VERBOSE | re.DOTALL,
)


def find_json(text: str) -> int | None:
    """Where the JSON starts, past any log lines."""
    whole = _ANY_START.match(text)
    results = _RESULTS_START.search(text)
    return results.start() if results else whole.end() if whole else None


def parse_json(text: str, start: int) -> Document:
    text = "\n" * text.count("\n", 0, start) + text[start:]  # keeps the line numbers
    root = _load(text)
    if not isinstance(root, dict) or not root.keys() & {"benchmarks", "context"}:
        raise NotResultsError('not Google Benchmark results: there is no "benchmarks" list', 1)
    if "geomean_change" in root:
        raise NotResultsError("this is the output of a comparison, not benchmark results", 1)
    context, entries = root.get("context") or {}, root.get("benchmarks")
    if not isinstance(context, dict):
        raise FormatError('"context" is not an object', _line_of_key(text, "context"))
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise FormatError('"benchmarks" is not a list of objects', _line_of_key(text, "benchmarks"))
    return Document(context, entries, lambda index: _line_of_entry(text, index))


def _load(text: str) -> Any:
    try:
        try:
            return _decode(text)
        except json.JSONDecodeError:
            return _decode(_FAULTS.sub(_mend, text))
    except json.JSONDecodeError as error:
        raise _explain(error) from None
    except RecursionError:
        raise _too_deep(text) from None
    except ValueError:  # Python refuses to convert an integer of thousands of digits
        number = re.search(r"(?<!\d)\d{640}", text)
        raise FormatError("a number is too long", line_at(text, number.start() if number else 0)) from None


def _decode(text: str) -> Any:
    root, end = json.JSONDecoder(strict=False).raw_decode(text, len(text) - len(text.lstrip()))
    if second := _RESULTS_START.search(text, end):
        raise FormatError("a second run starts here; keep one run a file", line_at(text, second.start()))
    if is_too_deep(root):
        raise _too_deep(text)
    return root


def _mend(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "string":  # a Windows path, written with no escaping
            return re.sub(r'\\(?!")', r"\\\\", match[0])
        case "nonfinite":
            return "NaN"
        case "percent":
            return f"{match['percent']}e-2"
        case "comma":  # written under a decimal-comma locale
            return match[0].replace(",", ".")
    return match[0]


def _explain(error: json.JSONDecodeError) -> FormatError:
    rest = error.doc[error.pos :].strip(" \t\n\0")
    if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+-]*+", rest):
        last_line = line_at(error.doc, len(error.doc.rstrip()))
        return FormatError(
            "the file was cut short; did the benchmark crash, or is it still running?", last_line
        )
    found = rest[:40].partition("\n")[0]
    return FormatError(f"invalid JSON: {error.msg.lower()} before `{found}`", error.lineno)


def _tokens(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Strings and opening brackets, each with the number of brackets open around it."""
    depth = 0
    for token in _STRUCTURE.finditer(text):
        if token[0] in "]}":
            depth -= 1
        else:
            yield depth, token
            depth += token[0] in "[{"


def _too_deep(text: str) -> FormatError:
    offset = next((token.start() for depth, token in _tokens(text) if depth >= MAX_DEPTH), 0)
    return FormatError(TOO_DEEP, line_at(text, offset))


def _line_of_key(text: str, key: str) -> int:
    return line_at(text, max(text.find(f'"{key}"'), 0))


def _line_of_entry(text: str, index: int) -> int:
    tokens = _tokens(text)
    next((token for depth, token in tokens if depth == 1 and token[0] == '"benchmarks"'), None)
    starts = (token.start() for depth, token in tokens if depth == 2 and token[0] == "{")
    return line_at(text, next(islice(starts, index, None), 0))
