"""Confines a student process on Linux, as root or not, with no helper program.

The template prepares a `Sandbox` once. Each child that it forks calls `enter` before it reads
anything from the judge. By then the child holds only its socket to the judge and its progress
counter. Four layers keep the promises:

    landlock   which files can be read and written, and which processes signalled or traced
    syscalls   no sockets, no change to a file's mode, owner or times, no leaving the group
    linux      no capabilities; limits on memory and file size; a private scratch folder in memory
    the judge  watches the CPU time, memory and processes of the whole group (session.watch)
"""
