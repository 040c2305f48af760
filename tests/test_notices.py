"""Texts that each face words in its own terms."""

import json
import pickle

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording, fill, from_json, joined, notices_in, to_json

LEFT = Notice(NoticeCode.TEXT_FILES_LEFT, "{path}: add {option:skip=urls}.", path="{option:x}.md")


def as_flag(name, value):
    return f"--{name} {value}"


def test_a_wording_is_its_text_in_the_apis_terms():
    assert json.dumps(LEFT) == '"{option:x}.md: add skip=urls."'


def test_a_face_words_options_and_never_a_users_text():
    both = joined(["Plain {text}.", LEFT])
    assert (
        fill(both.template, both.facts, as_flag) == "Plain {text}. {option:x}.md: add --skip urls."
    )
    assert notices_in(both) == [LEFT]


def test_a_wording_survives_json_and_pickling():
    nested = Wording("In {count}: {what}", count=2, what=LEFT)
    for copy in (
        from_json(json.loads(json.dumps(to_json(nested)))),
        pickle.loads(pickle.dumps(nested)),
    ):
        assert fill(copy.template, copy.facts, as_flag) == "In 2: {option:x}.md: add --skip urls."
    assert pickle.loads(pickle.dumps(LEFT)).code == "text_files_left"
