import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from redis.connection import Connection, SSLConnection, UnixDomainSocketConnection

from stream.servers.redis import connect_redis, direct_client
from stream.settings import ServerSettings
from tests.stream.deployment import wait_until


@pytest.mark.parametrize(
    ("url", "transport"),
    [
        ("redis://redis.invalid/0", Connection),
        ("rediss://redis.invalid/0", SSLConnection),
        ("unix:///no/such.sock", UnixDomainSocketConnection),
    ],
)
def test_the_url_alone_chooses_the_transport(url, transport):
    chosen = direct_client(url, {}).connection_pool.connection_class
    assert (chosen.__init__, chosen._connect) == (transport.__init__, transport._connect)


def test_a_server_is_reached_through_its_unix_socket():
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "redis.sock")
        command = [shutil.which("redis-server"), "--port", "0", "--unixsocket", socket]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
            try:
                wait_until(socket.exists, "the socket")
                with connect_redis(ServerSettings(redis=f"unix://{socket}?db=1")) as client:
                    assert client.info("server")["process_id"] == server.pid
            finally:
                server.kill()
