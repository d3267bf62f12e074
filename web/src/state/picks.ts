// Picked and dropped files, with the folders that they lie in.
import type { PickedFile } from "../bridge/protocol";

/** As `is_named_as_picture` in py/inkling/data/containers.py. */
const PICTURE_NAME = /\.(png|jpe?g|jfif|gif|bmp|webp|tiff?|avif|hei[cf]|p[bgp]m)$/i;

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

/** The pictures go as one blob, because opening thousands of files one by one takes far longer. */
export function forPython(files: File[]): PickedFile[] {
  const pictures = files.filter((file) => PICTURE_NAME.test(file.name));
  const others = files
    .filter((file) => !PICTURE_NAME.test(file.name))
    .map((file) => (pathOf(file) === file.name ? file : new File([file], pathOf(file))));
  if (pictures.length === 0) return others;
  const bundle = {
    file: new File(pictures, "One of the pictures"),
    names: pictures.map(pathOf),
    sizes: pictures.map((picture) => picture.size),
  };
  return [...others, bundle];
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
