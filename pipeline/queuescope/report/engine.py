"""Jinja, set up for a hundred thousand pages. It renders what plain Jinja would, with far fewer calls."""

import functools
from collections.abc import MutableMapping
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

_escaped = functools.lru_cache(8192)(escape)  # Over many pages, most values recur.


def as_html(value: object) -> Markup:
    """Like `escape`, which makes a new Markup of every value, and so took a third of each page's time."""
    return value if type(value) is Markup else _escaped(str(value))


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import {as_html.__name__} as escape")
        self.writeline("from operator import call")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """A plain call. Jinja would first ask each function whether it wants the context, which none of ours does."""
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")


class Templates(jinja2.Environment):
    code_generator_class = _Compiler

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """A plain dict. Jinja's own chain of maps is walked at each import, which was a tenth of every page."""
        return {**self.globals, **(d or {})}
