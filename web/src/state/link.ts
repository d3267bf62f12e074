// What an address says besides the settings. A link can't carry drawings or data, so a run's link
// names what joined it, and the page tells whoever opens it what is missing.
import type { Orientation, Overrides } from "../bridge/protocol";
import type { RunRecord } from "../storage/records";

const LINK_KEYS = ["drawings", "orientation"];
/** Settings that belong to no preset: changing them leaves its recipe as it is. */
const BESIDE_THE_RECIPE = ["seed", "rows", "cores", "kernels", ...LINK_KEYS];

function keeping(overrides: Overrides, keep: (key: string) => boolean): Overrides {
  return Object.fromEntries(Object.entries(overrides).filter(([key]) => keep(key)));
}

/** The keys that Python's settings table knows. */
export function settingsIn(overrides: Overrides): Overrides {
  return keeping(overrides, (key) => !LINK_KEYS.includes(key));
}

export function isCustom(overrides: Overrides): boolean {
  return Object.keys(overrides).some((key) => key !== "preset" && !BESIDE_THE_RECIPE.includes(key));
}

export function withPreset(overrides: Overrides, preset: string): Overrides {
  return { preset, ...keeping(overrides, (key) => BESIDE_THE_RECIPE.includes(key)) };
}

export function drawingsJoin(overrides: Overrides): boolean {
  return overrides.drawings !== "0";
}

function orientationName({ dark_on_light, transposed }: Orientation): string {
  const turns = [dark_on_light && "inverted", transposed && "transposed"];
  return turns.filter(Boolean).join("-") || "plain";
}

/** Version 1 recorded neither the drawings nor, once a run was over, the orientation. */
export function linkFor({ overrides, progress, resume, orientation }: RunRecord): Overrides {
  const turned = orientation ?? resume?.orientation;
  return {
    ...keeping(settingsIn(overrides), (key) => key !== "cores"), // they never change the model
    ...(progress && { preset: progress.settings.preset }),
    ...(progress?.drawings !== undefined && { drawings: String(progress.drawings) }),
    ...(turned && { orientation: orientationName(turned) }),
  };
}

/** Why training with this address would not give the model of the run that it came from. */
export function whatLinkLacks(overrides: Overrides, ofData?: Orientation): string[] {
  const { drawings = "0", orientation } = overrides;
  const lacks = [];
  if (drawings !== "0") {
    lacks.push(
      `This link's run learnt from ${drawings} drawing${drawings === "1" ? "" : "s"}, ` +
        "which a link can't carry. Without the same drawings, the model will differ.",
    );
  }
  if (orientation && ofData && orientation !== orientationName(ofData)) {
    const buttons = [
      orientation.includes("transposed") !== ofData.transposed && "Transpose",
      orientation.includes("inverted") !== ofData.dark_on_light && "Invert",
    ].filter(Boolean);
    const advice = buttons.length > 0 ? ` Press ${buttons.join(" and ")} to match it.` : "";
    lacks.push(`This link's run read its data as “${orientation}”.${advice}`);
  }
  return lacks;
}
