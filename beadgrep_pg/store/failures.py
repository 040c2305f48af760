"""The one boundary at which the driver's errors become ours."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors

from beadgrep_pg.deadline import OutOfTime
from beadgrep_pg.errors import DatabaseError


class TableGone(DatabaseError):
    """A vault's rows are not where this snapshot looks for them: they have been rebuilt or moved,
    or a worker has yet to commit them. A new snapshot may find them."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise _translate(error) from error


# SQLSTATE's classes for a wrong statement or value, a broken constraint, and a routine's failure.
_OUR_FAULT = ("21", "22", "23", "2F", "42", "P0")


def _translate(error: psycopg.Error) -> DatabaseError:
    said = error.diag.message_primary or str(error).partition("\n")[0]
    said, hint = " ".join(said.split()).rstrip("."), error.diag.message_hint
    match error:
        case errors.InvalidRegularExpression():
            hint = hint or "Mend it, or search for it as literal text."
            return DatabaseError("invalid_regex", f"{said[:1].upper()}{said[1:]}.", hint)
        case errors.QueryCanceled():
            return OutOfTime()
        case errors.StatementTooComplex():
            return DatabaseError("invalid_argument", "The pattern is too complex.", "Shorten it.")
        case errors.UndefinedTable():
            hint = "Try again. If it stays so, the operator must rebuild the vault."
            return TableGone("unavailable", f"A table is missing: {said}.", hint)
        case errors.LockNotAvailable():
            hint = "Try again soon."
            return DatabaseError("timeout", "The vault is busy with a long write.", hint)
        case errors.ObjectNotInPrerequisiteState():
            return DatabaseError("unavailable", f"{said[:1].upper()}{said[1:]}.", hint)
        case errors.ConnectionFailure():  # Its message has the worker's address.
            hint = "Try again soon. The operator can see which."
            return DatabaseError("unavailable", "A worker of the database is not available.", hint)
        case psycopg.OperationalError():
            hint = "Check that PostgreSQL is running, and BEAD_GREP_DATABASE_URL if you set it."
            return DatabaseError("unavailable", f"The database is not available: {said}.", hint)
    state = error.sqlstate
    if not state or (state[:2] in _OUR_FAULT and state != errors.InsufficientPrivilege.sqlstate):
        return DatabaseError("internal", f"A statement failed: {said}.", "Please report this bug.")
    return DatabaseError("unavailable", f"The database refused the request: {said}.", hint)
