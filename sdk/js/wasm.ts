import init from "./engine.js";
import { KeyprintError } from "./error.js";

/** Where the engine's WebAssembly comes from: its URL, its bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

interface NodeGlobals {
  process?: { getBuiltinModule?(name: "node:fs"): { readFileSync(path: URL): BufferSource } };
}

let initialisation: Promise<void> | undefined;

/** Instantiates the engine once for the whole page. After a failure, the next call tries again. */
export function initialiseWasm(source: WasmSource = getDefaultWasmUrl()): Promise<void> {
  initialisation ??= instantiate(source).catch((cause: unknown) => {
    initialisation = undefined;
    throw createLoadError(cause);
  });
  return initialisation;
}

function getDefaultWasmUrl(): URL {
  const url = new URL("./engine.wasm", import.meta.url);
  // Vite's development server, before version 8, moves a package's scripts and leaves its other files behind.
  if (url.pathname.includes("/.vite/deps/")) return new URL("../../keyprint/sdk/dist/engine.wasm", url);
  return url;
}

async function instantiate(source: WasmSource): Promise<void> {
  // Node can't fetch a file, and bundlers would fail on an import of its file system.
  const fileSystem = (globalThis as NodeGlobals).process?.getBuiltinModule?.("node:fs");
  const isFile = fileSystem && source instanceof URL && source.protocol === "file:";
  await init({ module_or_path: isFile ? fileSystem.readFileSync(source) : source });
}

function createLoadError(cause: unknown): KeyprintError {
  try {
    // The empty module fails to compile only where all WebAssembly is forbidden.
    new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
  } catch {
    const message = "WebAssembly is blocked: add 'wasm-unsafe-eval' to script-src in the content security policy.";
    return new KeyprintError("wasm-blocked", message, { cause });
  }
  const message = `Keyprint's engine.wasm could not be loaded (${cause}). Serve it, and give its address as \`wasm\`.`;
  return new KeyprintError("wasm-unavailable", message, { cause });
}
