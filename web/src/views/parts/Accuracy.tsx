import type { Measured } from "../../bridge/protocol";
import { percent } from "./format";

interface Scored {
  accuracy?: number;
  measured?: Measured;
}

/** A record of version 1 has a bare number. */
export function inWords({ accuracy, measured }: Scored): Pick<Measured, "text" | "detail"> {
  if (measured) return measured;
  if (accuracy === undefined) return { text: "not measured", detail: "" };
  const rounded = Math.min(accuracy, accuracy < 1 ? 0.999 : 1); // 100% means all
  return { text: percent(rounded), detail: "the number of rows was not recorded" };
}

/** A line in a list: the figure, and how far it can be trusted. */
export function Accuracy({ of, partial }: { of: Scored; partial?: boolean }) {
  const { text, detail } = inWords(of);
  return (
    <p class="muted">
      <b class="accuracy">{detail ? text : `Accuracy ${text}`}</b>
      {detail && partial && " so far"}
      {detail && ` · ${detail}`}
    </p>
  );
}
