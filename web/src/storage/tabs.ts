// Which tabs are open. Each holds a Web Lock in its name. Without locks, they answer a roll-call.
import { holdForLife } from "../locks";
import { newId, type RunRecord } from "./records";

const ROLL_CALL_MS = 1000;
const KEY = "inkling-tab";

export const thisTab = `inkling-tab-${newId()}`;
/** What this tab was called before it was reloaded. */
export const formerTab = swapName();

const locked = holdForLife(thisTab);
const channel = new BroadcastChannel("inkling-roll-call");
channel.onmessage = ({ data }) => data === "?" && channel.postMessage(thisTab);

/** A tab of version 1 held a lock for its run instead. */
export function tabOf(run: RunRecord): string {
  return run.tab ?? `inkling-run-${run.id}`;
}

/** A frozen tab misses a roll-call, so nothing may be taken from a tab only because it is absent. */
export async function openTabs(): Promise<Set<string | undefined>> {
  if (await locked) return new Set((await navigator.locks.query()).held?.map((lock) => lock.name));
  const present = new Set([thisTab]);
  const note = ({ data }: MessageEvent<string>) => present.add(data);
  channel.addEventListener("message", note);
  channel.postMessage("?");
  await new Promise((resume) => setTimeout(resume, ROLL_CALL_MS));
  channel.removeEventListener("message", note);
  return present;
}

function swapName(): string | undefined {
  try {
    const former = sessionStorage.getItem(KEY);
    sessionStorage.setItem(KEY, thisTab);
    return former ?? undefined;
  } catch {
    return undefined; // storage is denied, so no run has outlasted the reload either
  }
}
