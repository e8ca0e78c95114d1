import pytest

from tests.ask.conftest import graphs  # noqa: F401
from tests.evaluation.conftest import stocked, with_claude  # noqa: F401
from tests.find.conftest import tools_home  # noqa: F401
from tests.pages import scene


@pytest.fixture
def bakery(make_engine, home, claude, tmp_path):
    """An engine on the scene's catalogue, with the scripted Claude as its reasoner."""
    claude.script = scene.script
    engine = make_engine(home=home, **claude.settings)
    scene.stock(engine, tmp_path)
    return engine
