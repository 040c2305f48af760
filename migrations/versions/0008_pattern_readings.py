"""The pattern compiler's functions take a reading, so their old signatures go."""

from alembic import op

revision = "0008"
down_revision = "0007"

_OUTDATED = (
    "pattern_tokens(text, boolean)",
    "translate_pattern(text, boolean, boolean, int)",
    "translate_patterns(text[], boolean, boolean)",
    "wants_exact_case(text[], boolean)",
)


def upgrade():
    for signature in _OUTDATED:
        op.execute(f"DROP FUNCTION IF EXISTS beadgrep_store.{signature}")
