"""The one entry for every face, and the public Python API."""

from beadgrep_pg.service.accounts import Accounts
from beadgrep_pg.service.campaigns import Campaigns
from beadgrep_pg.service.registry import Registry


class Service(Campaigns, Registry, Accounts):
    """Search, replace and administration. It is safe to share between threads.

    It acts as the operator; `acting_as` gives one that acts for a token's bearer.
    """
