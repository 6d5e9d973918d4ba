"""Giving a table's rows and columns their roles: header, names, dropped, target and data."""

import re
from dataclasses import dataclass, replace

from registry.errors import RegistryError, unknown
from registry.notes import warn
from registry.readers.headings import column_of_names, counts_from, guess_header, has_corner, heads_names
from registry.readers.numbers import looks_numeric
from registry.readers.options import ReadOptions
from registry.readers.table import Table, listed, quoted

_ZERO_AFTER_COMMA = re.compile(r"\A(-?[0-9]+),00?\Z")


@dataclass(frozen=True)
class Layout:
    data: Table
    """The cells of the class, the way round that the file has them."""
    target: Table | None
    """One column, or one row."""
    rows_are_instances: bool
    choices: list[str]
    """What was decided, for the user."""


def lay_out(table: Table, options: ReadOptions) -> Layout:
    choices = [table.how]
    table = _take_header(table, options, choices)
    dropped = {_column(table, key) for key in options.drop}
    target_column = None if options.target is None else _find_column(table, options.target)
    if target_column in dropped:
        raise RegistryError(f"The column {options.target!r} cannot be both dropped and the target.")
    kept = [column for column in range(table.width) if column not in dropped and column != target_column]
    table, kept = _take_names(table, kept, options, choices)
    choices += [f"dropped {table.column_title(column)}" for column in sorted(dropped)]
    if not kept:
        raise RegistryError("No column is left for the class. Check --drop, --target and --names.")
    data = table if len(kept) == table.width else table.take_columns(kept)
    rows_are_instances = options.transpose != (options.loss is not None)
    if options.target is None:
        return Layout(_fill(data, options), None, rows_are_instances, choices)

    named_rows = [row for row, name in enumerate(data.names or ()) if name == str(options.target)]
    if len(named_rows) == 1 and not rows_are_instances:
        choices.append(f"target in {data.row_title(named_rows[0])}")
        if target_column is not None:  # the row's name also fitted a column, which is data after all
            data = table.take_columns(sorted([*kept, target_column]))
        target = data.take_rows(named_rows)
        data = data.take_rows(row for row in range(data.height) if row not in named_rows)
    else:
        target_column = _column(table, options.target)
        choices.append(f"target in {table.column_title(target_column)}")
        target = table.take_columns([target_column])
        if not rows_are_instances and options.loss:
            raise RegistryError("A target column labels the rows, so they are the points. Omit --transpose.")
        if not rows_are_instances:
            warn("A target column labels the rows, so they are read as the instances, as with --transpose.")
            rows_are_instances = True
    if not data.height:
        raise RegistryError("No row is left for the class once the target is taken out.")
    return Layout(_fill(data, options), _fill(target, options), rows_are_instances, choices)


def _take_header(table: Table, options: ReadOptions, choices: list[str]) -> Table:
    if table.columns is not None:
        return table
    header, first = options.header, table.row(0)
    if header is None and table.may_have_header:
        header = _decide_header(table, options)
    elif header is None and not any(map(looks_numeric, first)) and guess_header(table, bool(options.loss)):
        warn(f"The first row ({listed(first)}) is read as data. If it is a header, say header=True.")
    if not header:
        choices.append("no header")
        return table
    if table.height == 1:
        raise RegistryError("It has a header and no rows. If that line is data, add --no-header.")
    choices.append(f"header in row {table.row_numbers[0]}")
    return replace(table.take_rows(range(1, table.height)), columns=first)


def _decide_header(table: Table, options: ReadOptions) -> bool:
    if has_corner(table):
        return True
    first = table.row(0)
    keys = {str(key).casefold() for key in (*options.drop, options.target) if key is not None}
    named = [column for column, text in enumerate(first) if text.casefold() in keys and not text.isdigit()]
    if any(named) or (named and (options.transpose or options.loss or options.target is None)):
        return True  # the user calls a column by this row; its first cell alone may name a target row
    judged = [column for column, number in enumerate(table.column_numbers) if str(number) not in keys]
    if options.names and not heads_names(first[0]):
        judged = judged[1:]
    header = guess_header(table.take_columns(judged) if judged else table, options.loss is not None)
    if header is None:
        raise RegistryError(
            f"The first row ({listed(first)}) may be a header or data. Say which: --header or --no-header."
        )
    numbers = all(map(looks_numeric, first))
    if header and any(map(looks_numeric, first)) and first[0]:
        warn(f"The first row ({listed(first)}) is read as a header. If it is data, add --no-header.")
    elif not header and len(first) > 1 and _could_be_header(table, numbers):
        warn(f"The first row ({listed(first)}) is read as data. If it is a header, add --header.")
    return header


def _could_be_header(table: Table, numbers: bool) -> bool:
    first = table.row(0)
    if numbers:
        years = all(map(str.isdigit, first)) and not any(text.lstrip("-").isdigit() for text in table.row(-1))
        return counts_from(first, 0) or counts_from(first, 1) or (years and len(set(first)) == len(first))
    return len(set(first)) == len(first)


def _take_names(
    table: Table, kept: list[int], options: ReadOptions, choices: list[str]
) -> tuple[Table, list[int]]:
    """The table with its row names, and the columns that remain."""
    headers = table.columns
    taken = 1 if options.names and kept else 0
    if options.names is not False and table.may_have_names and kept[:1] == [0]:
        if headers and heads_names(headers[0]):
            taken = 1
            # Each trip through pandas puts one more unnamed index before the real names.
            while kept[taken : taken + 1] == [taken] and _is_index(headers[taken - 1]):
                if not heads_names(headers[taken]) or len(kept) == taken + 1:
                    break
                taken += 1
        elif not taken and table.names is None and column_of_names(table.take_columns(kept)):
            taken = 1
            warn(
                f"The first column ({listed(table.column(0), 3)}) has a different value in every row, or "
                f"nearly, so {table.column_title(0)} is read as names. If it is data, add --no-names."
            )
    if not taken:
        choices += ["no name column"] if table.names is None else []
        return table, kept
    choices.append(f"names in {table.column_title(kept[taken - 1])}")
    return replace(table, names=table.column(kept[taken - 1])), kept[taken:]


def _is_index(header: str) -> bool:
    return not header or header.startswith("Unnamed: ")


def _find_column(table: Table, key: str | int) -> int | None:
    """A column by its header, else by its header in another case, else by its position in the file."""
    text, headers = str(key).strip(), table.columns or []
    for same in (text.__eq__, lambda header: header.casefold() == text.casefold()):
        if found := [column for column, header in enumerate(headers) if same(header)]:
            if len(found) > 1:
                raise RegistryError(f"Several columns are headed {quoted(text)}. Give a position instead.")
            return found[0]
    positions = [str(number) for number in table.column_numbers.tolist()]
    return positions.index(text) if text in positions else None


def _column(table: Table, key: str | int) -> int:
    if (column := _find_column(table, key)) is not None:
        return column
    positions = f"a position from {table.column_numbers[0]} to {table.column_numbers[-1]}"
    if table.columns is None:
        raise RegistryError(f"There is no column {key!r}. With no header (see --header), give {positions}.")
    raise unknown(
        "column", str(key), table.columns, f"Give a header ({listed(table.columns)}) or {positions}."
    )


def _fill(table: Table, options: ReadOptions) -> Table:
    """The cells as they are to be read: none empty, and `1,0` evened out where `1.0` would be."""
    if table.decimal_comma and options.loss is None:
        table = table.respelled([_ZERO_AFTER_COMMA.sub(r"\1", text) for text in table.texts])
    empty = [code for code in table.used if not table.texts[code]]
    if not empty:
        return table
    missing = "" if options.missing is None else str(options.missing)
    if not missing:
        remedy = "--missing NUMBER" if options.loss else "--missing LABEL"
        raise RegistryError(f"The cell in {table.locate(empty)[0]} is empty. Fill it in, or add {remedy}.")
    return table.respelled([text or missing for text in table.texts])
