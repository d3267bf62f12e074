// What a run is called. Its number is never given again, whatever is deleted.
import { Queue } from "../../queue";
import { put } from "../../storage/changes";
import type { RunRecord } from "../../storage/records";
import { find, storedOrTrashed, write } from "../../storage/store";
import { isCustom } from "../link";

export function titleOf({ number, name, progress, overrides }: RunRecord): string {
  if (name) return `Run ${number} · ${name}`;
  const preset = progress?.settings.preset ?? overrides.preset ?? "quick";
  return `Run ${number} · ${isCustom(overrides) ? "custom" : preset}`;
}

export function nextNumber(): number {
  const numbers = storedOrTrashed.runs.peek().map((run) => run.number);
  return Math.max(find("counters", "runs")?.last ?? 0, ...numbers) + 1;
}

/** A claim that is not stored yet shows as if it were, so this tab's runs claim one at a time. */
const claims = new Queue();

/** The run's own number, or a later one if another run was quicker. */
export function claimNumber(run: string, number: number): Promise<number> {
  return claims.run(() => claim(run, number));
}

async function claim(run: string, number: number): Promise<number> {
  await write(put("counters", { id: "runs", last: number, run }, ({ last }) => last < number));
  const counter = find("counters", "runs");
  if (!counter || counter.run === run) return counter?.last ?? number;
  return claim(run, counter.last + 1);
}

/** Version 1 had no counter, and its models may have outlived their runs. */
export async function startCounting(): Promise<void> {
  const named = storedOrTrashed.models.peek().map(({ name }) => /^Run (\d+) ·/.exec(name)?.[1]);
  const last = Math.max(nextNumber() - 1, ...named.map((digits) => Number(digits ?? 0)));
  if (last > 0 && !find("counters", "runs")) {
    await write(put("counters", { id: "runs", last }, () => false));
  }
}
