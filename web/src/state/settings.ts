// The URL's fragment is the one home of the settings. Python checks them.
import { effect, signal } from "@preact/signals";
import type { Overrides, Plan, SettingsForm } from "../bridge/protocol";
import { ask } from "../bridge/python";
import { change } from "./change";
import { data } from "./data";
import { isCustom, settingsIn, withPreset } from "./link";
import { report, withdraw } from "./notices";
import { ready } from "./runtime";

export const overrides = signal(readFragment());
export const form = signal<SettingsForm>();
export const plan = signal<Plan>();
/** Counts the times that Python has measured this device, which the time estimate rests on. */
export const speedMeasured = signal(0);

/** The edited recipe that a preset has replaced, to go back to. */
export const lastCustom = signal<Overrides>();

export function readFragment(): Overrides {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(settings: Overrides): string {
  const url = new URL(location.href);
  url.hash = new URLSearchParams(settings).toString();
  return url.href;
}

export function replaceSettings(settings: Overrides): void {
  history.replaceState(null, "", linkTo(settings));
  change(() => (overrides.value = settings));
}

/** An empty value, or the preset's own, leaves the setting to the preset. */
export function setSetting(key: string, value: string): void {
  const others = Object.entries(readFragment()).filter(([other]) => other !== key);
  const overridden = value.trim() !== "" && value !== plan.peek()?.defaults[key];
  replaceSettings(Object.fromEntries(overridden ? [...others, [key, value]] : others));
}

/** A preset gives what it describes, whatever was edited before. */
export function choosePreset(preset: string): void {
  const before = readFragment();
  if (isCustom(before)) lastCustom.value = before;
  replaceSettings(withPreset(before, preset));
}

export function watchSettings(): void {
  addEventListener("hashchange", () => {
    change(() => (overrides.value = readFragment()));
  });

  effect(() => {
    if (!ready.value) return;
    const asked = overrides.value;
    // The plan depends on the data's size too.
    const forData = data.value;
    void speedMeasured.value;
    if (!form.peek()) ask("planning.form").then((table) => (form.value = table), report);
    ask("planning.preview", settingsIn(asked)).then((next) => {
      if (asked === overrides.peek() && forData === data.peek()) showPlan(next);
    }, report);
  });
}

function showPlan(next: Plan): void {
  const problemOf = (of?: Plan) => Object.values(of?.problems ?? {})[0];
  const [before, now] = [problemOf(plan.peek()), problemOf(next)];
  change(() => {
    plan.value = next;
    if (now && now !== before) report(now, "settings");
    else if (!now) withdraw("settings");
  });
}
