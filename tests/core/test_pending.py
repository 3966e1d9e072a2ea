import json

import pytest

from tests.conftest import ROOT
from tutor.core.formats.pending import Pending
from tutor.store.exams import LevelTopic
from tutor.store.files import StoreError

RELEASED = ROOT / "tests/formats/1/workspace"
RUN = {"id": "a", "exam": "quiz", "adaptive": True}


@pytest.mark.parametrize("folder", ["boats/.study", ".tutor/level/knots"])
def test_a_released_file_is_written_back_as_it_was(folder):
    document = json.loads((RELEASED / folder / "pending.json").read_text())
    assert json.dumps(Pending.from_json(document).as_json()) == json.dumps(document)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"run": {"row": -1, "day": "2026-03-10"}}, "`row` is missing or wrong"),
        ({"run": {"row": 0}}, "`day` is missing or wrong"),
        ({"run": {"id": "a", "exam": "quiz"}}, "`adaptive` is missing or wrong"),
        ({"run": RUN | {"answers": [1]}}, "an answer is not an object"),
        ({"run": {"count": 3}}, "its run has no `id`"),
        ({"turns": [{}]}, "`id` is missing or wrong"),
        ({"turns": 7}, "`turns` is missing or wrong"),
    ],
)
def test_a_damaged_file_is_named_with_its_cause(room, document, cause):
    topic = LevelTopic(room.workspace, "knots")
    topic.folder.mkdir(parents=True)
    topic.pending_path.write_text(json.dumps(document))
    with pytest.raises(StoreError) as error:
        topic.pending()
    assert str(error.value).startswith(f"{topic.pending_path} is damaged ({cause}).")
