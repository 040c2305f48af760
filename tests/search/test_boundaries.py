import ast
import re
from pathlib import Path

import pytest

import beadgrep_pg

PACKAGE = Path(beadgrep_pg.__file__).parent
STORES_BUSINESS = re.compile(
    r"is_distributed|\bSharded\b|isinstance\(.*\b(Temporary|Own)\b|\btemporary_(files|lines|blob)"
    r"|queries\('(citus|temporary)'\)|\bblob [<>]=? -?[01]\b"
    r"|\b(if|not|and|or) [\w.]*vault\.id(:|\)| (else|and|or)\b)|vault\.id [=!]= 0"
)


def offences(source):
    code = ast.unparse(ast.parse(source))  # Without its comments, and each statement on one line.
    return [line.strip() for line in code.splitlines() if STORES_BUSINESS.search(line)]


def test_outside_the_store_no_code_tests_for_citus_or_a_temporary_table():
    files = [file for file in PACKAGE.rglob("*.py") if PACKAGE / "store" not in file.parents]
    assert len(files) > 100
    found = {file.name: lines for file in files if (lines := offences(file.read_text()))}
    assert found == {}


@pytest.mark.parametrize(
    "source",
    [
        "a = vault.is_distributed",
        "a = file.blob < 0",
        "a = b if part.vault.id else c",
        "a = isinstance(tables, Temporary)",
        'a = queries("citus")',
    ],
)
def test_each_kind_of_offence_is_noticed(source):
    assert offences(source)
