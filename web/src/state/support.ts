/** Why Inkling can't run here, if it can't. The worker checks the finer points, such as SIMD. */
export function whyUnsupported(): string | undefined {
  const missing = ["WebAssembly", "Worker"].find((feature) => !Reflect.get(window, feature));
  return (
    missing &&
    `This browser cannot run Inkling: it has no ${missing}, or has it switched off. ` +
      "Use a current Chrome, Edge, Firefox or Safari."
  );
}
