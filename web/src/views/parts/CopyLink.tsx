import { Check, Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { report } from "../../state/notices";
import { IconButton } from "./buttons";

const CONFIRMATION_MS = 1500;

export function CopyLink({ href, label }: { href: string; label: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    try {
      await copyText(href);
      setCopied(true);
      setTimeout(() => setCopied(false), CONFIRMATION_MS);
    } catch {
      report(`The browser would not copy the link. Here it is: ${href}`);
    }
  };
  return (
    <IconButton
      icon={copied ? Check : Link}
      label={copied ? "Copied" : label}
      onClick={() => void copy()}
    />
  );
}

export async function copyText(text: string): Promise<void> {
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
