"""IPython as a notebook runs it, without the work that only a person at a screen needs."""

import ast
import builtins
import codecs
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from traitlets.config import Config

from grader.runtime.student import folder, refusals
from grader.runtime.student.ipython import ForgetfulShell
from grader.runtime.student.outputs import Outputs, Stream
from grader.runtime.student.stand_ins.paths import detour_in_command
from grader.runtime.student.statements import CELL_FILE_PREFIX

_PLAIN_LINE = re.compile(r"(import|from) |\w+ = ")
# All that IPython rewrites: escapes, assigned magics, help, pasted prompts and a leading indent.
_SPECIAL = re.compile(r"\n[ \t]*(?:[%!?,;/]|>>>|In \[|\.\.\.:)|=[ \t]*[%!]|\?[ \t]*\n|\A\s*[ \t]\S")


def cell_of(filename: str) -> int | None:
    number = filename.removeprefix(CELL_FILE_PREFIX).partition(".")[0]
    return (
        int(number)
        if filename.startswith(CELL_FILE_PREFIX) and number.lstrip("-").isdigit()
        else None
    )


class Follower(Protocol):
    """Is told about each top-level statement of a cell."""

    def before(self, index: int) -> None: ...
    def after(self, index: int, statement: ast.stmt, error: BaseException | None) -> bool:
        """Returns whether the cell goes on."""


class _Compiler(CachingCompiler):
    cell = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"{CELL_FILE_PREFIX}{self.cell}.{number}>"


class _Results(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def compute_format_data(self, result: object) -> Any:
        compute: Any = super().compute_format_data
        return compute(result) if self.shell.as_jupyter else ({}, {})

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        count = self.shell.execution_count - 1
        self.shell.outputs.add("execute_result", format_dict, md_dict, execution_count=count)

    def log_output(self, format_dict: Any) -> None:
        pass


class _Displays(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, metadata: Any = None, *args: Any, **keywords: Any) -> None:
        self.shell.outputs.add("display_data", data, metadata)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear()


class Shell(ForgetfulShell):
    as_jupyter = False
    has_event_loop = False
    outputs: Outputs
    _statements: int | None = None
    _shown: BaseException | None = None
    _follower: Follower | None = None

    @classmethod
    def start(cls) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False  # Its thread would not survive a fork.
        # tqdm, pandas and courses' own helpers look at these two to tell that this is a notebook.
        cls.__name__ = cls.__qualname__ = "ZMQInteractiveShell"
        config.IPKernelApp.parent_appname = ""
        shell = cls.instance(
            config=config,
            compiler_class=_Compiler,
            displayhook_class=_Results,
            display_pub_class=_Displays,
        )
        shell.outputs = Outputs()
        shell.db = {}  # `%cd` and `%store` would write outside the sandbox.
        shell.register_magic_function(lambda _: None, "line", "autosave")  # ipykernel has it.
        sys.stdout = Stream(shell.outputs, "stdout", 1)
        sys.stderr = Stream(shell.outputs, "stderr", 2)
        return shell

    def show_outputs(self, as_jupyter: bool) -> None:
        """Figures and rich text are rendered only when somebody will see them."""
        self.as_jupyter = as_jupyter
        refusals.install()
        formatter: Any = self.display_formatter
        formatter.active_types = formatter.format_types if as_jupyter else ["text/plain"]

    def execute(
        self, source: str, number: int, statements: int | None, follower: Follower
    ) -> BaseException | None:
        """Runs a cell, or only its first `statements`."""
        compiler: Any = self.compile
        compiler.cell, self._statements, self._follower = number, statements, follower
        self._shown = None
        if self.as_jupyter:  # ipykernel sets it anew for each cell.
            vars(builtins)["input"] = refusals.no_input
        result = self.run_cell(source, store_history=True)
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        # Under `%%capture` or `%run` an error is shown, but is not the cell's result.
        return self._shown if error is None and self.as_jupyter else error

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        run: Any = super().run_ast_nodes
        follower, self._follower = self._follower, None
        if follower is None:  # A magic is running a cell within the cell.
            return bool(await run(nodelist, cell_name, interactivity, compiler, result))
        cell_error = None  # The one that ended the cell, or else the first.
        for index, node in enumerate(nodelist[: self._statements]):
            is_shown = index == len(nodelist) - 1 or interactivity == "all"
            follower.before(index)
            result.error_in_exec = result.error_before_exec = None
            await run([node], cell_name, interactivity if is_shown else "none", compiler, result)
            error = result.error_before_exec or result.error_in_exec
            if not follower.after(index, node, error):
                cell_error = error
                break
            cell_error = cell_error or error
        result.error_before_exec, result.error_in_exec = None, cell_error
        return cell_error is not None

    def transform_cell(self, raw_cell: str) -> str:
        # Looking for magics costs more than running most cells. One line may be a bare `ls`.
        usual = "\n" in raw_cell.strip() or _PLAIN_LINE.match(raw_cell)
        if usual and not _SPECIAL.search(f"\n{raw_cell}\n") and not self.input_transformers_post:
            return raw_cell + "\n"
        # IPython drops leading blank lines, which would shift the line numbers in feedback.
        blank = raw_cell[: len(raw_cell) - len(raw_cell.lstrip())].count("\n")
        transform: Any = super().transform_cell
        return "\n" * blank + str(transform(raw_cell))

    def should_run_async(self, raw_cell: str, **transformed: Any) -> bool:
        """IPython would compile each cell once more to find this out."""
        hinted = "await" in raw_cell or "async" in raw_cell
        if self.as_jupyter and self._follower:  # A cell that a magic runs is already in the loop.
            # A kernel runs every cell in its event loop. Only code that asks for one can tell.
            self.has_event_loop |= hinted or "tornado" in raw_cell
            return self.has_event_loop
        return hinted and super().should_run_async(raw_cell, **transformed)

    def system(self, cmd: str) -> None:
        """Runs `!command` through a pipe: the sandbox has no terminals."""
        command = detour_in_command(self.var_expand(cmd, depth=1))
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, shell=True, bufsize=0, **pipes) as process:
            assert process.stdout
            while chunk := process.stdout.read(2**16):
                sys.stdout.write(decode(chunk))
        self.user_ns["_exit_code"] = process.returncode

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        run: Any = super().run_cell_magic
        result = run(magic_name, line, cell)
        if magic_name in ("writefile", "file"):  # A `!chmod +x` may follow.
            with suppress(OSError, ValueError):
                path = Path(shlex.split(line)[-1])
                folder.write(path, path.read_bytes())
        return result

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """Every `%matplotlib` means inline, which MPLBACKEND has already chosen."""
        if self.as_jupyter and gui not in (None, "inline"):  # Its figures would outlive their cell.
            from matplotlib_inline.config import InlineBackend

            InlineBackend.instance().close_figures = False
        return None, "inline"

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit

    # Rendering one traceback takes longer than grading a notebook.
    def showtraceback(self, *args: Any, **keywords: Any) -> None:
        self._shown = sys.exception()
        self.showsyntaxerror()

    def showsyntaxerror(self, *args: Any, **keywords: Any) -> None:
        if self.as_jupyter and (error := sys.exception()):  # As a kernel does, for `%tb` and tests.
            sys.last_type, sys.last_value, sys.last_traceback = sys.exc_info()
            vars(sys)["last_exc"] = error
