import contextlib
import io
import pickle
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import DomainError, InvalidInput, TooLarge
from domain.imports.inputs import MAX_FILE_BYTES, MAX_INPUTS
from tests.support.files import read, url, with_sheet_data, workbook, zipped

BOOK = workbook(List=[["name", "handle"], ["Anna", url("anna")], ["Ben", 433]])


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (b"", InvalidInput, "empty"),
        (b"\xef\xbb\xbf \r\n,,\r\n", InvalidInput, "empty"),
        (workbook(List=[]), InvalidInput, "empty"),
        (b"name,handle,url\n", InvalidInput, "no rows"),
        (b"%PDF-1.7\n1 0 obj\n<<>>\n", InvalidInput, "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", InvalidInput, "image/png"),
        (bytes(range(256)) * 4, InvalidInput, "binary"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", InvalidInput, "Save it as XLSX"),
        (zipped({"word/document.xml": "<w/>"}), InvalidInput, "neither an XLSX"),
        (BOOK[:-200], InvalidInput, "damaged"),
        (with_sheet_data("<row><c></row>"), InvalidInput, "damaged"),
        (b"a" * 200_000, InvalidInput, "Row 1 has a cell of more than"),
        (b"a" * (MAX_FILE_BYTES + 1), TooLarge, "20 MiB"),
        (b"a\n" * (MAX_INPUTS + 1), TooLarge, "100,000 inputs"),
        (b"a," * (MAX_INPUTS + 1), TooLarge, "100,000 inputs"),
        ((b"a," * 5000 + b"\n") * 501, TooLarge, "2,500,000 cells"),
        (b"\n" * 2_000_001, TooLarge, "2,000,000 lines"),
        (b"[" + b"{}," * 1_000_000 + b"{}]", TooLarge, "JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(content, error, cause):
    with pytest.raises(error, match=cause) as refusal:
        read(content)
    assert refusal.value.field == ("file",)


def test_the_limit_itself_is_allowed():
    assert len(read("Our list\nhandle\n" + "a\n" * MAX_INPUTS).inputs) == MAX_INPUTS


def test_results_and_refusals_cross_between_processes():
    assert pickle.loads(pickle.dumps(read(BOOK))) == read(BOOK)
    with pytest.raises(InvalidInput) as refusal:
        read("anna", sheet="One")
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.message, copy.field) == (refusal.value.message, ("sheet",))


PIECES = ["anna", "handle", "name", "@b", "1", url("c"), "é", "\0", *",;\t\n\r\"' =[{"]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, "A", "handle"]))
def test_any_text_gives_storable_inputs_or_a_refusal(pieces, column):
    with contextlib.suppress(DomainError):
        for each in read("".join(pieces), column=column).inputs:
            assert (each.handle is None) != (each.problem is None)
            assert b"\0" not in f"{each.text}{each.name}{each.problem}".encode()


@given(st.data())
def test_a_damaged_workbook_gives_inputs_or_a_refusal(data):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = data.draw(st.sampled_from([name for name in members if "work" in name]))
    at = data.draw(st.integers(0, len(members[name])))
    members[name] = members[name][:at] + data.draw(st.binary(max_size=3)) + members[name][at + 2 :]
    with contextlib.suppress(DomainError):
        assert read(zipped(members)).inputs
