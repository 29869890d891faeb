// Calls a function of both_cores.py under Pyodide, on the WebAssembly core. The request is on standard input.

import { readFileSync } from "node:fs";

const { pyodide, folders, name, given } = JSON.parse(readFileSync(0, "utf8"));
const python = await (await import(`${pyodide}/pyodide.mjs`)).loadPyodide();
for (const [inside, outside] of Object.entries(folders)) python.mountNodeFS(inside, outside);
python.globals.set("given", JSON.stringify(given));
console.log(
  python.runPython(`
import json, sys
sys.dont_write_bytecode = True
sys.path += ["/checkout", "/checkout/tests/browser", "/libraries"]
import both_cores, ctypes, emu7094
emu7094.use_core(ctypes.CDLL("/checkout/ctss/_browser/core.wasm"))
json.dumps(both_cores.${name}(*json.loads(given)))
`),
);
