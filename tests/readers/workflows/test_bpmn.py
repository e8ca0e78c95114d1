import pytest

from core.errors import InputError
from tests.readers.files import records


def diagram(body, *flows, attributes='id="Process_0x1k9fz"', beside=""):
    """A flow is "source>target" or "source>target>label"."""
    for n, flow in enumerate(flows):
        source, target, *label = flow.split(">")
        body += f'<sequenceFlow id="f{n}" sourceRef="{source}" targetRef="{target}" name="{"".join(label)}"/>'
    return (
        '<?xml version="1.0" encoding="UTF-8"?><definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">'
        f"{beside}<process {attributes}>{body}</process></definitions>"
    )


def tasks(*names):
    return "".join(f'<userTask id="{name}" name="{name}"/>' for name in names)


CLAIM = diagram(
    tasks("Pay", "Amend", "Review", "Chase")
    + '<startEvent id="s" name="Claim&#10;received"><messageEventDefinition/></startEvent>'
    + '<exclusiveGateway id="g" name="Valid?"/><boundaryEvent id="late" attachedToRef="Pay"/>'
    + '<laneSet><lane name="Finance"><flowNodeRef>Pay</flowNodeRef></lane></laneSet>',
    *("s>Review", "Review>g", "g>Pay>yes", "g>Amend>no", "Amend>Review", "late>Chase"),
)


@pytest.mark.parametrize(("name", "encoding"), [("settle_claim.bpmn", "utf-8"), ("settle_claim.xml", "utf-16")])
def test_tasks_come_in_flow_order(name, encoding):
    (found,) = records(name, CLAIM.encode(encoding))
    assert (found["workflow_id"], found["title"]) == ("settle_claim", "Settle claim")
    assert [step["title"] for step in found["steps"]] == ["Review", "Amend", "Pay", "Chase"]
    assert (found["steps"][2]["when"], found["steps"][2]["role"]) == ("Valid? yes", "Finance")
    assert found["trigger"] == "Claim received (message)"


def test_a_join_within_a_loop_waits_for_both_branches():
    content = diagram(tasks("A", "B", "C", "D", "E"), "A>B", "A>C", "B>D", "C>D", "D>A", "D>E")
    assert [step["title"] for step in records("a.bpmn", content)[0]["steps"]] == list("ABCDE")


def test_each_pool_with_tasks_is_a_workflow():
    pools = '<collaboration><participant name="Kitchen" processRef="Process_1"/></collaboration><process id="guest"/>'
    cook = f'<subProcess id="c" name="Cook">{tasks("Chop")}</subProcess><documentation>Makes a meal</documentation>'
    (found,) = records("a.bpmn", diagram(cook, attributes='id="Process_1"', beside=pools))
    assert (found["title"], found["description"]) == ("Kitchen", "Makes a meal. Cook, then Chop.")
    assert found["steps"][0]["steps"][0]["title"] == "Chop"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLAIM[:-30], "not valid XML"),
        (CLAIM.replace("?><", '?><!DOCTYPE d [<!ENTITY e "text">]><', 1), "entities"),
        (diagram("<subProcess>" * 99 + "</subProcess>" * 99), "nested deeper"),
        (diagram(""), "no BPMN process"),
    ],
    ids=["cut", "entity", "deep", "empty"],
)
def test_a_bad_diagram_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        records("a.bpmn", content)
