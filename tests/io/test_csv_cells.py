import csv
from io import StringIO

from hypothesis import example, given, settings
from hypothesis import strategies as st

from nmfcore.io.output import csv_cells


@settings(max_examples=500)
@given(st.text('x=+-@;\t\n\r", ', max_size=8))
@example("x;=1+1;y")
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_at(text):
    line = csv_cells([1, text, [text], 0.5])
    for separator in ",;\t":
        for row in csv.reader(StringIO(line, newline=""), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
    assert next(csv.reader(StringIO(line, newline="")))[1].replace("'", "") == text


def test_numbers_and_harmless_text_are_unchanged():
    assert csv_cells([-1, "-1.50", "+44", "a=b", "x;y"]) == '-1,-1.50,+44,a=b,"x;y"'
