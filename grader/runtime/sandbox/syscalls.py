"""The system calls that student code may make. Any other fails as if it did not exist."""

import contextlib
import errno
import fcntl
import os
import socket
import struct
import termios
from typing import Any

import pyseccomp as seccomp

from grader.runtime.sandbox.linux import memory_file
from grader.runtime.sandbox.way import Way

# The back end decides which paths these reach.
_FILES = """
    access chdir close close_range copy_file_range creat dup dup2 dup3 faccessat faccessat2
    fadvise64 fchdir fdatasync flock fstat fstatfs fsync ftruncate getcwd getdents getdents64 link
    linkat lseek lstat mkdir mkdirat mknod mknodat newfstatat pipe pipe2 pread64 preadv preadv2
    pwrite64 pwritev pwritev2 read readlink readlinkat readv rename renameat renameat2 rmdir
    sendfile splice stat statfs statx symlink symlinkat unlink unlinkat write writev
"""
_OWN_PROCESS = """
    alarm arch_prctl brk capget execve execveat exit exit_group fork futex get_mempolicy
    get_robust_list getcpu getegid geteuid getgid getgroups getitimer getpgid getpgrp getpid
    getppid getpriority getrandom getresgid getresuid getrlimit getrusage getsid gettid getuid
    madvise mbind membarrier mincore mmap mprotect mremap msync munmap restart_syscall rseq
    rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait
    sched_get_priority_max sched_get_priority_min sched_getaffinity sched_getparam
    sched_getscheduler sched_yield set_robust_list set_tid_address setitimer setrlimit sigaltstack
    sysinfo timer_create timer_delete timer_gettime timer_settime times uname vfork wait4 waitid
"""
_WAITING = """
    clock_getres clock_gettime clock_nanosleep epoll_create epoll_create1 epoll_ctl epoll_pwait
    epoll_pwait2 epoll_wait eventfd eventfd2 gettimeofday nanosleep pause poll ppoll pselect6
    select time timerfd_create timerfd_gettime timerfd_settime
"""
# These reach only the sockets that the process has made for itself.
_OWN_SOCKETS = "getpeername getsockname getsockopt recvfrom recvmsg sendto shutdown"
# Landlock does not cover a file's mode, owner or times, and copying a file sets them: they report
# success and do nothing. So do the calls that would leave the group that the judge kills.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown fchownat lchown utime utimes utimensat futimesat
    setsid setpgid setpriority sched_setaffinity
"""
_UNSUPPORTED = """
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr fallocate
"""
_NEW_NAMESPACES = 0x7E020000
_CLONE_PARENT = 0x8000  # It would put a process beside the watched tree.
_IOCTLS = ("FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX", "TCGETS", "TIOCGWINSZ")
# Not F_SETOWN, F_SETLEASE or F_NOTIFY, which signal, stall or watch other processes.
_FCNTLS = "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW"
_PRCTL_SET_NAME, _PRCTL_GET_NAME = 15, 16
_OWN_PID = (
    0x5EED_F00D  # Each child puts its own id in place of this, which is quicker than compiling.
)


class Filter:
    def __init__(self, way: Way) -> None:
        self._program = _compile(way)
        self._names_process = not way.confines_signals

    def program(self, pid: int) -> bytes:
        if not self._names_process:
            return self._program
        program = self._program.replace(_word(_OWN_PID), _word(pid))
        return program.replace(_word(-_OWN_PID), _word(-pid))


def _word(number: int) -> bytes:
    return struct.pack("=i", number)


def _equals(position: int, value: int, mask: int = 0xFFFFFFFF) -> Any:
    return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value & mask)


def _compile(way: Way) -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    with contextlib.suppress(OSError):  # libseccomp has this from version 2.5.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)  # A tree loads faster than a list.

    def add(names: str, *conditions: Any, action: int = seccomp.ALLOW) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)

    add(_FILES + _OWN_PROCESS + _WAITING + _OWN_SOCKETS)
    add(_IGNORED, action=seccomp.ERRNO(0))
    add(_UNSUPPORTED, action=seccomp.ERRNO(errno.EOPNOTSUPP))
    add("ptrace", action=seccomp.ERRNO(errno.EPERM))
    add("clone", _equals(0, 0, _NEW_NAMESPACES | _CLONE_PARENT))
    add("prlimit64", _equals(0, 0))
    # Another user can write to /tmp, so nobody else may be allowed to read what it leaves there.
    add("umask", action=seccomp.ERRNO(0) if way.own_user else seccomp.ALLOW)
    for request in _IOCTLS:
        add("ioctl", _equals(1, getattr(termios, request)))
    for command in _FCNTLS.split():
        add("fcntl", _equals(1, getattr(fcntl, f"F_{command}")))
    for option in (_PRCTL_SET_NAME, _PRCTL_GET_NAME):
        add("prctl", _equals(0, option))

    if way.namespaces:  # There, no other program's socket has a path or a name.
        add("socket socketpair", _equals(0, socket.AF_UNIX))
        add("accept accept4 bind connect listen sendmsg")
        add("setsockopt", _equals(1, socket.SOL_SOCKET), _equals(2, socket.SO_REUSEADDR))
    else:  # A datagram pair could send to any address.
        add("socketpair", _equals(0, socket.AF_UNIX), _equals(1, socket.SOCK_STREAM, 0xF))
        add("socket bind connect listen", action=seccomp.ERRNO(errno.EPERM))

    # `timeout` believes that it has made a group of its own, and signals all of it with kill(0).
    if way.confines_signals:
        add("kill", seccomp.Arg(0, seccomp.NE, 0))
        add("tkill tgkill")
    else:
        for own in (_OWN_PID, -_OWN_PID):
            add("kill", _equals(0, own))
        add("tgkill", _equals(0, _OWN_PID))

    if way.confines_truncation:
        add("open openat truncate")
    else:  # There, opening a readable file with O_TRUNC would empty it.
        for name, flags in (("open", 1), ("openat", 2)):
            add(name, _equals(flags, 0, os.O_TRUNC))
            add(name, _equals(flags, os.O_WRONLY, os.O_ACCMODE))
            add(name, _equals(flags, os.O_RDWR, os.O_ACCMODE))

    with open(memory_file(), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
