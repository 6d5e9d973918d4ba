import pytest

from registry.readers import ReadOptions, read_class


@pytest.mark.parametrize(
    ("name", "options", "shape"),
    [
        ("tables/zoo.data", {"header": False, "names": True, "drop": ["18"]}, (59, 16)),
        ("tables/zoo.data", {"drop": [18]}, (59, 16)),
        ("tables/house-votes-84.data", {"drop": [1]}, (342, 16)),
        ("tables/lenses.data", {"names": True, "drop": [6]}, (24, 4)),
        ("tables/SPECT.train", {"drop": [1]}, (61, 22)),
        ("tables/soybean-small.data", {"drop": [1]}, (47, 35)),
        ("tables/tic-tac-toe.data", {"drop": [10]}, (958, 9)),
        ("contexts/animals_en.cxt", {}, (19, 11)),
        ("contexts/livingbeings_en.cxt", {}, (8, 9)),
        ("contexts/seasoningplanner_de.cxt", {}, (54, 37)),
        ("graphs/karate.mtx", {}, (34, 34)),
        ("graphs/lesmis.edges", {}, (63, 77)),
        ("graphs/football-relabelled.edges", {}, (115, 115)),
        ("graphs/jazz.mtx", {}, (191, 198)),
        ("graphs/uspowergrid-stripped.edges", {}, (4907, 4941)),
    ],
)
def test_finite_classes(real_data, name, options, shape):
    assert read_class(real_data / name, ReadOptions(**options)).concepts.table.shape == shape


@pytest.mark.parametrize(
    ("name", "options", "shape", "first_label"),
    [
        ("longley.csv", {"loss": "square", "target": "TOTEMP", "drop": ["Obs"]}, (16, 6), 60323),
        ("stackloss.csv", {"loss": "square", "target": "STACKLOSS"}, (21, 3), 42),
        ("haberman.data", {"loss": "logistic", "target": 4}, (306, 3), -1),
        ("iris.data", {"loss": "square", "target": 4, "drop": [5]}, (150, 3), 0.2),
    ],
)
def test_linear_classes(real_data, name, options, shape, first_label):
    reading = read_class(real_data / "regression" / name, ReadOptions(**options))
    assert (reading.concepts.points.shape, reading.target.labels[0]) == (shape, first_label)
