"""Tells benchbot which parts of a stand-in's reply the subject reads, and how. It is loaded only while replies are learnt.

An object that carries the mark gives a stand-in for any field that it lacks, so one call shows most of a reply's shape.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import linecache
import os
import re
import sys
from typing import Any, Callable, Iterator

MARK = "__benchbot__"
CLUES = os.environ.get("BENCHBOT_CLUES", os.devnull)
MAX_DEPTH = 8
USES = {bool: "flag", int: "number", float: "number", str: "text", list: "list", tuple: "list", dict: "object"}
# These leave the value as it is, so that a comparison which follows is still seen.
KEEPING_TEXT = ("lower", "upper", "casefold", "strip", "lstrip", "rstrip", "replace", "title", "capitalize")

told: set[str] = set()


def near() -> str:
    """Returns the source text from the first line outside this file that led here."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    lines = linecache.getlines(frame.f_code.co_filename)
    return "".join(lines[frame.f_lineno - 1 : frame.f_lineno + 9])[:700]


class Watched(dict):  # type: ignore[type-arg]
    def __init__(self, fields: dict[str, Any], mark: dict[str, Any], path: list[str]) -> None:
        super().__init__(fields)
        self._mark = mark
        self._path = path

    def _tell(self, use: str, *below: str, **more: Any) -> None:
        line = json.dumps({"id": self._mark["id"], "path": [*self._path, *below], "use": use, **more}) + "\n"
        if line not in told:
            told.add(line)
            with open(CLUES, "a", encoding="utf-8") as clues:
                clues.write(line)

    def _child(self, key: str) -> Watched | None:
        return Watched({}, self._mark, [*self._path, key]) if len(self._path) < MAX_DEPTH else None

    def _field(self, key: str, use: str, default: Any) -> Any:
        self._tell(use, key, near=near())
        if super().__contains__(key):
            return super().__getitem__(key)
        return default if re.search(self._mark["absent"], key, re.IGNORECASE) else self._child(key)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            self._tell("sized")
            return self
        if isinstance(key, int):
            self._tell("list")
            return self._child("0")
        return self._field(str(key), "required", None)

    def get(self, key: Any, default: Any = None) -> Any:
        if type(default) in USES:
            self._tell("default " + USES[type(default)], str(key))
        return self._field(str(key), "read", default)

    def pop(self, key: Any, default: Any = None) -> Any:
        value = self.get(key, default)
        super().pop(key, None)
        return value

    def __contains__(self, key: Any) -> bool:
        return self._field(str(key), "read", None) is not None

    def __iter__(self) -> Iterator[Any]:
        if super().__len__() > 0:
            return super().__iter__()
        self._tell("list")
        return iter([self._child("0")])

    def items(self) -> Any:
        self._tell("object")
        return super().items()

    def __len__(self) -> int:
        self._tell("sized")
        return super().__len__() or 1

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if isinstance(other, (str, int)):
            self._tell("equals", value=other)
        return self is other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        self._tell("scalar")
        return id(self)

    def __str__(self) -> str:
        self._tell("scalar")
        return "x"

    def __format__(self, form: str) -> str:
        self._tell("number" if re.search(r"[,dfeg%]$", form) else "scalar")
        return "1"

    def __add__(self, other: Any) -> Any:
        self._tell(USES.get(type(other), "scalar"))
        return [*other, self._child("0")] if isinstance(other, list) else other

    __radd__ = __add__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr("", name):
            raise AttributeError(name)
        self._tell("text")
        return (lambda *_: self) if name in KEEPING_TEXT else getattr("x", name)


def as_number(method: str) -> Callable[..., Any]:
    def call(self: Watched, *others: Any) -> Any:
        self._tell("number")
        numbers = [1 if isinstance(other, Watched) else other for other in others]
        return getattr(1 if method == "__index__" else 1.0, method)(*numbers)

    return call


for operation in "int float index round abs neg lt le gt ge sub rsub mul rmul truediv rtruediv floordiv mod".split():  # noqa: SIM905
    setattr(Watched, f"__{operation}__", as_number(f"__{operation}__"))


def watch(value: Any) -> Any:
    if isinstance(value, list):
        return [watch(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {key: watch(member) for key, member in value.items() if key != MARK}
    return Watched(fields, value[MARK], []) if MARK in value else fields


plain_decode = json.JSONDecoder.decode


def decode(self: json.JSONDecoder, text: str, *rest: Any) -> Any:
    value = plain_decode(self, text, *rest)
    return watch(value) if MARK in text else value


json.JSONDecoder.decode = decode  # type: ignore[assignment]
open(CLUES, "ab").close()

# This file hides any other of its name, so it runs that one too.
sys.path.remove(os.path.dirname(__file__))
this = sys.modules.pop(__name__)
with contextlib.suppress(ImportError):
    importlib.import_module(__name__)
sys.modules.setdefault(__name__, this)
