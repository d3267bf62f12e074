// Python prepares the run that Train would start, so that its first step follows the click.
import { effect } from "@preact/signals";
import { ask } from "../../bridge/python";
import { data } from "../data";
import { drawingsJoin, settingsIn } from "../link";
import { report } from "../notices";
import { ready } from "../runtime";
import { overrides, speedMeasured } from "../settings";
import { lessonsVersion } from "../teaching";
import { allRunsOver } from "./others";

/** Settings that are still being changed are not worth preparing for. */
const SETTLED_MS = 200;

export function watchNextRun(): void {
  effect(() => {
    const [orientation, asked] = [data.value?.record.orientation, overrides.value];
    void lessonsVersion.value;
    if (!ready.value || !speedMeasured.value || !allRunsOver.value || !orientation) return;
    const timer = setTimeout(() => {
      ask("runs.get_ready", { orientation }, settingsIn(asked), drawingsJoin(asked)).catch(report);
    }, SETTLED_MS);
    return () => clearTimeout(timer);
  });
}
