// A script can reach its worker's JavaScript, so the worker gives up all that Python doesn't need:
// the network, storage, the offline cache and other workers. The page's Content-Security-Policy
// forbids `eval`, and a worker has no frames, so nothing that has gone can be had again.

const NEEDED = new Set(
  `Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error
  FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int16Array
  Int32Array Int8Array Intl JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError
  Reflect RegExp Set String Symbol SyntaxError TypeError Uint16Array Uint32Array Uint8Array
  Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly isFinite isNaN parseFloat parseInt
  globalThis undefined
  Blob DOMException File FileReaderSync MessageChannel TextDecoder TextEncoder clearTimeout console
  crypto performance postMessage queueMicrotask self setTimeout`.split(/\s+/),
);

export function confine(): void {
  const last = EventTarget.prototype;
  for (let scope: object = self; scope !== last; scope = Object.getPrototypeOf(scope) as object) {
    for (const name of Object.getOwnPropertyNames(scope)) {
      if (!NEEDED.has(name)) Reflect.deleteProperty(scope, name);
    }
  }
}
