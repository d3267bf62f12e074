import { useState } from "preact/hooks";

export function isPicture(file: File): boolean {
  return file.type.startsWith("image/") || /\.(png|jpe?g)$/i.test(file.name);
}

/** Attributes that make an element take dropped files. Pictures pass through, to the pad. */
export function useDrop(onFiles?: (files: File[]) => void) {
  const [hovering, setHovering] = useState(false);
  if (!onFiles) return {};
  return {
    "data-dropping": hovering || undefined,
    onDragOver: (event: DragEvent) => setHovering(!!event.dataTransfer?.types.includes("Files")),
    onDragLeave: () => setHovering(false),
    onDrop: (event: DragEvent) => {
      setHovering(false);
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length === 0 || isPicture(files[0])) return;
      event.preventDefault();
      event.stopPropagation();
      onFiles(files);
    },
  };
}
