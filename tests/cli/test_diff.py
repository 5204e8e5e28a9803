from hypothesis import given
from hypothesis import strategies as st

from memvet.views.diff import words

TEXTS = st.text("ab -.\n東京\u0301") | st.text()


@given(TEXTS, TEXTS)
def test_the_runs_spell_both_wordings(old, new):
    runs = words(old, new)
    assert "".join(text for side, text in runs if side != "new") == old
    assert "".join(text for side, text in runs if side != "old") == new


def test_a_changed_phrase_is_one_change_of_whole_words():
    assert words("Run it with make test, always", "Run it using just tests, always") == [
        ("same", "Run it "),
        ("old", "with make test"),
        ("new", "using just tests"),
        ("same", ", always"),
    ]


def test_an_option_changes_with_its_dashes():
    assert words("pytest --ff", "pytest --lf") == [("same", "pytest "), ("old", "--ff"), ("new", "--lf")]


def test_japanese_is_compared_by_character():
    assert words("東京に送る", "東北に送る") == [
        ("same", "東"),
        ("old", "京"),
        ("new", "北"),
        ("same", "に送る"),
    ]


def test_changes_far_apart_in_a_repetitive_text_stay_small():
    middle = "again and " * 700
    changed = [text for side, text in words(f"a {middle}b", f"x {middle}y") if side != "same"]
    assert changed == ["a", "x", "b", "y"]
