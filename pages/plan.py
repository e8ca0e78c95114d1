"""Plan a task: the verdict, the DAG, and every step behind them."""

import streamlit as st

from core.examples import examples
from core.report.plan_sections import story
from pages.widgets import plan_controls, plan_map, plan_view, plan_what_if, plan_why_not, presentation
from pages.widgets.feedback import feedback_box
from pages.widgets.frame import page
from pages.widgets.request import query_box, record, run

with page("Plan", "Say what you need done, and get a priced plan made of reusable workflows."):
    with st.sidebar:
        setup = plan_controls.controls()
    if task := query_box("plan", "Describe a task, such as: file my taxes and plan a trip", examples("plan")):
        setup = setup.with_edits(plan_what_if.edits(task, setup.collection))
        what_if = plan_what_if.undo_row(setup.options.edits)
        plan = run(lambda on_span: setup.plan(task, on_span), setup.collection, task, setup.arguments)
        run_id = record(plan)
        if presentation.is_on():
            presentation.present(plan, story(plan))
        else:
            with what_if:
                plan_what_if.banner(plan, setup)
            plan_view.answer(plan, "plan", setup.workflow, presentable=True)
            tools = {
                "Decision map": lambda: plan_map.show(plan, setup),
                "Why not?": lambda: plan_why_not.show(plan),
                "What if?": lambda: plan_what_if.show(plan),
            }
            plan_view.details(plan, "plan", tools, in_url=True)
            feedback_box(plan, run_id)
