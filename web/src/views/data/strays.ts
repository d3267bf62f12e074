import { openScript } from "../../state/code/scripts";
import { readFiles } from "../../state/data";
import { readPicture } from "../../state/drawing";
import { attempt, report } from "../../state/notices";
import { isPicture, takeDrop } from "../../state/picks";

/** A file dropped beside the cards, or pasted, goes where it belongs and doesn't leave the page. */
export function catchStrayFiles(): void {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const transfer = event.dataTransfer;
    if (!transfer || transfer.files.length === 0) return;
    event.preventDefault();
    const [first] = transfer.files;
    const onPad = event.target instanceof Element && event.target.closest(".draw-card");
    const alone = transfer.files.length === 1;
    if (isPicture(first) && (onPad || alone)) void readPicture(first);
    else if (alone && /\.py$/i.test(first.name)) attempt(() => openScript(first));
    else takeDrop(transfer, readFiles, report);
  });
  addEventListener("paste", (event) => {
    const file = [...(event.clipboardData?.files ?? [])].find(isPicture);
    if (file) void readPicture(file);
  });
}
