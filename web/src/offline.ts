// The service worker, which keeps one whole version of the site for use without a server.

const RETRY_MS = 5_000;
const UPDATE_CHECK_MS = 60 * 60_000;

export interface OfflineEvents {
  /** Every file is cached, and the page now works without the server. */
  onCached: () => void;
  /** A new version is cached too. Nothing changes until `switchToUpdate` reloads into it. */
  onUpdate: (switchToUpdate: () => void) => void;
}

/**
 * Call this once Python has started or failed to: its files are then in the browser's HTTP cache,
 * and are not downloaded twice. Browsers offer service workers only on HTTPS and on loopback.
 */
export async function keepOffline({ onCached, onUpdate }: OfflineEvents): Promise<void> {
  const registration = await install();
  if (!registration) return;
  onCached();

  const offer = () => onUpdate(() => void switchToUpdate(registration));
  const offerOnceInstalled = async (update: ServiceWorker | null) => {
    if (update && (await reaches(update, "installed"))) offer();
  };
  void offerOnceInstalled(registration.waiting ?? registration.installing);
  registration.onupdatefound = () => void offerOnceInstalled(registration.installing);

  const check = () => void registration.update().catch(() => {}); // fails while offline
  setInterval(check, UPDATE_CHECK_MS);
  addEventListener("online", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
}

/** Keeps trying while the connection is down. Gives up where the browser forbids the cache. */
async function install(): Promise<ServiceWorkerRegistration | undefined> {
  if (!("serviceWorker" in navigator)) return;
  for (let wait = RETRY_MS; ; wait *= 1.5) {
    try {
      const registration = await navigator.serviceWorker.register("sw.js");
      const worker = registration.active ?? registration.waiting ?? registration.installing;
      if (worker && (await reaches(worker, "activated"))) return registration;
    } catch (error) {
      if (error instanceof DOMException && error.name === "SecurityError") return;
    }
    await new Promise((resume) => {
      setTimeout(resume, wait);
      addEventListener("online", resume, { once: true });
    });
  }
}

async function switchToUpdate({ waiting }: ServiceWorkerRegistration): Promise<void> {
  // Nothing is waiting if another tab has switched already.
  if (waiting) {
    waiting.postMessage({ type: "SKIP_WAITING" });
    await reaches(waiting, "activated");
  }
  location.reload();
}

/** False if the worker is dropped first, as it is when one of its files fails to download. */
async function reaches(worker: ServiceWorker, state: ServiceWorkerState): Promise<boolean> {
  while (worker.state !== state && worker.state !== "redundant") {
    await new Promise((resume) => worker.addEventListener("statechange", resume, { once: true }));
  }
  return worker.state === state;
}
