// The data and the model that come with the page.
import sampleUrl from "@runtime/sample.npz?url";
import { download } from "../worker/download";

export const SAMPLE_NAME = "Sample digits";

export async function fetchSampleDigits(): Promise<File> {
  return new File([await download(sampleUrl)], "sample-digits.npz");
}

/** `inkling site --model` has put its publisher's model in place of ours. */
export const OWN_STARTER = document.querySelector("meta[name=own-starter]") !== null;

let starter: Promise<Blob> | undefined;

export function fetchStarterModel(): Promise<Blob> {
  if (!starter) {
    starter = download("starter.npz");
    starter.catch(() => (starter = undefined));
  }
  return starter;
}
