import pytest

from tests.plan.scripted import workflow


@pytest.mark.parametrize(
    ("steps", "texts"),
    [
        ([{"thought": "Look", "action": "search"}, "Leap"], ["Look search", "Leap"]),
        ({"step1": {"thought": "Look"}, "description": "Leap"}, ["Look", "Leap"]),
        ({"thought": "Look", "limits": {"time": 3}}, ["Look"]),
        ({"Prepare": ["Look"]}, ["Prepare", "Look"]),
        ("Look", ["Look"]),
        (None, []),
    ],
)
def test_steps_of_any_shape_become_nodes(steps, texts):
    nodes = workflow("jump", steps=steps).nodes()
    assert [node.text for node in nodes] == texts
    assert [node.node_id for node in nodes] == [f"jump_step_{n}" for n in range(1, len(texts) + 1)]
