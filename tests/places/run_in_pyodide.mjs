// Runs cells in IPython under Pyodide, as JupyterLite's kernel does, and prints what each shows.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/libraries", "libraries");
pyodide.mountNodeFS("/later", "later");
pyodide.globals.set("cells", readFileSync("cells.json", "utf8"));
const shown = pyodide.runPython(`
import json, sys
sys.path.append("/libraries")
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

def run_all(cells):
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), colors="nocolor")
    shown = {}
    for name, source in json.loads(cells).items():
        with capture_output() as captured:
            shell.run_cell(source, store_history=True, cell_id=name)
        texts = [captured.stdout, captured.stderr, *(o.data["text/plain"] for o in captured.outputs)]
        shown[name] = "\\n".join(texts)
    return json.dumps(shown)

run_all(cells)
`);
console.log(shown);
