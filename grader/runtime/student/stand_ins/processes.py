"""Lets `multiprocessing` work with no /dev/shm and no sockets, out of files and named pipes."""

import ctypes
import mmap
import os
from typing import Any

_SEMAPHORE_BYTES = 256  # More than any C library's `sem_t`.


def install_shared_memory() -> None:
    """The C library would open these files itself, and so miss the detour of /dev/shm."""
    import _multiprocessing  # type: ignore[import-not-found]
    import _posixshmem  # type: ignore[import-not-found]

    sem_init = ctypes.CDLL(None).sem_init
    system_lock: Any = _multiprocessing.SemLock

    class SemLock(system_lock):  # type: ignore[misc]
        name: str | None = None

        def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
            lock = cls._in_file(name, os.O_CREAT | os.O_EXCL, kind, maxvalue)
            sem_init(ctypes.c_void_p(lock.handle), 1, value)
            if unlink:
                _unlink(name)
                lock.name = None
            return lock

        @classmethod
        def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Any:
            return cls._in_file(name, 0, kind, maxvalue)

        @classmethod
        def _in_file(cls, name: str, flags: int, kind: int, maxvalue: int) -> Any:
            file = _open(name, os.O_RDWR | flags)
            os.ftruncate(file, _SEMAPHORE_BYTES)
            memory = mmap.mmap(file, _SEMAPHORE_BYTES)
            os.close(file)
            address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
            # With no name, the system's lock takes the semaphore at this address.
            lock = super()._rebuild(address, kind, maxvalue, None)
            lock.name, lock.memory = name, memory
            return lock

    vars(_multiprocessing).update(SemLock=SemLock, sem_unlink=_unlink)
    vars(_posixshmem).update(shm_open=_open, shm_unlink=_unlink)


def _open(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(f"/dev/shm/{name.lstrip('/')}", flags, mode)


def _unlink(name: str) -> None:
    os.unlink(f"/dev/shm/{name.lstrip('/')}")


def install_connections() -> None:
    """A manager listens on a named pipe, on which each client names its own pair of pipes."""
    from multiprocessing import connection, context

    class PipePair(connection.Connection):
        def __init__(self, reading: int, writing: int) -> None:
            super().__init__(reading)
            self._outgoing = connection.Connection(writing, readable=False)

        def _send(self, data: bytes) -> None:
            self._outgoing._send(data)  # type: ignore[attr-defined]

        def close(self) -> None:
            self._outgoing.close()
            super().close()

    class Listener:
        _last_accepted = None

        def __init__(self, address: Any, family: str, backlog: int = 1) -> None:
            self._address = address
            os.mkfifo(_pipe_for(address))
            self._requests = open(os.open(_pipe_for(address), os.O_RDWR), "rb")  # noqa: SIM115

        def accept(self) -> PipePair:
            stem = self._requests.readline().decode().strip()
            reading = os.open(f"{stem}.in", os.O_RDONLY)
            return PipePair(reading, os.open(f"{stem}.out", os.O_WRONLY))

        def close(self) -> None:
            os.unlink(_pipe_for(self._address))

    def client(address: Any) -> PipePair:
        stem = f"/dev/shm/{os.urandom(8).hex()}"
        # This fails at once if nobody is listening, as connecting would.
        with open(os.open(_pipe_for(address), os.O_WRONLY | os.O_NONBLOCK), "w") as requests:
            os.mkfifo(f"{stem}.in")
            os.mkfifo(f"{stem}.out")
            print(stem, file=requests)
        writing = os.open(f"{stem}.in", os.O_WRONLY)
        pair = PipePair(os.open(f"{stem}.out", os.O_RDONLY), writing)
        os.unlink(f"{stem}.in")
        os.unlink(f"{stem}.out")
        return pair

    vars(connection).update(SocketListener=Listener, SocketClient=client)
    # A fork server needs a socket. Its workers begin as spawned ones do.
    contexts = vars(context)["_concrete_contexts"]
    contexts["forkserver"] = contexts["spawn"]


def _pipe_for(address: Any) -> str:
    if not isinstance(address, str):
        raise PermissionError(f"the network cannot be reached here: {address}")
    return f"/dev/shm/{os.path.basename(address).lstrip(chr(0))}"


def install_in_torch(torch: Any) -> None:
    """Its workers pass tensors through /dev/shm from C++, so batches are loaded without them."""
    data = torch.utils.data
    iterate = data.DataLoader.__iter__

    def iterate_alone(loader: Any) -> Any:
        asked = loader.num_workers, loader.timeout
        loader.num_workers, loader.timeout = 0, 0
        try:
            return iterate(loader)
        finally:
            loader.num_workers, loader.timeout = asked

    data.DataLoader.__iter__ = iterate_alone
