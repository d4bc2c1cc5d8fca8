"""The sheets of an Excel or OpenDocument workbook, as lines of cells between tabs."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from sensedb.errors import InputError
from sensedb_build.sources.delimiters import LINE_BREAK
from sensedb_build.sources.lines import open_bytes

MAX_UNPACKED_BYTES = 500_000_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BARE = str.maketrans({"\t": " ", "\r": None, "\n": LINE_BREAK, LINE_BREAK: None})


def is_workbook(path: Path) -> bool:
    if not path.is_file():  # A pipe can be read only once.
        return False
    with open_bytes(path, text=False) as file:
        return file.peek(4).startswith((_ZIP, _OLD_EXCEL))


def read_workbook(path: Path) -> dict[str, bytes]:
    """The visible sheets that hold anything, by name. A line's number is its row's."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = {}
    try:
        with open_bytes(path, text=False) as file:
            if file.peek(4).startswith(_ZIP):
                if sum(part.file_size for part in ZipFile(file).filelist) > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes "
                        "for a workbook; save it as CSV in UTF-8"
                    )
                file.seek(0)
            workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if (about.typ, about.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                rows = workbook.get_sheet_by_name(about.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                text = "".join("\t".join(map(_text, row)) + "\n" for row in rows)
                if text.strip():
                    sheets[about.name] = text.encode()
    except (CalamineError, BadZipFile) as error:
        raise InputError(
            f"{path}: expected text or a workbook, but the file is another kind of archive, "
            f"damaged, too large or protected by a password ({error})"
        ) from None
    return sheets


def _text(cell: object) -> str:
    """A whole number as the sheet shows it: `747`, not `747.0`."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).translate(_BARE)
