import pytest
from sklearn import model_selection as selection

import ecpe_fast
from ecpe_fast import Document, InputError
from ecpe_fast.training.splitters import folds_by
from tests import stories

DOCUMENTS = [Document(["no labels"]), *stories.TEST]


def test_the_folds_are_the_splitters():
    splitter = selection.KFold(2, shuffle=True, random_state=1)
    result = ecpe_fast.cross_validate(DOCUMENTS, folds=splitter, **stories.options(epochs=1))
    expected = [[stories.TEST[at].id for at in test] for _, test in splitter.split(stories.TEST)]
    assert [[found.id for found in run.predictions] for run in result.runs] == expected


def test_groups_stay_together_and_classes_are_spread():
    groups = [at % 4 for at in range(len(DOCUMENTS))]
    for training, test in folds_by(selection.GroupKFold(4), DOCUMENTS, groups).values():
        assert len({groups[DOCUMENTS.index(one)] for one in test}) == 1
        assert DOCUMENTS[0] in training
    for _, test in folds_by(selection.StratifiedKFold(4), DOCUMENTS, None).values():
        assert sum(not one.emotions for one in test) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": selection.GroupKFold(2)}, "GroupKFold cannot split"),
        ({"folds": selection.GroupKFold(2), "groups": [1]}, "one value for each of 41"),
        ({"folds": 2, "groups": [1]}, "for a splitter"),
    ],
)
def test_faults_are_named(options, message):
    with pytest.raises(InputError, match=message):
        ecpe_fast.cross_validate(DOCUMENTS, **options)
