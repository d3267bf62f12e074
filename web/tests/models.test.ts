// The changes of model, against a Python that only notes which file it was told to activate.
import { beforeEach, expect, test, vi } from "vitest";
import { activeModel, chooseModel, importModel, modelChanges } from "../src/state/models";
import { restoreModel, settledModel, watchModels } from "../src/state/models";
import { runtime } from "../src/state/runtime";
import { emptyTrash, moveToTrash, trash, undelete } from "../src/state/trash";
import { put, remove } from "../src/storage/changes";
import type { ModelRecord } from "../src/storage/records";
import { write } from "../src/storage/store";

const python = vi.hoisted(() => ({ staged: "", active: "" }));

vi.mock("../src/state/bundled", () => ({
  fetchStarterModel: () => Promise.resolve(new Blob(["starter"])),
}));
vi.mock("../src/bridge/python", () => ({
  answerFrom: () => {},
  Interrupted: class extends Error {},
  async ask(name: string, file: Blob) {
    if (name === "models.activate") return void (python.active = python.staged);
    const content = await file.text();
    if (content === "slow") await new Promise((resume) => setTimeout(resume, 20));
    if (content === "damaged") throw new Error("The file is damaged.");
    python.staged = content;
  },
}));

function model(id: string, run?: string): ModelRecord {
  const facts = { classes: ["0", "1"], side: 8, layers: "none" };
  return { id, run, name: id, created: 0, origin: "trained", facts, file: new Blob([id]) };
}

async function expectActive(id: string) {
  await modelChanges.run(() => Promise.resolve());
  expect([activeModel.value?.id, settledModel.value, python.active]).toEqual([id, id, id]);
}

const [slow, quick, damaged] = ["slow", "quick", "damaged"].map((id) => model(id));
await restoreModel();
runtime.value = { state: "ready" };
watchModels();

beforeEach(async () => {
  await emptyTrash();
  await write(...[slow, quick, damaged].map((record) => put("models", record)));
  await chooseModel();
});

test("the last choice wins, however long an earlier one takes", async () => {
  await Promise.all([chooseModel(slow), chooseModel(quick)]);
  await expectActive("quick");
});

test("no model is offered for download while another is on its way", async () => {
  const choosing = chooseModel(slow);
  expect(settledModel.value).toBeUndefined();
  await choosing;
  await expectActive("slow");
});

test("a model that does not open leaves the one before", async () => {
  await chooseModel(quick);
  await expect(chooseModel(damaged)).rejects.toThrow("“damaged” could not be opened");
  await expect(importModel(new File(["damaged"], "cut.npz"))).rejects.toThrow("damaged");
  await expectActive("quick");
});

test("a model that is deleted while it loads does not stay", async () => {
  const choosing = chooseModel(slow);
  await Promise.resolve();
  await Promise.all([moveToTrash("models", [slow], "it"), choosing]);
  await expectActive("starter");
});

test("undoing the active model's deletion lets it answer again", async () => {
  await chooseModel(quick);
  await moveToTrash("models", [quick], "it");
  await expectActive("starter");
  await undelete(trash.value[0]);
  await expectActive("quick");
});

test("a stopped run's model gives way to the finished one", async () => {
  const [stopped, finished] = [model("stopped", "run"), model("finished", "run")];
  await write(put("models", stopped));
  await chooseModel(stopped);
  await write(put("models", finished), remove("models", stopped.id));
  await expectActive("finished");
});
