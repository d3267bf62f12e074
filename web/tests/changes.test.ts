import { expect, test } from "vitest";
import { applied, edit, merged, put, remove } from "../src/storage/changes";
import type { RunRecord } from "../src/storage/records";
import { RUN } from "./records";

test("an edit keeps what another tab has changed meanwhile", () => {
  const shelve = edit("runs", "run", { shelved: true });
  expect(applied(shelve, { ...RUN, state: "done" })).toMatchObject({
    state: "done",
    shelved: true,
  });
});

test("an edit does not bring back a removed record", () => {
  expect(applied(edit("runs", "run", { seconds: 5 }), undefined)).toBeUndefined();
});

test("a condition guards a record that exists, and lets a new one in", () => {
  const mine = ({ tab }: RunRecord) => tab === "second";
  expect(applied(edit("runs", "run", { seconds: 5 }, mine), RUN)).toBe(RUN);
  expect(applied(put("runs", { ...RUN, seconds: 5 }, mine), RUN)).toBe(RUN);
  expect(applied(put("runs", RUN, mine), undefined)).toBe(RUN);
});

test("two changes merged do what they do in turn", () => {
  const changes = [
    put("runs", { ...RUN, number: 2 }),
    edit("runs", "run", { seconds: 5, shelved: true }),
    edit("runs", "run", { seconds: 7 }),
    remove("runs", "run"),
  ];
  for (const before of [RUN, undefined]) {
    for (const first of changes) {
      for (const second of changes) {
        const inTurn = applied(second, applied(first, before));
        expect(applied(merged(first, second), before)).toEqual(inTurn);
      }
    }
  }
});
