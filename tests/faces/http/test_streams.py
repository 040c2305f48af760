import socket
from contextlib import ExitStack
from os import cpu_count
from statistics import median

import psycopg

from tests.support import eventually

IN_TRANSACTION = """SELECT FROM pg_stat_activity WHERE xact_start IS NOT NULL
    AND datname = current_database() AND pid <> pg_backend_pid() AND backend_type ~ 'client'"""


def asking_for_a_stream(server, token):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.connect(("127.0.0.1", server.port))
    asked = (
        f"GET /api/v1/grep?q=word&format=jsonl HTTP/1.1\r\nAuthorization: Bearer {token}\r\n\r\n"
    )
    client.sendall(asked.encode())
    return client


def stalled(server, token):
    client = asking_for_a_stream(server, token)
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


def test_many_users_unread_streams_leave_the_pool_to_others(add, serve, token_for, sql):
    add({"a.md": "word\n" * 40_000, "b.md": "rare\n"})
    server = serve(BEAD_GREP_POOL_SIZE="4", BEAD_GREP_TIMEOUT="600")
    tokens = [token_for("reader", user=f"user{number}") for number in range(3)]
    other = token_for("reader")
    with ExitStack() as stack:
        for token in tokens * 4:
            stack.enter_context(asking_for_a_stream(server, token))
        eventually(lambda: sql(IN_TRANSACTION).rowcount)
        assert server.grep(other, "rare")["total_matches"] == 1
        # The streams that wait for their turn have no connection yet. The server's own tasks take
        # one now and then, for a moment.
        in_use = median(sql(IN_TRANSACTION).rowcount for _ in range(200))
        assert in_use <= 3 * max(cpu_count() - 1, 1)


def test_the_health_check_answers_while_the_pool_is_taken(add, serve, token_for, sql, database):
    add({"a.md": "word\n"})
    server, token = serve(BEAD_GREP_POOL_SIZE="1", BEAD_GREP_TIMEOUT="600"), token_for()
    with psycopg.connect(database) as holder:
        holder.execute("LOCK beadgrep_store.files")
        with asking_for_a_stream(server, token):
            eventually(lambda: sql("SELECT FROM pg_locks WHERE NOT granted").rowcount)
            assert server.get("/healthz").status == 200


def test_a_client_that_never_reads_again_gives_its_turn_back(add, serve, token_for):
    add({"a.md": f"word {'x' * 4000}\n" * 3000})
    server, token = serve(BEAD_GREP_TIMEOUT="5", BEAD_GREP_CALLER_LIMIT="1"), token_for()

    def status_of_another():
        return server.get("/api/v1/grep", token, q="rare").status

    with stalled(server, token):
        assert status_of_another() == 429
        assert eventually(lambda: status_of_another() == 200)
