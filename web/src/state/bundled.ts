// The data and the model that come with the page.
import sampleUrl from "@runtime/sample.npz?url";
import { download } from "../worker/download";

export const SAMPLE_NAME = "Sample digits";

export async function fetchSampleDigits(): Promise<File> {
  return new File([await download(sampleUrl)], "sample-digits.npz");
}

export function fetchStarterModel(): Promise<Blob> {
  return download("starter.npz");
}
