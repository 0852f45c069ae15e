"""Confines a student process on Linux, as root or not, with no helper program.

The template prepares a `Sandbox` once. Each child that it forks calls `enter` before it reads
anything from the judge. By then the child holds only its socket to the judge and its progress
counter.

    readable    the one description of what student code may read: the `Policy`
    landlock    a back end: the kernel refuses every other path
    namespaces  a back end: every other path does not exist
    user        a back end for root: the student is another user, whom files' modes keep out
    syscalls    under each back end: no network, no change to a file's mode, no leaving the group
    confine     puts them together, with limits on memory and file size
    proof       tries each way of confining, and chooses the first that keeps the promises

The judge watches the CPU time, memory and processes of the whole group (`session.watch`).
"""
