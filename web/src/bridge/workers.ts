// What the page tells its workers: the script that they start from, and the device.
import workerUrl from "../worker/main.ts?worker&url";
import type { Device } from "./protocol";

/** Only Chromium tells its memory. */
const ASSUMED_GIGABYTES = { handheld: 2, desktop: 8 };

/**
 * A worker that comes from a server has only the policy in that server's headers. One that starts
 * from a blob inherits the page's Content-Security-Policy. The import is dynamic because Firefox
 * takes a static one past the offline cache.
 */
export const LAUNCHER = URL.createObjectURL(
  new Blob(
    [`import(${JSON.stringify(workerUrl)}).then(() => postMessage("loaded"), reportError);`],
    { type: "text/javascript" },
  ),
);

export function thisDevice(): Device {
  const handheld = matchMedia("(pointer: coarse)").matches;
  const assumed = ASSUMED_GIGABYTES[handheld ? "handheld" : "desktop"];
  const { deviceMemory = assumed } = navigator as { deviceMemory?: number };
  return { processors: navigator.hardwareConcurrency || 1, gigabytes: deviceMemory };
}
