// The smallest module that uses a SIMD instruction: (func (result v128) i32.const 0 i8x16.splat).
const SIMD_PROBE = Uint8Array.of(
  ...[0, 97, 115, 109, 1, 0, 0, 0],
  ...[1, 5, 1, 96, 0, 1, 123],
  ...[3, 2, 1, 0],
  ...[10, 8, 1, 6, 0, 65, 0, 253, 15, 11],
);

/** Why Inkling can't run here, if it can't. */
export function whyUnsupported(): string | undefined {
  const missing = missingFeature();
  return (
    missing &&
    `This browser can't run Inkling: it has no ${missing}, or has it switched off. ` +
      "Use a current Chrome, Edge, Firefox or Safari."
  );
}

function missingFeature(): string | undefined {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  if (!WebAssembly.validate(SIMD_PROBE)) return "WebAssembly SIMD";
  if (typeof Worker !== "function") return "Web Workers";
  return undefined;
}
