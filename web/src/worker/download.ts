// Downloads that report progress, and fail with a plain message instead of hanging.

const STALL_MS = 30_000;

/** A file did not arrive. Trying again may help. */
export class DownloadError extends Error {
  override name = "DownloadError";

  constructor(url: string, reason: string) {
    const file = url.slice(url.lastIndexOf("/") + 1);
    super(`Inkling could not download ${file}: ${reason}.`);
  }
}

/** Hand over the body of a response, chunk by chunk. */
export async function receive(
  url: string,
  request: Promise<Response>,
  onChunk: (chunk: Uint8Array<ArrayBuffer>) => void,
): Promise<void> {
  const unlessBroken = <T>(step: Promise<T>) =>
    new Promise<T>((resolve, reject) => {
      const fail = (reason: string) => () => reject(new DownloadError(url, reason));
      const timer = setTimeout(fail("the connection stalled"), STALL_MS);
      void step.then(resolve, fail("the connection failed")).finally(() => clearTimeout(timer));
    });

  const response = await unlessBroken(request);
  if (!response.ok || !response.body) {
    throw new DownloadError(url, `the server answered ${response.status}`);
  }
  const reader = response.body.getReader();
  for (;;) {
    const { done, value } = await unlessBroken(reader.read());
    if (done) return;
    onChunk(value);
  }
}

export async function download(url: string): Promise<Blob> {
  const chunks: BlobPart[] = [];
  await receive(url, fetch(url), (chunk) => chunks.push(chunk));
  return new Blob(chunks);
}
