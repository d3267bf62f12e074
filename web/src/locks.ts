// Web Locks show whether a worker or a tab is still alive, and keep a hidden tab from being frozen.
// Plain-HTTP hosts don't have them, and a browser that denies storage refuses them.

const locks = "locks" in navigator ? navigator.locks : undefined;

/** Hold a lock until this worker or tab ends. False where there are no locks. */
export function holdForLife(name: string): Promise<boolean> {
  return new Promise((held) => {
    if (locks) locks.request(name, () => new Promise(() => held(true))).catch(() => held(false));
    else held(false);
  });
}

/** Call back once the holder of a lock has died. */
export function whenReleased(name: string, callback: () => void): void {
  locks?.request(name, callback).catch(() => undefined);
}
