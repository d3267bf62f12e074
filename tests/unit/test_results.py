"""Measures, reports, and the CSV files that we write."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from table_forms import blobs, load, names_of

from inkling.data.dataset import Conventions, Dataset, Source
from inkling.data.writing import to_csv, training_csv
from inkling.errors import InklingError
from inkling.models.results import Results

# The model knows a, b and c. The rows are b, b, c, z.
DATASET = Dataset(blobs(4), np.array([0, 0, 1, 2]), ("b", "c", "z"))
PROBABILITIES = np.array([[0.1, 0.8, 0.1], [0.1, 0.3, 0.6], [0.3, 0.3, 0.4], [0, 0.1, 0.9]], "f")


def results(**changes):
    return Results(replace(DATASET, **changes), ("a", "b", "c"), PROBABILITIES)


def test_measures_match_classes_by_name():
    found = results()
    assert found.classes == ("a", "b", "c", "z")
    assert found.labels.tolist() == found.texts == ["b", "c", "c", "c"]
    assert found.accuracy == 0.5
    assert found.confusion.tolist() == [[0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 1, 0]]
    assert found.precision() == [None, 1, 1 / 3, None]
    assert found.recall() == [None, 0.5, 1, 0]


def test_galleries():
    found = results()
    assert found.least_sure(2).tolist() == [2, 1]
    assert found.confident_mistakes(5).tolist() == [3, 1]
    assert found.rows_in_cell(1, 2).tolist() == [1]


def test_the_report_counts_right_answers_so_far():
    assert results().report_csv().decode().splitlines() == [
        "id,result,expected,right,seen,confidence",
        "1,b,b,1,1,0.8",
        "2,c,b,1,2,0.6",
        "3,c,c,2,3,0.4",
        "4,c,z,2,4,0.9",
    ]
    assert [row.right for row in results().report(2, 3)] == [2]


def test_submissions():
    unlabelled = results(labels=None, classes=())
    assert unlabelled.submission_csv() == b"ImageId,Label\n1,b\n2,c\n3,c\n4,c\n"
    ids = ("0", "007", "x,y", "=A1")
    assert results(ids=ids).submission_csv() == b'id,label\n0,b\n007,c\n"x,y",c\n\'=A1,c\n'
    kaggles = results(ids=ids, source=Source(id_name="ImageId"))
    assert kaggles.submission_csv().startswith(b"ImageId,Label\n0,b\n")
    with pytest.raises(InklingError, match="no labels"):
        unlabelled.report_csv()


def written(cell):
    return list(csv.reader(io.StringIO(to_csv(["x"], [[cell]]).decode(), newline="")))[1][0]


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t=1", "＝1", "-1\n=2"]
)
def test_a_formula_is_marked_as_text(cell):
    assert written(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["-1", "+2.5", "-", "<b>", "a=b", 'say "hi"', "'tis", "猫"])
def test_other_text_is_left_alone(cell):
    assert written(cell) == cell


def test_our_train_csv_reads_back_upright_with_the_same_labels():
    classes = ("=1+1", "'=1+1", "-1", "a,b")
    dataset = Dataset(~blobs(4), np.arange(4), classes, Conventions(16, True, True))
    back = load(training_csv(dataset))
    assert names_of(back) == list(classes)
    assert np.array_equal(back.images, blobs(4).swapaxes(1, 2))
    assert back.conventions == Conventions()
