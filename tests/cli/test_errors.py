import pytest

from nmfcore.cli.errors import with_flags


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("say which with header=True or header=False", "say which with --header or --no-header"),
        ("use zero_based=False.", "use --one-based."),
        ("UCI's text needs column=: 'a column= b', 'c'", "UCI's text needs --column: 'a column= b', 'c'"),
        ("n_topics=30 is too many; lower n_topics", "-k 30 is too many; lower -k"),
        ("max_share must be small (max_share=0.2)", "--max-share must be small (--max-share 0.2)"),
        ("try encoding='cp1251', or a column", "try --encoding 'cp1251', or a column"),
        ("runs/seed=1/max_words.txt has\nno header", "runs/seed=1/max_words.txt has no header"),
    ],
)
def test_keywords_become_flags(message, expected):
    assert with_flags(message) == expected


def test_the_name_of_a_file_is_left_alone(tmp_path):
    (path := tmp_path / "my header=True  copy.csv").touch()
    assert with_flags(f"{path}: name a sheet=") == f"{path}: name a --sheet"
