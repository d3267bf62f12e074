"""Files that people pick by mistake: what each is, and what to do about it."""

import json
import re
from collections.abc import Collection

UNKNOWN = "none of the kinds of file that Inkling reads: CSV, .gz, .zip, IDX, .npz or pictures."
BROKEN_ARCHIVE = "a broken archive: it is damaged or cut off. Download it again."
PICTURE_HEAD = 40
_SAVE_AS_CSV = "Open it in your spreadsheet program, save it as CSV, and pick that."
_EXPORT = "Load it in the program that made it, and write it out as CSV or .npz."
_PICTURES = {  # by Pillow's names
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0\0\0",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp.{0,24}avi[fs]",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "PPM": rb"P[1-6]\s+(#|\d+\s+[#\d])",  # a table may begin with a heading such as P1
}
_TEXT_START = rb"(?i)(\xef\xbb\xbf)?\s*"
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")

_SIGNATURES = [
    (rb"%PDF-", "a PDF document, not a table. Pick the CSV file that the data came in."),
    (
        _TEXT_START + rb"<(!doctype|html|head|body|meta|!--)",
        "a saved web page (HTML), not the data. Sign in to the site if it asks, and download "
        "the file itself with its Download or Raw button.",
    ),
    (
        rb"version https://git-lfs",
        "a Git LFS pointer, which only stands in for the data. Run “git lfs pull”, or download "
        "the file itself.",
    ),
    (rb"\xd0\xcf\x11\xe0", f"an old Excel workbook (.xls) or Office document. {_SAVE_AS_CSV}"),
    (
        rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar",
        "an archive of a kind that Inkling can't open. Unpack it, and pick the file inside.",
    ),
    (rb"\x80[\x02-\x05]", f"a Python pickle, which could run code if opened. {_EXPORT}"),
    (rb"PAR1", f"a Parquet file. {_EXPORT}"),
    (rb"\x89HDF", f"an HDF5 file. {_EXPORT}"),
    (rb"MATLAB \d", f"a MATLAB file. {_EXPORT}"),
    (_TEXT_START + rb"<\?xml", f"an XML file. {_EXPORT}"),
    (_TEXT_START + rb'(\{\s*"|\[\s*[\[{])', f"a JSON file or a notebook. {_EXPORT}"),
]


def picture_format(head: bytes) -> str | None:
    """By a file's first `PICTURE_HEAD` bytes."""
    return next((k for k, magic in _PICTURES.items() if re.match(magic, head, re.DOTALL)), None)


def by_first_bytes(head: bytes) -> str | None:
    """Completes the sentence "This file is …", if it is of a kind that we know and don't read."""
    return next((what for magic, what in _SIGNATURES if re.match(magic, head, re.DOTALL)), None)


def why_not_text(name: str, head: bytes) -> str | None:
    """The same for any file that is no text, or that is not what its name says."""
    if what := by_first_bytes(head):
        return what
    if head.startswith(bytes(4)):
        return "damaged: it begins with zero bytes, where its data should be. Download it again."
    start = head[:4096].decode(json.detect_encoding(head), "replace")
    if len(_CONTROL.findall(start)) <= len(start) / 20:
        return None
    if re.search(r"\.(zip|gz|npz)$", name, re.IGNORECASE):
        return BROKEN_ARCHIVE
    return UNKNOWN


def by_members(names: Collection[str]) -> str | None:
    """The same for the many formats that are zip archives inside."""
    if "inkling.npy" in names:
        return "an Inkling model, not data. Open it as a model."
    if "xl/workbook.xml" in names or "xl/workbook.bin" in names:
        return f"an Excel workbook (.xlsx). {_SAVE_AS_CSV}"
    if "content.xml" in names or "Index/Document.iwa" in names:
        return f"an OpenDocument or Numbers file. {_SAVE_AS_CSV}"
    if "[Content_Types].xml" in names:
        return "an Office document, not a table. Pick the CSV file that the data came in."
    return None
