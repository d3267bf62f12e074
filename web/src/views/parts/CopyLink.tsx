import { Check, Link } from "lucide-preact";
import { IconButton } from "./buttons";
import { useCopy } from "./useCopy";

export function CopyLink({ href, label }: { href: string; label: string }) {
  const { copied, copy } = useCopy(
    href,
    `The browser would not copy the link. Here it is: ${href}`,
  );
  return (
    <IconButton icon={copied ? Check : Link} label={copied ? "Copied" : label} onClick={copy} />
  );
}
