"""The arguments of browsing a vault and a document's past, which HTTP and MCP share."""

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.arguments import Arguments
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.models import taking
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import DocumentDiff, DocumentHistory, Listing, Properties
from beadgrep_pg.service import Service
from beadgrep_pg.uri import join, split_uri


@taking(each for each in declared(Query) if each.name in ("collection", "where"))
class BrowseArguments(Arguments):
    uri: str = ""
    """`akb://VAULT/FOLDER`, in place of `vault`."""
    vault: str = ""
    """The vault's name."""
    depth: int = 1
    """How many levels to list: 0 for documents here alone, and -1 for all."""
    filter: str = ""
    """Text that a path or a title must hold."""
    limit: int = 100
    """Items in the reply."""
    offset: int = 0
    """Items to pass over."""

    def call(self, service: Service) -> Listing:
        options = self.model_dump(exclude={"uri"})
        vault, folder = split_uri(self.uri) if self.uri else (self.vault, "")
        if not vault or self.vault not in ("", vault):
            remedy = "Give vault, or uri as akb://VAULT or akb://VAULT/FOLDER."
            raise invalid("Browsing needs one vault or collection.", remedy)
        folder = folder.removeprefix("coll/")
        options |= {"vault": vault, "collection": join(folder, options["collection"])}
        return service.browse(**options)


@taking(each for each in declared(Query) if each.name in ("vault", "collection"))
class PropertyArguments(Arguments):
    def call(self, service: Service) -> Properties:
        return {"properties": service.properties(**self.model_dump())}


class HistoryArguments(Arguments):
    uri: str
    """The document's `akb://` URI."""
    limit: int = 20
    """Commits in the reply."""

    def call(self, service: Service) -> DocumentHistory:
        return service.history(self.uri, limit=self.limit)


class DiffArguments(Arguments):
    uri: str
    """The document's `akb://` URI, as of the commit."""
    commit: str
    """A commit on the vault's branch."""

    def call(self, service: Service) -> DocumentDiff:
        return service.diff(self.uri, self.commit)
