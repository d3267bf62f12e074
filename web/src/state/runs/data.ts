// A run goes on with the data that it began with, whatever was picked since.
import type { RunData } from "../../bridge/protocol";
import type { RunRecord } from "../../storage/records";
import { find, readFile } from "../../storage/store";
import { data } from "../data";

/** Undefined if it has been deleted, and its file has not been picked again. */
export function whereIsData({ resume, dataName }: RunRecord): "loaded" | "stored" | undefined {
  const loaded = data.value;
  if (!resume) return undefined;
  if (loaded?.record.id === resume.datasetId) return "loaded";
  if (find("datasets", resume.datasetId)) return "stored";
  // Only a first look: Python refuses a checkpoint unless every row is the same.
  const { dataSummary } = resume;
  const alike = dataSummary
    ? dataSummary === loaded?.view.summary
    : dataName === loaded?.record.name;
  return alike ? "loaded" : undefined;
}

export async function dataFor(record: RunRecord): Promise<RunData> {
  const place = whereIsData(record);
  if (!record.resume || !place) throw new Error(`This run needs its data, ${record.dataName}.`);
  const { datasetId, orientation } = record.resume;
  return {
    orientation,
    file: place === "stored" ? await readFile("datasets", datasetId) : undefined,
  };
}
