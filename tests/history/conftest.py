from tests.evaluation.conftest import label_file, labels, stocked, with_claude  # noqa: F401
