import type { RunRecord } from "../src/storage/records";

export const RUN: RunRecord = {
  id: "run",
  number: 1,
  created: 0,
  state: "running",
  tab: "first",
  overrides: {},
  dataName: "train.csv",
  seconds: 0,
};
