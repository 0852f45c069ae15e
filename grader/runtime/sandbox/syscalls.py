"""The system calls that student code may make. Any other fails as if it did not exist."""

import errno
import fcntl
import os
import socket
import termios
from typing import Any

import pyseccomp as seccomp

from grader.runtime.sandbox.landlock import SIGNAL_ABI, TRUNCATE_ABI
from grader.runtime.sandbox.linux import memory_file

# Landlock decides which paths these reach.
_FILES = """
    access chdir close close_range copy_file_range creat dup dup2 dup3 faccessat faccessat2
    fadvise64 fchdir fdatasync flock fstat fstatfs fsync ftruncate getcwd getdents getdents64 link
    linkat lseek lstat mkdir mkdirat mknod mknodat newfstatat pipe pipe2 pread64 preadv preadv2
    pwrite64 pwritev pwritev2 read readlink readlinkat readv rename renameat renameat2 rmdir
    sendfile splice stat statfs statx symlink symlinkat umask unlink unlinkat write writev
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
# With no socket() and no connect(), these reach only the process's own pairs.
_SOCKET_PAIRS = "getpeername getsockname getsockopt recvfrom recvmsg sendto shutdown"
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
_REFUSED = "socket connect bind listen ptrace"
_NEW_NAMESPACES = 0x7E020000
_CLONE_PARENT = 0x8000  # It would put a process beside the watched tree.
_IOCTLS = ("FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX", "TCGETS", "TIOCGWINSZ")
# Not F_SETOWN, F_SETLEASE or F_NOTIFY, which signal, stall or watch other processes.
_FCNTLS = "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW"
_PRCTL_SET_NAME, _PRCTL_GET_NAME = 15, 16


def program(landlock_abi: int, pid: int) -> bytes:
    """The compiled filter. `pid` matters only where Landlock cannot confine signals."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)  # A tree loads faster than a list.

    def add(names: str, *conditions: Any, action: int = seccomp.ALLOW) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)

    def equals(position: int, value: int, mask: int = 0xFFFFFFFF) -> Any:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value & mask)

    add(_FILES + _OWN_PROCESS + _WAITING + _SOCKET_PAIRS)
    add(_IGNORED, action=seccomp.ERRNO(0))
    add(_UNSUPPORTED, action=seccomp.ERRNO(errno.EOPNOTSUPP))
    add(_REFUSED, action=seccomp.ERRNO(errno.EPERM))
    add("clone", equals(0, 0, _NEW_NAMESPACES | _CLONE_PARENT))
    add("prlimit64", equals(0, 0))
    # A datagram pair could send to any address.
    add("socketpair", equals(0, socket.AF_UNIX), equals(1, socket.SOCK_STREAM, 0xF))
    for request in _IOCTLS:
        add("ioctl", equals(1, getattr(termios, request)))
    for command in _FCNTLS.split():
        add("fcntl", equals(1, getattr(fcntl, f"F_{command}")))
    for option in (_PRCTL_SET_NAME, _PRCTL_GET_NAME):
        add("prctl", equals(0, option))

    if landlock_abi >= SIGNAL_ABI:
        add("kill tkill tgkill")
    else:
        for own in (0, pid, -pid):
            add("kill", equals(0, own))
        add("tgkill", equals(0, pid))

    if landlock_abi >= TRUNCATE_ABI:
        add("open openat truncate")
    else:  # There, opening a readable file with O_TRUNC would empty it.
        for name, flags in (("open", 1), ("openat", 2)):
            add(name, equals(flags, 0, os.O_TRUNC))
            add(name, equals(flags, os.O_WRONLY, os.O_ACCMODE))
            add(name, equals(flags, os.O_RDWR, os.O_ACCMODE))

    with open(memory_file(), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
