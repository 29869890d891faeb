// The worker in which Python and the 7094 run. It fetches the site's parts, and carries messages.

const PYTHON_HOME = "/product/";
const here = (/** @type {string} */ name) => new URL(`${name}.bin`, import.meta.url).href;
const download = fetch.bind(self);

/** @type {Map<string, number>} */
const sizes = new Map();
/** @type {Map<string, Uint8Array>} */
const fetched = new Map();
const bytes = { wanted: 0, had: 0 };
/** @type {{ answer(request: string, disks?: Uint8Array): void, step(): number | undefined }} */
let room;
let timer = 0;

/** @param {unknown} error */
function fail(error) {
  postMessage({ failure: String(error).trim().split("\n").at(-1) });
  console.error(error);
}

/** The page is told how far it has come. @param {string} address */
async function counted(address) {
  bytes.wanted += sizes.get(address) ?? 0;
  const response = await download(address);
  if (!response.ok || !response.body) throw new Error(`${address} gave the status ${response.status}.`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      bytes.had += chunk.length;
      postMessage({ progress: bytes });
      onward.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counter);
}

/** @param {string} address */
const packed = async (address) => new Uint8Array(await new Response(await counted(address)).arrayBuffer());

/** The file as it was before it was compressed. @param {string} address */
async function unpacked(address) {
  const body = (await counted(address)).pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
}

/** For Python, which cannot wait for a promise. It unpacks these itself. @param {string} name */
function part(name) {
  const address = here(name);
  const early = fetched.get(address);
  if (fetched.delete(address) || !sizes.has(address)) return early;
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** @param {string} address @param {string} home */
async function startPython(address, home) {
  const ours = { [`${home}pyodide.asm.wasm`]: `${home}pyodide.asm.wasm.bin`, [address]: address };
  const started = Object.fromEntries(Object.entries(ours).map(([theirs, our]) => [theirs, unpacked(our)]));
  // Pyodide has no other way to be handed its files. If one fails, it only warns, and waits for ever.
  self.fetch = (wanted) => started[String(wanted)];
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => {
    const instance = instantiate(...given);
    instance.catch(fail);
    return instance;
  };
  const [{ loadPyodide }, glue] = await Promise.all([
    import(`${home}pyodide.js`),
    import(`${home}pyodide.asm.js`),
    ...Object.values(started),
  ]);
  return loadPyodide({
    indexURL: home,
    stdLibURL: address,
    createPyodideModule: glue.default,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
  });
}

/** @param {PublishedSettings} settings @param {string} root */
async function start(settings, root) {
  for (const [name, size] of Object.entries(settings.sizes)) sizes.set(new URL(name, root).href, size);
  const [python, code] = await Promise.all([
    startPython(here("library"), new URL(settings.pyodide, root).href),
    unpacked(here("code")).then((response) => response.json()),
    ...[here("core"), here("disks")]
      .filter((address) => sizes.has(address))
      .map(async (address) => fetched.set(address, await packed(address))),
  ]);
  postMessage({ progress: null });
  for (const [name, text] of Object.entries(code)) {
    python.FS.mkdirTree(PYTHON_HOME + name.slice(0, name.lastIndexOf("/")));
    python.FS.writeFile(PYTHON_HOME + name, text);
  }
  python.runPython(`import sys; sys.path.insert(0, "${PYTHON_HOME}"); sys.dont_write_bytecode = True`);
  const parts = python.pyimport("ctss._browser.parts").Parts(part, JSON.stringify(settings.late));
  room = python.pyimport("ctss._browser.worker").start(
    JSON.stringify(settings),
    parts,
    (/** @type {string} */ said) => postMessage({ said }),
    (/** @type {{ toJs(): Uint8Array }} */ store) => postMessage({ store: store.toJs() }),
  );
  Object.assign(self, { python }); // for the console
  postMessage({ isReady: true });
}

function step() {
  clearTimeout(timer);
  const rest = room.step();
  if (rest !== undefined) timer = setTimeout(step, rest * 1000);
}

self.onerror = (message) => fail(message);
self.onmessage = ({ data }) => {
  if (data.settings) return start(data.settings, data.root).catch(fail);
  room.answer(data.request, data.disks);
  step();
};
