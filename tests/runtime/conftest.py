"""Starts student processes under each way of confining, with the missing calls refused."""

import os
from contextlib import closing

import pytest
from support import without

from grader.runtime.sandbox.readable import library_folders, policy_for
from grader.runtime.session import forked
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.student.startup import Confinement

# What each machine lacks, the newest Landlock that it has, and the way that must be chosen there:
# whether with Landlock, with namespaces, and as another user.
MACHINES = {
    "this kernel": ([], None, (True, True, False)),
    "Landlock with no signal scope": (["scopes"], None, (True, True, False)),
    "Landlock 1 alone": (["namespaces"], 1, (True, False, False)),
    "namespaces alone": (["landlock"], None, (False, True, False)),
    "root alone": (["landlock", "namespaces"], None, (False, False, True)),
}


@pytest.fixture(scope="session", params=MACHINES)
def confined(request):
    lacking, newest_landlock, expected = MACHINES[request.param]
    if expected[2] and os.geteuid() != 0:
        pytest.skip("only root can run code as another user")
    rules = Confinement(policy_for(library_folders(), []), newest_landlock)
    with closing(forked.ForkingLauncher(rules, library_folders())) as starter:
        with pytest.MonkeyPatch.context() as patch:
            plain = forked.command
            patch.setattr(forked, "command", lambda *words: [*without(*lacking), *plain(*words)])
            try:
                way = starter.template(()).way()
            except forked.CannotConfine as error:
                if os.geteuid() == 0:  # Root always has a way.
                    raise
                pytest.skip(str(error))
        chosen = (bool(way.landlock), way.namespaces, way.own_user)
        if chosen != expected and not _has_landlock_and_namespaces():
            pytest.skip(f"this machine cannot imitate that one: it chose {way.name}")
        assert chosen == expected
        yield starter


def _has_landlock_and_namespaces():
    from grader.runtime.sandbox import landlock

    return landlock.version() > 1 and os.system("unshare --user --map-root-user --mount true") == 0


@pytest.fixture(scope="session")
def unconfined():
    with closing(launcher(SandboxOptions(sandbox=False))) as starter:
        yield starter
