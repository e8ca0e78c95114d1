"""The first screen: one search box for all three pipelines."""

from pages.widgets.frame import page
from pages.widgets.request import query_box

with page("Home", "Plan a task, find a tool or ask the graph."):
    query_box("home", "What do you need?")
