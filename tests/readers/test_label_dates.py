import csv
import io
from types import SimpleNamespace

import pytest

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.labels import read_labels

GRAPH = SimpleNamespace(collection=SimpleNamespace(kind="graph"))


def values(*cells):
    csv.writer(text := io.StringIO()).writerows([("query", "value"), *(("When?", cell) for cell in cells)])
    return [label.value for label in read_labels(Source("a.csv", text.getvalue().encode()), GRAPH).labels]


@pytest.mark.parametrize("cell", ["2024-03-15", "15/03/2024", "3/15/24", "15.03.2024", "2024/03/15", "15 Mar 2024"])
def test_an_expected_date_is_read_as_answers_spell_it(cell):
    assert values(cell) == ["2024-03-15"]


def test_what_only_resembles_a_date_stays_as_it_is():
    cells = ["15/9-13", "1.2.10", "March 2024", "2024-03", "2024-03-15 10:30"]
    assert values(*cells, '"15/03/2024"', "45366") == [*cells, "15/03/2024", 45366]


def test_the_other_dates_settle_the_order_or_it_is_refused():
    assert values("01/02/2024", "15/03/2024")[0] == "2024-02-01"
    with pytest.raises(InputError, match=r"line 2.*could be"):
        values("01/02/2024")
