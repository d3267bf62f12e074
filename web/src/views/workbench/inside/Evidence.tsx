import type { Tiles } from "../../../bridge/protocol";
import { evidence, evidenceInView } from "../../../state/inside";
import { palette } from "../../parts/palette";
import { Tile } from "../../parts/tiles";
import { useInView } from "../../parts/useInView";
import { Sheet } from "./Sheet";

export function Evidence() {
  const frame = useInView(evidenceInView);
  const { reply } = evidence.value;
  return (
    <div ref={frame} class="evidence-row">
      {reply && (
        <div class="stack">
          <h3>What it looks for</h3>
          <figure>
            <Sheet tiles={reply.filters} label="The first layer's weights" gap={5} />
            <figcaption>
              <b>Weights of {reply.layer}</b> {reply.caption}
            </figcaption>
          </figure>
        </div>
      )}
      {reply?.ink && (
        <div class="stack">
          <h3>Which ink counted</h3>
          <div class="row">
            <Ink all={reply.ink.all} counted={reply.ink.supporting} side="For" />
            <Ink all={reply.ink.all} counted={reply.ink.opposing} side="Against" />
          </div>
        </div>
      )}
    </div>
  );
}

function Ink({ all, counted, side }: { all: Tiles; counted: Tiles; side: "For" | "Against" }) {
  const { muted, accent, warm } = palette.value;
  return (
    <figure>
      <div class="evidence">
        <Tile tiles={all} ink={muted} />
        <Tile tiles={counted} ink={side === "For" ? accent : warm} label={`${side} the answer`} />
      </div>
      <figcaption>
        <b>{side} the answer</b> Without it, the lead {side === "For" ? "shrinks" : "grows"}
      </figcaption>
    </figure>
  );
}
