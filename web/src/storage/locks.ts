// Web Locks tell tabs apart, notice a dead worker and keep a hidden tab from being frozen.
// Plain-http hosts don't have them, and a browser that denies storage refuses them.

const locks = "locks" in navigator ? navigator.locks : undefined;

export type Release = () => void;

/** Hold a lock until it is released or this tab or worker ends. Undefined if another has it. */
export function claim(name: string): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const withoutLocks = () => {
      resolve(() => undefined);
    };
    const hold = (lock: Lock | null) =>
      new Promise<void>((release) => {
        resolve(lock ? release : undefined);
        if (!lock) release();
      });
    if (locks) locks.request(name, { ifAvailable: true }, hold).catch(withoutLocks);
    else withoutLocks();
  });
}

/** Call back once the holder of a lock has let go or died. */
export function whenReleased(name: string, callback: () => void): void {
  locks?.request(name, callback).catch(() => undefined);
}
