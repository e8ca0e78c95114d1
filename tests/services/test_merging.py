import pytest

from core.services.merging import EditConflict, merged

OPENED = {"title": "Cake", "year": 2024, "state": "Ohio"}


def test_changes_to_different_fields_are_both_kept():
    mine, theirs = {"title": "Pie", "year": 2024}, OPENED | {"year": 2025, "rating": 4}
    assert merged(OPENED, mine, theirs) == {"title": "Pie", "year": 2025, "rating": 4}


def test_only_different_changes_to_one_field_conflict():
    mine = OPENED | {"year": 2025}
    assert merged(OPENED, mine, mine) == merged(OPENED, mine, OPENED | {"year": 2026}, overwrite=True) == mine
    with pytest.raises(EditConflict, match="year is now 2026"):
        merged(OPENED, mine, OPENED | {"year": 2026})


def test_two_edits_of_the_synonyms_are_both_kept(engine):
    opened = "a = b\nc = d\n"
    engine.graph.save_synonyms("c = d\ne = f\n")
    engine.graph.save_synonyms(opened + "g = h\n", opened)
    assert engine.graph.synonyms() == "c = d\ng = h\ne = f\n"
