import socket
from contextlib import ExitStack

from beadgrep_pg import Settings
from beadgrep_pg.faces import rendezvous
from tests.support import eventually

IN_TRANSACTION = """SELECT FROM pg_stat_activity WHERE xact_start IS NOT NULL
    AND datname = current_database() AND pid <> pg_backend_pid() AND backend_type ~ 'client'"""


def stalled(server, token):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.connect(("127.0.0.1", server.port))
    asked = (
        f"GET /api/v1/grep?q=word&format=jsonl HTTP/1.1\r\nAuthorization: Bearer {token}\r\n\r\n"
    )
    client.sendall(asked.encode())
    assert client.recv(12) == b"HTTP/1.1 200"
    return client


def test_clients_that_stop_reading_hold_no_connection(add, serve, token_for, sql):
    add({"a.md": f"word {'x' * 4000}\n" * 3000, "b.md": "rare\n"})
    server, token = serve(BEAD_GREP_POOL_SIZE="2", BEAD_GREP_TIMEOUT="600"), token_for()
    with ExitStack() as stack:
        clients = [stack.enter_context(stalled(server, token)) for _ in range(4)]
        eventually(lambda: not sql(IN_TRANSACTION).rowcount)
        assert server.get("/healthz").status == 200
        assert server.grep(token_for("reader"), "rare")["total_matches"] == 1
        # One that goes on reading gets it all.
        clients[0].setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
        data = bytearray()
        while not data.endswith(b"\r\n0\r\n\r\n"):
            some = clients[0].recv(2**20)
            assert some, "the reply was cut off"
            data += some
        assert data.count(b"}\n") == 3000


def unhurried(query):
    """A search on the private socket, where it may outlast the server's limit on a reader."""
    client = rendezvous.connect(Settings())
    client.sendall(
        f"GET /api/v1/grep?{query} HTTP/1.1\r\n{rendezvous.TIMEOUT}: 600\r\n\r\n".encode()
    )
    return client


def test_a_client_that_never_reads_again_gives_its_turn_back(add, serve):
    add({"a.md": f"word {'x' * 4000}\n" * 3000})
    serve(BEAD_GREP_TIMEOUT="3", BEAD_GREP_CALLER_LIMIT="1")

    def status_of_another():
        with unhurried("q=rare") as other:
            return other.recv(12)

    with unhurried("q=word&format=jsonl") as client:
        assert client.recv(12) == b"HTTP/1.1 200"
        assert status_of_another() == b"HTTP/1.1 429"
        assert eventually(lambda: status_of_another() == b"HTTP/1.1 200")
