"""Survival columns. They go by the exact names of published conventions, or as the user names them."""

import re
from collections.abc import Iterator, Sequence

from genesieve.data.columns import Column
from genesieve.data.readers.cells import Columns
from genesieve.data.readers.names import plain, words
from genesieve.data.readers.numbers import as_numbers
from genesieve.errors import InputError, first_few

ENDPOINTS = ("os", "dss", "dfs", "dfi", "pfs", "pfi", "rfs", "efs")
GDC_TIMES = ("daystodeath", "daystolastfollowup")
GDC_TIME = "survival days"
"""The GDC has one column of days for the dead and another for the living. This is the two as one."""
# The time and the event, without case and punctuation, which R and spreadsheets rewrite.
CONVENTIONS = {
    "TCGA-CDR": [(f"{name}time", name) for name in ENDPOINTS],
    "cBioPortal": [
        *((f"{name}months", f"{name}status") for name in ENDPOINTS),
        ("overallsurvivalmonths", "overallsurvivalstatus"),
        ("diseasefreemonths", "diseasefreestatus"),
        ("progressfreesurvivalmonths", "progressionfreestatus"),
        ("monthsofdiseasespecificsurvival", "diseasespecificsurvivalstatus"),
    ],
    "Xena": [("os", "osind"), ("rfs", "rfsind"), ("timetoevent", "event")],
    "the GDC": [(plain(GDC_TIME), "vitalstatus")],
    "R": [("time", "status"), ("time", "event")],
}
EVENTS = dict.fromkeys(
    ("1", "true", "yes", "dead", "deceased", "recurred", "progressed", "recurredprogressed"), "1"
)
EVENTS |= dict.fromkeys(("0", "false", "no", "alive", "living", "censored", "diseasefree"), "0")
# This pairs no columns. It only keeps what may be censored from a test for plain numbers.
MAY_BE_CENSORED = re.compile(
    rf"\b(surv\w*|follow ?up|futime|time to|days to (?!birth|diagnosis)\w+|dmfs|{'|'.join(ENDPOINTS)})\b"
)


def endpoint_columns(
    columns: Columns, named: Sequence[Sequence[str]], place: object
) -> tuple[dict[str, Column], list[str]]:
    """The columns that are about survival, with their roles; and notes on any that cannot be used."""
    found: dict[str, Column] = {}
    notes = []
    if gdc_times := _gdc_times(columns):
        columns = columns | {GDC_TIME: gdc_times}
    for time, event, why in _pairs(columns, named):
        if time in found or event in found:
            continue
        times, events = as_numbers(columns.get(time, [])), _events(columns.get(event, []))
        is_named = [time, event] in named
        if is_named:
            _refuse_unusable(time, times, event, events, place)
        if times and events and not _lacks_follow_up(times, events):
            times = ["" if cell.startswith("-") else cell for cell in times]
            found |= {
                time: Column(times, "survival time", why, event),
                event: Column(events, "survival event", why),
            }
        elif fault := _fault(columns[time], columns[event]):
            found[time] = Column(times or columns[time], "unused", fault)
            notes.append(f"Warning: no survival curves from '{time}' and '{event}', since {fault}.")

    unpaired = []
    for name, cells in columns.items():
        if (
            name not in found
            and MAY_BE_CENSORED.search(words(name))
            and len(set(cells)) > 3
            and as_numbers(cells)
        ):
            is_in_gdc_time = GDC_TIME in found and _bare(name) in GDC_TIMES
            found[name] = Column(
                cells, "unused", f"part of '{GDC_TIME}'" if is_in_gdc_time else "may be a censored time"
            )
            unpaired += [name] * (not is_in_gdc_time and name != GDC_TIME)
    if unpaired:
        notes.append(
            f"Did not test what may be censored times: {first_few(unpaired)}. For survival curves, give "
            "--survival TIME,EVENT."
        )
    return found, notes


def _bare(name: str) -> str:
    """The GDC's portal puts a table's name in front, as in demographic.vital_status."""
    return re.sub("^(demographic|diagnoses|cases)", "", plain(name))


def _pairs(columns: Columns, named: Sequence[Sequence[str]]) -> Iterator[tuple[str, str, str]]:
    for time, event in named:
        yield time, event, "as you asked"
    by_name = {_bare(name): name for name in reversed(columns)}
    for convention, pairs in CONVENTIONS.items():
        for time, event in pairs:
            if time in by_name and event in by_name:
                yield by_name[time], by_name[event], f"named as in {convention}"


def _gdc_times(columns: Columns) -> list[str] | None:
    by_name = {_bare(name): cells for name, cells in reversed(columns.items())}
    if not ("daystodeath" in by_name and "vitalstatus" in by_name):
        return None
    death, status = by_name["daystodeath"], by_name["vitalstatus"]
    last_seen = by_name.get("daystolastfollowup", [""] * len(death))
    return [
        dead if _events([cell]) == ["1"] else alive
        for cell, dead, alive in zip(status, death, last_seen, strict=True)
    ]


def _events(cells: list[str]) -> list[str] | None:
    """1, 0 or "" for each cell; None if any is of another kind. cBioPortal writes 1:DECEASED."""
    codes = [plain(cell.partition(":")[0].removesuffix(".0")) for cell in cells]
    if set(codes) - {""} == {"1", "2"}:  # as in R's survival package
        return [{"1": "0", "2": "1"}.get(code, "") for code in codes]
    if not any(codes) or not set(codes) <= {"", *EVENTS}:
        return None
    return [EVENTS.get(code, "") for code in codes]


def _lacks_follow_up(times: list[str], events: list[str]) -> bool:
    follow_up = [time for time, event in zip(times, events, strict=True) if event == "0"]
    return 2 * follow_up.count("") > len(follow_up)


def _fault(times: list[str], events: list[str]) -> str | None:
    """Why a pair with a convention's names gives no curves. None if it is about something else."""
    odd_times = [cell for cell in times if cell and not as_numbers([cell])]
    odd_events = [cell for cell in events if cell and not (as_numbers([cell]) or _events([cell]))]
    if 2 * max(len(odd_times), len(odd_events)) >= len(times) or not (any(times) and any(events)):
        return None
    if odd := odd_times + odd_events:
        return f"these values are neither times nor events: {first_few(sorted(set(odd)))}"
    if not as_numbers(times):
        return "the times mix decimal points and decimal commas"
    if not _events(events):
        return "the events have other codes than 0 and 1, or 1 and 2"
    return "most patients with no event have no follow-up time, so the curves would be far too low"


def _refuse_unusable(
    time: str, times: list[str] | None, event: str, events: list[str] | None, place: object
) -> None:
    if not times or any(cell.startswith("-") for cell in times):
        raise InputError(
            f"{place}: the survival time '{time}' must hold numbers from 0 up. Give --survival as TIME,EVENT."
        )
    if not events:
        raise InputError(
            f"{place}: cannot tell which values of '{event}' are events. Write 1 for an event and 0 for none."
        )
