"""A Dask scheduler or worker on the loopback address. Run by `test_executors.py`.

Given no host, Dask finds its own by aiming a socket at a public address. So every address here is
explicit, and a hook refuses any other before a socket is aimed at it.
"""

import asyncio
import sys

LOOPBACK = "127.0.0.1"


class OnlyLoopback:
    """An audit hook, which lists the hosts that sockets were to be bound, connected or sent to."""

    def __init__(self):
        self.hosts, self.active = set(), True
        sys.addaudithook(self)

    def __call__(self, event, arguments):
        if not self.active or event not in ("socket.bind", "socket.connect", "socket.sendto"):
            return
        if isinstance(address := arguments[1], tuple):
            self.hosts.add(address[0])
            if address[0] != LOOPBACK:
                raise RuntimeError(f"{event} to {address}")


def hosts_used():
    return sys.modules["__main__"].guard.hosts


async def serve(scheduler=None):
    import dask
    from distributed import Scheduler, Worker

    # Each node runs an HTTP server even with no dashboard, so that is told its address too.
    place = {"host": LOOPBACK, "port": 0, "protocol": "tcp"}
    place |= {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
    dask.config.set({f"distributed.{role}.http.routes": [] for role in ("scheduler", "worker")})
    if not scheduler:  # how long it goes on asking a killed worker for results
        dask.config.set({"distributed.comm.timeouts.connect": "2s"})
    node = Worker(scheduler, nthreads=1, **place) if scheduler else Scheduler(**place)
    async with node:
        print(node.address, flush=True)
        await asyncio.to_thread(sys.stdin.read)  # so it ends with the process that started it


if __name__ == "__main__":
    guard = OnlyLoopback()
    asyncio.run(serve(*sys.argv[1:]))
