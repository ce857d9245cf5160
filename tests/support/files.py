"""Builds the files that people import."""

import io
import zipfile

import openpyxl

from domain.imports.files import read_file


def url(handle):
    return f"https://www.instagram.com/{handle}/"


def read(content, **options):
    return read_file(content.encode() if isinstance(content, str) else content, **options)


def found(content, **options):
    """Each input as (row, handle); the handle of one that fails is None."""
    return [(each.row, each.handle) for each in read(content, **options).inputs]


def handles(content, **options):
    return [handle for _, handle in found(content, **options)]


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def with_sheet_data(xml):
    """A workbook whose only sheet has these <row> elements, as other programs write them."""
    with zipfile.ZipFile(io.BytesIO(workbook(List=[]))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<worksheet xmlns="{namespace}"><sheetData>{xml}</sheetData></worksheet>'
    return zipped(members | {"xl/worksheets/sheet1.xml": sheet})
