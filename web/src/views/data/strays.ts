import { readFiles } from "../../state/data";
import { readPicture } from "../../state/drawing";
import { isPicture } from "../parts/useDrop";

/** A file dropped beside the cards, or pasted, goes where it belongs and doesn't leave the page. */
export function catchStrayFiles(): void {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    if (isPicture(files[0])) void readPicture(files[0]);
    else readFiles(files);
  });
  addEventListener("paste", (event) => {
    const file = [...(event.clipboardData?.files ?? [])].find(isPicture);
    if (file) void readPicture(file);
  });
}
