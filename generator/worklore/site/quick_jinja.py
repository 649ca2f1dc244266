"""Jinja without three conveniences that took a quarter of a large build's time.

In these templates `a.b` is Python's attribute and never `a["b"]`, a function is called with no
context, and output is escaped without being wrapped in Markup.
"""

from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from markupsafe import Markup


def escape(value: object) -> str:
    if type(value) is Markup:
        return value
    text = value if type(value) is str else str(value)
    return (
        text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace('"', "&#34;")
        .replace("'", "&#39;")
    )


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")


class _Context(Context):
    def call(self, function: Any, /, *args: Any, _loop_vars: Any = None, **kwargs: Any) -> Any:
        return function(*args, **kwargs)


class QuickEnvironment(Environment):
    code_generator_class = _Generator
    context_class = _Context

    def make_globals(self, d: Any) -> Any:
        return self.globals
