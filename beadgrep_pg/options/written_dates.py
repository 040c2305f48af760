"""Dates as people write them in front matter."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import NamedTuple

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES, 1)
    for length in range(3, len(name) + 1)
}
_YEAR, _DAY = r"(?P<year>\d{4})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH, _MONTH_NAME = r"(?P<month>\d\d?)", r"(?P<month>[a-z]{3,9})"
_GAP = r"[-/., ]{1,3}"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:t|,? (?:at )?)(?P<hour>\d\d?)(?=:| ?[ap]m)(?::(?P<minute>\d\d))?"
    r"(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:[a-z]{1,5})?(?:(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?)?"
)
_SPELLINGS = [
    re.compile(rf"(?:\[\[)?{_WEEKDAY}{day}{_TIME}(?:\]\])?", re.ASCII)
    for day in (
        rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
        # With dots the day is always first. With slashes and hyphens, either may be.
        rf"{_DAY}(?:\. ?|[-/]){_MONTH}(?:\. ?|[-/]){_YEAR}",
        rf"{_MONTH}[-/]{_DAY}[-/]{_YEAR}",
        rf"{_DAY}(?: of)?{_GAP}{_MONTH_NAME}{_GAP}{_YEAR}",
        rf"{_MONTH_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_YEAR}{_GAP}{_MONTH_NAME}{_GAP}{_DAY}",
    )
]
_HAS_YEAR = re.compile(r"\d{4}")
_MAX_LENGTH = 80


class WrittenDate(NamedTuple):
    day: date
    """As it is written, whatever its zone."""
    other_day: date | None
    """The later reading of a date such as 03/04/2025."""
    moment: int | None
    """Seconds since 1970, if it has one day and a time. That is in UTC unless it has an offset."""


def read_date(text: str) -> WrittenDate | None:
    """`text` is in lower case."""
    if len(text) > _MAX_LENGTH or not _HAS_YEAR.search(text):
        return None
    days, clock = set(), None
    for found in filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)):
        with suppress(ValueError):
            clock = _time(found) if found["hour"] else None
            month = _MONTHS.get(found["month"]) or int(found["month"])
            days.add(date(int(found["year"]), month, int(found["day"])))
    if len(days) != 1:
        return WrittenDate(min(days), max(days), None) if days else None
    [day] = days
    return WrittenDate(day, None, int(datetime.combine(day, clock).timestamp()) if clock else None)


def _time(found: re.Match[str]) -> time:
    hour, minute, second, zone_hours, zone_minutes = (
        int(found[part] or 0) for part in ("hour", "minute", "second", "zone_hours", "zone_minutes")
    )
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "pm" else 0)
    offset = timedelta(hours=zone_hours, minutes=zone_minutes)
    zone = timezone(-offset if found["sign"] == "-" else offset) if offset else UTC
    return time(hour, minute, second, tzinfo=zone)
