"""Small files in the formats that the graph readers take."""

import json

import numpy as np

from core.readers.files.source import Source
from core.readers.registry import format_of


def read(name, content):
    source = Source(name, content if isinstance(content, bytes) else content.encode())
    reader = format_of(source, "graph").reader
    assert reader.recognises(source)
    return reader.read(source)


def rows(name, content):
    """The rows of a file's tables, as entities."""
    return [row for table in read(name, content).tables for row in table.entities(np.arange(len(table)))]


def las(
    rows, curves=("DEPT.M", "GR.GAPI"), well="WELL. 15/9-13 Sleipner : WELL", version="2.0", wrap="NO", null="-999.25"
):
    """The first row is on line 8 plus the number of curves and of lines in `well`."""
    listed = "".join(f"{curve} : \n" for curve in curves)
    return f"~Version\nVERS. {version} :\nWRAP. {wrap} :\n~Well\nNULL. {null} :\n{well}\n~Curve\n{listed}~A\n{rows}\n"


def rdb(*blocks, notes=""):
    """Each block is a header and its rows, with spaces for tabs and _ for an empty cell."""
    lines = ["# USGS", *notes.splitlines()]
    for header, *rows in blocks:
        formats = " ".join(["5s", "15s", *["14n"] * (len(header.split()) - 1)])
        table = [f"agency_cd {header}", formats, *(f"USGS {row}" for row in rows)]
        lines += ["\t".join("" if cell == "_" else cell.replace("~", " ") for cell in line.split()) for line in table]
    return "\n".join(lines) + "\n"


def waterml(site, methods, statistic="00000", name="TUG FORK AT WILLIAMSON, WV"):
    """`methods` maps a method's id to its (time, value) pairs of discharge."""
    series = {
        "sourceInfo": {
            "siteName": name,
            "siteCode": [{"value": site, "agencyCode": "USGS"}],
            "geoLocation": {"geogLocation": {"latitude": 37.5, "longitude": -82.25}},
        },
        "variable": {
            "variableCode": [{"value": "00060"}],
            "variableDescription": "Discharge, cubic feet per second",
            "unit": {"unitCode": "ft3/s"},
            "options": {"option": [{"name": "Statistic", "optionCode": statistic}]},
            "noDataValue": -999999.0,
        },
        "values": [
            {"value": [{"dateTime": when, "value": value} for when, value in rows], "method": [{"methodID": method}]}
            for method, rows in methods.items()
        ],
    }
    return json.dumps({"value": {"timeSeries": [series]}})


LIBRARY = {
    "books.csv": """id,title,genre,price ($),pages,published,in print,tags
b1,The Salt Road,history,24.5,410,2019-03-02,yes,trade; maps
b2,Night Ferry,crime,9.99,288,2021-11-15,yes,sea
b3,Cold Harbour,crime,12,301,2021-01-20,no,sea; winter
b4,Small Engines,science,31,520,2015-06-30,yes,
b5,The Glass Orchard,poetry,,96,2023-04-01,yes,winter
b6,Night Market,crime,15,350,2018-09-09,no,trade
""",
    "authors.csv": """id,name,country,birth year
a1,Ines Duarte,Portugal,1971
a2,Tomas Berg,Sweden,1985
a3,Mei Tanaka,Japan,1964
a4,Olof Lind,Sweden,1990
""",
    "publishers.csv": "name,city\nHarbor House,Leeds\nFinch Press,Oslo\n",
    "edges.csv": """source,relation,target
a1,wrote,b1
a2,wrote,b2
a2,wrote,b3
a3,wrote,b4
a3,wrote,b5
a1,wrote,b6
a2,wrote,b6
a3,reviewed,b2
a1,mentors,a2
a2,mentors,a4
b1,printed by,Harbor House
b2,printed by,Finch Press
b3,printed by,Finch Press
b4,printed by,Harbor House
""",
}
