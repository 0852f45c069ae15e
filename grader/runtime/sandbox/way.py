"""A way of confining: which back ends are in use, and what follows from that."""

from msgspec import Struct

# Versions of Landlock.
FIRST_WITH_RENAME = 2  # Before it, no file could be moved to another folder.
FIRST_WITH_TRUNCATE = 3
FIRST_WITH_SCOPES = 6  # They keep signals and abstract sockets inside the sandbox.


class Way(Struct, frozen=True):
    """With every field at its default, there is no sandbox."""

    landlock: int = 0  # The version in use.
    namespaces: bool = False
    own_user: bool = False

    @property
    def is_confined(self) -> bool:
        return self != Way()

    @property
    def name(self) -> str:
        parts = []
        if self.landlock:
            parts.append(f"Landlock version {self.landlock}")
        if self.namespaces:
            parts.append("namespaces")
        if self.own_user:
            parts.append("another user")
        return f"{', '.join(parts)} and seccomp" if parts else "no sandbox"

    @property
    def has_own_processes(self) -> bool:
        """Namespaces for processes and the network cost a fork, which Landlock's scopes save."""
        return self.namespaces and self.landlock < FIRST_WITH_SCOPES

    @property
    def confines_signals(self) -> bool:
        return self.namespaces or self.own_user or self.landlock >= FIRST_WITH_SCOPES

    @property
    def confines_truncation(self) -> bool:
        return self.namespaces or self.own_user or self.landlock >= FIRST_WITH_TRUNCATE

    @property
    def missing_features(self) -> list[str]:
        """What student code must do without. `student.stand_ins` makes up for each of them."""
        if not self.is_confined:
            return []
        has = {
            "folders": self.namespaces,
            "sockets": self.namespaces,
            "signals": self.confines_signals,
            "renaming": not 0 < self.landlock < FIRST_WITH_RENAME,
            "proc": self.has_own_processes or self.own_user,
        }
        return [feature for feature, is_there in has.items() if not is_there]
