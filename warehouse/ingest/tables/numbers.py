"""Read numbers with one decimal mark for the whole file."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.warehouse.ingest.tables.faults import CellError, first_true, quote, tidy

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺元円]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł)"
MULTIPLES = {"k": 3, "m": 6, "mn": 6, "mio": 6, "b": 9, "bn": 9, "mrd": 9, "t": 12, "万": 4, "亿": 8, "%": -2}
NUMBER = (
    rf"^(?P<sign>[-+\x{{2212}}(]?) ?{CURRENCY}? ?(?P<late_sign>[-(]?)"
    rf"(?P<digits>[\d.,](?:[\d.,' \x{{2019}}]*[\d.])?)"
    rf"(?P<exponent>[eE][-+]?\d{{1,3}})? ?(?P<multiple>(?i:{'|'.join(MULTIPLES)})?)\.? ?{CURRENCY}?\)?$"
)
GROUPING = {".": r"[,' \x{2019}]", ",": r"[.' \x{2019}]"}
DIGITS = {
    # Groups of two are India's lakh and crore.
    ".": rf"^((\d+|[1-9]\d{{0,2}}({GROUPING['.']}\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})(\.\d*)?|\.\d+)$",
    ",": rf"^((\d+|[1-9]\d{{0,2}}({GROUPING[',']}\d{{3}})+)(,\d*)?|,\d+)$",
}
ONLY_WITH_A_POINT = re.compile(r"-?(\d*\.(\d\d?|\d{4,})|(0|\d{4,})\.\d+)")
# A leading zero is a spreadsheet's time, 01:10, which may have been another ratio.
SHARES = r"[1-9]\d{0,5}(?:[.,]\d{1,2})?"
RATIO = rf"(?i)^\s*(?P<new>{SHARES}) ?(?::|/|-?for-?) ?(?P<old>{SHARES})\s*$"
MARK_NAMES = {".": "point", ",": "comma"}


def proves_point(cell: str) -> bool:
    """True for a bare number whose point cannot stand between thousands."""
    return bool(ONLY_WITH_A_POINT.fullmatch(cell))


def mostly_numbers(cells: pa.ChunkedArray) -> bool:
    """Whether a column is meant to hold numbers, so that a cell that is none is a slip. True of an empty one."""
    if not pa.types.is_string(cells.type):
        return _is_numeric(cells.type)
    digits = pc.struct_field(pc.extract_regex(tidy(cells).drop_null()[:1000], NUMBER), "digits")
    return bool(2 * (pc.sum(pc.or_(_fits(digits, "."), _fits(digits, ","))).as_py() or 0) >= len(digits))


def without_ratios(cells: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray | None]:
    """The cells with each `1:10` or `3-for-2` emptied, and those cells' quotients if there are any."""
    if not pa.types.is_string(cells.type):
        return cells, None
    parts = pc.extract_regex(cells, RATIO)
    if parts.null_count == len(parts):
        return cells, None
    new, old = (
        pc.replace_substring(pc.struct_field(parts, side), ",", ".").cast(pa.float64())
        for side in ("new", "old")
    )
    return pc.if_else(pc.is_valid(parts), None, cells), pc.divide(new, old)


def parse_numbers(
    columns: Mapping[str, pa.ChunkedArray],
    other_columns: Sequence[pa.ChunkedArray],
    decimal: str | None,
    implies_point: bool,
) -> dict[str, pa.ChunkedArray]:
    """`other_columns` are not read, but may show which mark the file uses."""
    text = {name: cells for name, cells in columns.items() if pa.types.is_string(cells.type)}
    numbers = {name: _from_typed(name, cells) for name, cells in columns.items() if name not in text}
    if not text:
        return numbers
    text = {name: tidy(cells) for name, cells in text.items()}
    if decimal == "." or (
        not decimal
        and any(proves_point(cell or "") for cells in text.values() for cell in cells[:20].to_pylist())
    ):
        with suppress(pa.ArrowInvalid):
            return numbers | {
                name: _from_typed(name, cells.cast(pa.float64())) for name, cells in text.items()
            }
    parts = {name: _split(name, cells) for name, cells in text.items()}
    digits = {name: pc.struct_field(part, "digits") for name, part in parts.items()}
    mark = decimal or _choose_mark(digits, other_columns, implies_point)
    for name in text:
        if (row := first_true(pc.invert(_fits(digits[name], mark)))) is not None:
            problem = f"is not a number with a decimal {MARK_NAMES[mark]}"
            raise CellError(row, f"{name} {quote(text[name], row)} {problem}. Correct it, or pass --decimal.")
        numbers[name] = _from_typed(name, _assemble(parts[name], mark))
    return numbers


def _is_numeric(kind: pa.DataType) -> bool:
    return any(is_kind(kind) for is_kind in (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal))


def _from_typed(name: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if cells.type == pa.float64() and math.isfinite(pc.sum(cells).as_py() or 0):
        return cells
    if not _is_numeric(cells.type):
        raise CellError(0, f"{name} holds {cells.type}, not numbers. Pass --column {name}=NAME.")
    numbers = cells.cast(pa.float64(), safe=False)
    if (row := first_true(pc.is_inf(numbers))) is not None:
        raise CellError(row, f"{name} is infinite. Correct or empty the cell.")
    return pc.if_else(pc.is_nan(numbers), None, numbers)


def _split(name: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    parts = pc.extract_regex(cells, NUMBER)
    opens = pc.match_substring(cells, "(")
    broken = pc.or_kleene(pc.is_null(parts), pc.xor(opens, pc.ends_with(cells, ")")))
    if (row := first_true(pc.and_kleene(pc.is_valid(cells), broken))) is not None:
        raise CellError(row, f"{name} {quote(cells, row)} is not a number. Correct or empty the cell.")
    return parts


def _fits(digits: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(digits, DIGITS[mark])


def _count_proofs(columns: Sequence[pa.ChunkedArray]) -> dict[str, int]:
    """For each mark, the cells that can be read with it alone."""
    proofs = {".": 0, ",": 0}
    for digits in columns:
        point, comma = _fits(digits, "."), _fits(digits, ",")
        proofs["."] += pc.sum(pc.and_not(point, comma)).as_py() or 0
        proofs[","] += pc.sum(pc.and_not(comma, point)).as_py() or 0
    return proofs


def _choose_mark(
    digits: Mapping[str, pa.ChunkedArray], other_columns: Sequence[pa.ChunkedArray], implies_point: bool
) -> str:
    proofs = _count_proofs(list(digits.values()))
    if any(proofs.values()):
        return max(proofs, key=proofs.__getitem__)
    marked = {name: pc.match_substring_regex(cells, "[.,]") for name, cells in digits.items()}
    doubtful = {name: row for name, mask in marked.items() if (row := first_true(mask)) is not None}
    if not doubtful:
        return "."
    others = [
        pc.extract_regex(tidy(cells), NUMBER) for cells in other_columns if pa.types.is_string(cells.type)
    ]
    proofs = _count_proofs([pc.struct_field(parts, "digits") for parts in others])
    if bool(proofs["."]) != bool(proofs[","]):
        return max(proofs, key=proofs.__getitem__)
    has_commas = any(pc.any(pc.match_substring(digits[name], ",")).as_py() for name in doubtful)
    # 975 beside 1.025 looks like thousands whatever the format.
    if (
        implies_point
        and not has_commas
        and not any(
            pc.any(pc.match_substring_regex(digits[name], r"^\d{3}$")).as_py()
            and pc.any(pc.match_substring_regex(digits[name], r"^\d\.")).as_py()
            for name in doubtful
        )
    ):
        return "."
    name, row = next(iter(doubtful.items()))
    value = digits[name][row].as_py()
    raise CellError(
        row,
        f"{name} {value} could be {value.replace(',', '.')} or {value.replace('.', '').replace(',', '')}, "
        "and no row settles it. Pass --decimal point or --decimal comma.",
    )


def _assemble(parts: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    def part(name: str) -> pa.ChunkedArray:
        return pc.struct_field(parts, name)

    digits = pc.replace_substring(pc.replace_substring_regex(part("digits"), GROUPING[mark], ""), mark, ".")
    # Scaling in the exponent keeps 51.34M exact.
    powers = pa.array(list(MULTIPLES.values()))
    multiple = powers.take(pc.index_in(pc.ascii_lower(part("multiple")), pa.array(list(MULTIPLES))))
    written = pc.utf8_ltrim(part("exponent"), "eE+")
    exponent = pc.add(pc.if_else(pc.equal(written, ""), "0", written).cast(pa.int64()), multiple.fill_null(0))
    size = pc.binary_join_element_wise(digits, exponent.cast(pa.string()), "e").cast(pa.float64())
    signs = pc.binary_join_element_wise(part("sign"), part("late_sign"), "")
    return pc.if_else(pc.is_in(signs, pa.array(["", "+"])), size, pc.negate(size))
