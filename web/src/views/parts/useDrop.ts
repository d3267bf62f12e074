import { useState } from "preact/hooks";
import { report } from "../../state/notices";
import { isPicture, takeDrop } from "../../state/picks";

/** Attributes that make an element take dropped files and folders. A lone picture is the pad's. */
export function useDrop(onFiles?: (files: File[]) => void) {
  const [hovering, setHovering] = useState(false);
  if (!onFiles) return {};
  return {
    "data-dropping": hovering || undefined,
    onDragOver: (event: DragEvent) => setHovering(!!event.dataTransfer?.types.includes("Files")),
    onDragLeave: () => setHovering(false),
    onDrop: (event: DragEvent) => {
      setHovering(false);
      const transfer = event.dataTransfer;
      if (!transfer || transfer.files.length === 0) return;
      if (transfer.files.length === 1 && isPicture(transfer.files[0])) return;
      event.preventDefault();
      event.stopPropagation();
      takeDrop(transfer, onFiles, report);
    },
  };
}
