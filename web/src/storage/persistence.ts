// A browser may clear a site's storage unless it has promised not to. Safari does after seven days.
import { signal } from "@preact/signals";

/** "unavailable" where it can't be asked for, as over plain HTTP. */
export const persistence = signal<"granted" | "withheld" | "unavailable">();

let asked = false;

export function checkPersistence(): Promise<void> {
  return note(() => navigator.storage.persisted());
}

export function askForPersistence(): Promise<void> {
  asked = true;
  return note(() => navigator.storage.persist());
}

/** For when there is first something to lose: Firefox puts the question to the user. */
export function askOnceForPersistence(): void {
  if (!asked) void askForPersistence();
}

async function note(question: () => Promise<boolean>): Promise<void> {
  try {
    persistence.value = (await question()) ? "granted" : "withheld";
  } catch {
    persistence.value = "unavailable";
  }
}
