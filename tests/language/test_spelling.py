import pytest

from core.language.spelling import corrections, is_foreign, unknown_words


def known(words):
    return [word in ("invoice", "reconcile", "kubectl") for word in words]


def test_only_a_word_that_english_lacks_is_mended_and_only_to_a_known_one():
    unknown = unknown_words("reconclie the invoce and the involve colour with kubectl zorblat", known)
    assert corrections(unknown, known) == {"reconclie": "reconcile", "invoce": "invoice"}


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("necesito pagar una factura", True),
        ("je voudrais réserver un vol", True),
        ("请帮我订机票", True),
        ("kubectl rollout nginx", False),
        ("pay the invoice from Café de Flore", False),
    ],
)
def test_another_language_is_told_from_jargon(text, foreign):
    assert is_foreign(text, unknown_words(text, known)) == foreign
