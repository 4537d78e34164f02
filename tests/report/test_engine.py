"""Our Jinja must say exactly what plain Jinja says."""

import jinja2
import pytest
from markupsafe import Markup

from queuescope.report.engine import Templates

TEMPLATE = """
{% macro box(text, end="<") %}<b title="{{ text }}">{{ caller(text) }}{{ end }}</b>{% endmacro %}
{% set said %}{{ value }}{% endset %}
{% for each in [value, said, "<i>" ~ value] %}
{% call(text) box(each, **{"end": each}) %}{{ text }}{% endcall %}{% endfor %}
"""


@pytest.mark.parametrize("value", ["<script>'\"&", Markup("<hr>"), "<hr>", 1, 1.0, True, None, ["<a>"], {"<": ">"}])
def test_values_are_escaped_as_plain_jinja_does(value):
    ours, plain = (kind(autoescape=True).from_string(TEMPLATE) for kind in (Templates, jinja2.Environment))
    assert ours.render(value=value) == plain.render(value=value)
