// What Go's wasm_exec.js defines. The build copies that file from the Go release.

declare global {
  class Go {
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
  }
}

export {};
