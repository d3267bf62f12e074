import { chosenUnit, diagram, diagramInView } from "../../../state/inside";
import { Empty } from "../../parts/Card";
import { useInView } from "../../parts/useInView";
import { Diagram } from "./Diagram";
import { Evidence } from "./Evidence";
import { SumPanel } from "./SumPanel";

/** In rem. */
const DIAGRAM_HEIGHT = 14.5;

export function Sums() {
  const frame = useInView(diagramInView);
  const { reply, refusal } = diagram.value;
  const sum = reply?.sum;
  // The mark moves at once, so that a held arrow key doesn't wait for each reply.
  const unit = sum && chosenUnit.value?.column === sum.unit.column ? chosenUnit.value : sum?.unit;
  return (
    <>
      <div ref={frame} class="stack sums">
        {reply ? (
          <>
            <Diagram
              view={reply}
              classes={reply.classes}
              outputs="shares"
              height={DIAGRAM_HEIGHT}
              unit={unit}
              wires={sum?.wires}
              field={sum?.field}
              reached={() => sum !== undefined}
              onChoose={(chosen) => (chosenUnit.value = chosen)}
            />
            {sum ? (
              <>
                <p class="muted key">
                  <i class="positive" /> positive <i class="negative" /> negative. Choose any cell,
                  neuron or output to see its sum. Lines follow the largest terms.
                </p>
                <SumPanel diagram={reply} sum={sum} />
              </>
            ) : (
              <Empty>Draw on the pad to watch the ink pass through the layers.</Empty>
            )}
          </>
        ) : (
          <Empty>{refusal ?? "Waiting for Python…"}</Empty>
        )}
      </div>
      {!refusal && <Evidence />}
    </>
  );
}
