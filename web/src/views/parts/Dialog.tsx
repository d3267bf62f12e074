import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./buttons";

interface Props {
  title: string;
  /** Fills the window, as for a projector. */
  full?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. The focus then goes back to where it was. */
export function Dialog({ title, full, onClose, children }: Props) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      class={full ? "dialog full" : "dialog"}
      aria-labelledby={id}
      onClose={onClose}
    >
      <div class="row spread">
        <h2 id={id}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}
