// "That was a 7": the drawings that the user has labelled.
import type { Glyph } from "../bridge/protocol";
import { ask } from "../bridge/python";
import { newId, type DrawingRecord } from "../storage/records";
import { forget, keep, stored } from "../storage/store";
import { download } from "./download";
import { activeModel, adoptModel, live, switchModel } from "./models";

/** Store a drawing and teach it to the model. Weights that are still in training can't be taught. */
export async function teach(glyph: Glyph, label: string): Promise<"taught" | "stored"> {
  const { width: side, pixels } = glyph.image;
  const drawing = { id: newId(), created: Date.now(), label, side, pixels };
  const kept = keep({ drawings: drawing });
  const model = activeModel.peek();
  if (!model || live.peek()) return kept.then(() => "stored");

  // The starter stays as it came, so its lessons go to a copy.
  const pupil =
    model.origin === "starter"
      ? {
          id: newId(),
          name: `${model.name}, taught`,
          created: Date.now(),
          origin: "trained" as const,
        }
      : model;
  await switchModel(async () => {
    await adoptModel({ ...pupil, ...(await ask("drawing.teach", pupil.id, drawing)) });
  });
  return "taught";
}

/** Delete drawings, and take back whatever lessons the active model had from them. */
export async function removeDrawings(drawings: DrawingRecord[]): Promise<void> {
  await forget("drawings", ...drawings.map((drawing) => drawing.id));
  const model = activeModel.peek();
  if (!model || model.origin === "starter" || live.peek()) return;
  await switchModel(async () => {
    const untaught = await ask("drawing.forget", model.id, drawings);
    if (untaught) await adoptModel({ ...model, ...untaught });
  });
}

/** A train.csv holds one size of image, so drawings of each size get their own file. */
export async function downloadDrawings(): Promise<void> {
  const sides = new Set(stored.drawings.peek().map((drawing) => drawing.side));
  for (const side of sides) {
    const drawings = stored.drawings.peek().filter((drawing) => drawing.side === side);
    const name = sides.size === 1 ? "train.csv" : `train-${side}x${side}.csv`;
    download(await ask("drawing.as_csv", drawings), name);
  }
}
