from tests.readers.conftest import engine  # noqa: F401
