// Picked and dropped files, with the folders that they lie in.
import type { PickedFile } from "../bridge/protocol";
import { Interrupted } from "../bridge/python";

/** As `is_named_as_picture` in py/inkling/data/containers.py. */
const PICTURE_NAME = /\.(png|jpe?g|jfif|gif|bmp|webp|tiff?|avif|hei[cf]|p[bgp]m)$/i;

const SMALL_BYTES = 4096;
const AT_ONCE = 200;

/** A dropped folder's files don't know their place, as a chosen folder's do. */
const droppedPaths = new WeakMap<File, string>();

export function isPicture(file: File): boolean {
  return file.type.startsWith("image/") || PICTURE_NAME.test(file.name);
}

function pathOf(file: File): string {
  return droppedPaths.get(file) ?? (file.webkitRelativePath || file.name);
}

/** The files and folders by name, or how many there are. */
export function nameOf(files: File[]): string {
  const names = [...new Set(files.map((file) => pathOf(file).split("/")[0]))];
  return names.length <= 3 ? names.join(" + ") : `${names.length.toLocaleString("en")} files`;
}

/** The pictures go as one blob, because Python would wait for each of thousands of files. */
export async function forPython(files: File[], cancelled?: AbortSignal): Promise<PickedFile[]> {
  const pictures = files.filter((file) => PICTURE_NAME.test(file.name));
  const others = files
    .filter((file) => !PICTURE_NAME.test(file.name))
    .map((file) => (pathOf(file) === file.name ? file : new File([file], pathOf(file))));
  if (pictures.length === 0) return others;
  const parts = await smallOnesRead(pictures, cancelled);
  const bundle = {
    file: new File(parts, "One of the pictures"),
    names: pictures.map(pathOf),
    sizes: parts.map(sizeOf),
  };
  return [...others, bundle];
}

/**
 * Merely asking a file's size blocks the page for longer than reading a small one takes. So they
 * are read in growing batches, until they prove large. The rest stay on the disk.
 */
async function smallOnesRead(files: File[], cancelled?: AbortSignal) {
  const parts: (ArrayBuffer | File)[] = [];
  for (let bytes = 0; parts.length < files.length && bytes <= SMALL_BYTES * parts.length;) {
    if (cancelled?.aborted) throw new Interrupted();
    const batch = files.slice(parts.length, parts.length + Math.min(parts.length + 1, AT_ONCE));
    // Of one that has gone, Python reports the same failure.
    parts.push(...(await Promise.all(batch.map((file) => file.arrayBuffer().catch(() => file)))));
    for (const part of parts.slice(-batch.length)) bytes += sizeOf(part);
  }
  return parts.concat(files.slice(parts.length));
}

function sizeOf(part: ArrayBuffer | File): number {
  return part instanceof File ? part.size : part.byteLength;
}

/** Call it within the drop's event. Plain files are handed on at once, and folders once listed. */
export function takeDrop(
  transfer: DataTransfer,
  onFiles: (files: File[]) => void,
  onError: (error: unknown) => void,
): void {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return onFiles([...transfer.files]);
  Promise.all(entries.map(filesIn))
    .then((lists) => {
      if (lists.every((files) => files.length === 0)) throw new Error("That folder is empty.");
      onFiles(lists.flat());
    })
    .catch(onError);
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    droppedPaths.set(file, entry.fullPath.slice(1));
    return [file];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const lists: File[][] = [];
  for (;;) {
    // A call gives only some of them, and none at the end.
    const some = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (some.length === 0) return lists.flat();
    lists.push(...(await Promise.all(some.map(filesIn))));
  }
}
