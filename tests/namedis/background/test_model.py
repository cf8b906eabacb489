import msgspec
import pytest

from namedis.background.model import Model
from namedis.evidence.analysis import extract
from tests.namedis.methods.linked.crowd import crowd


def test_a_packed_model_comes_back_whole():
    pages = [extract(document) for document in crowd(2, 2)]
    counted = Model.counted({"a": pages[:2], "b": pages[2:]}, version=7)
    pinned = Model(7, counted.terms, counted.census.with_pin("maria novak", 4))
    for model in (Model(), pinned):
        assert Model.unpack(model.pack()) == model


def test_a_model_of_a_later_format_is_refused():
    with pytest.raises(ValueError, match="format 2"):
        Model.unpack(msgspec.msgpack.encode((2, "anything")))
