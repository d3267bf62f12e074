import { useState } from "preact/hooks";
import { report } from "../../state/notices";

const CONFIRMATION_MS = 1500;

/** For a button. `copied` holds for a moment after it, and `refusal` is the error otherwise. */
export function useCopy(text: string, refusal: string) {
  const [copied, setCopied] = useState(false);
  const copy = () =>
    void copyText(text).then(
      () => {
        setCopied(true);
        setTimeout(() => setCopied(false), CONFIRMATION_MS);
      },
      () => report(refusal),
    );
  return { copied, copy };
}

async function copyText(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Over plain HTTP there is only the older way, which copies what is selected.
  const parent = document.querySelector("dialog[open]") ?? document.body; // the rest is inert
  const selected = parent.appendChild(document.createElement("span"));
  selected.style.whiteSpace = "pre";
  selected.textContent = text;
  getSelection()?.selectAllChildren(selected);
  const done = document.execCommand("copy");
  selected.remove();
  if (!done) throw new Error("Not copied.");
}
