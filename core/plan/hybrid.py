"""The hybrid reasoner's test: is a local plan sure enough to spare the model?"""

from core.plan.types import Plan


def sureness(plan: Plan) -> float:
    """The confidence of its weakest node. A refusal or an undone part counts as 0: there a model helps most."""
    return 0.0 if plan.undone else min((node.confidence for node in plan.nodes), default=0.0)
