import html
import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from core.charts import theme
from core.report import markup

PIECES = ["<b>", "</script>", '"', "'", "&amp;", "$x$", "%{x}", theme.INK, "<a href='x'>", " ", "é", "x"]
texts = st.lists(st.sampled_from(PIECES)).map("".join)


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@given(texts.filter(bool))
def test_markup_keeps_text_as_text_in_elements_and_attributes(text):
    parsed = Parsed(markup.tag("p", markup.join(text), title=text))
    assert (parsed.tags, parsed.text) == ([("p", {"title": text})], text)


@given(texts)
def test_a_chart_label_holds_nothing_that_plotly_reads_and_loses_nothing(text):
    label = theme.label(text)
    assert not re.search(r"[<>${]|#0000", label)
    assert html.unescape(label) == " ".join(text.split())
