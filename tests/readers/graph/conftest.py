from tests.ask.conftest import graphs, load  # noqa: F401
