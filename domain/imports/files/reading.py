"""Tells a file's kind by its content, and hands it to the reader for that kind."""

import io
import re

from domain.errors import InvalidInput, TooLarge
from domain.imports.files import archive, export
from domain.imports.files.delimited import read_delimited
from domain.imports.files.sheets import choose_sheet
from domain.imports.files.table_inputs import inputs_of
from domain.imports.files.workbook import Workbook, is_workbook
from domain.imports.inputs import MAX_FILE_BYTES, InputList

_ACCEPTED = "Send a CSV, TSV or XLSX file, a plain list, or Instagram's data export."
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
_MARKUP = re.compile(r"\s*(<(!doctype|html|head|body|table|\?xml|svg)|\{\\rtf)", re.IGNORECASE)


def read_file(
    content: bytes,
    column: str | None = None,
    sheet: str | None = None,
    name_column: str | None = None,
) -> InputList:
    """One input for each row that holds anything. Takes CPU time: call it off the event loop."""
    if len(content) > MAX_FILE_BYTES:
        raise TooLarge(f"The file is larger than {MAX_FILE_BYTES >> 20} MiB. Split it.", "file")

    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with archive.opened(io.BytesIO(content)) as zipped:
            archive.check_size(zipped.infolist(), archive.MAX_UNPACKED_BYTES)
            if is_workbook(zipped):
                table = choose_sheet(Workbook(content, zipped), sheet, column)
            elif export.is_export(zipped):
                _refuse_options("Instagram's data export", column=column, nameColumn=name_column)
                return export.read_zip(zipped, sheet)
            else:
                raise InvalidInput(
                    "This ZIP archive or document is neither an XLSX workbook nor a data export "
                    f"with a list of following or followers. {_ACCEPTED}",
                    "file",
                )
        return inputs_of(table, column, name_column)

    text = _decode(content)
    if _JSON.match(text) or '"string_list_data":' in text:
        _refuse_options("Instagram's data export", column=column, nameColumn=name_column)
        return export.read_json(text, sheet)
    if _MARKUP.match(text):
        raise InvalidInput(f"This is an HTML, XML or RTF document. {export.ASK_FOR_JSON}", "file")
    _refuse_options("A text file", sheet=sheet)
    return inputs_of(read_delimited(text), column, name_column)


def _decode(content: bytes) -> str:
    import chardet  # loads slowly, and workbooks do without it

    if content.startswith(_OLD_OFFICE):
        raise InvalidInput(
            "This is an old Office file (.xls), or one with a password. "
            "Save it as XLSX without a password, or as CSV.",
            "file",
        )
    found = chardet.detect(content, max_bytes=MAX_FILE_BYTES, prefer_superset=True)
    if found["encoding"] is None:
        kind = {"application/pdf": "a PDF", "application/octet-stream": "binary or damaged"}.get(
            found["mime_type"] or "", f"of the type {found['mime_type']}"
        )
        raise InvalidInput(f"The file is {kind}. {_ACCEPTED}", "file")
    return content.decode(found["encoding"], "replace").lstrip("\ufeff").replace("\0", "")


def _refuse_options(kind: str, **options: str | None) -> None:
    for name, value in options.items():
        if value:
            raise InvalidInput(f"{kind} has no {name} to choose. Leave that option out.", name)
