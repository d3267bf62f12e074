import { useEffect, useState } from "preact/hooks";
import type { Gallery as GalleryData, Review, ReviewSource } from "../../../bridge/protocol";
import { functionAnswers, liveRun } from "../../../state/models";
import { report } from "../../../state/notices";
import { imagesInCell, testStatus, validation } from "../../../state/scoring";
import { Segments } from "../../parts/buttons";
import { Empty } from "../../parts/Card";
import { count, plural } from "../../parts/format";
import { Gallery } from "../../parts/tiles";
import { ConfusionMatrix, type Cell } from "./ConfusionMatrix";

/** Inkling can't know which rows a user's function has learnt from. */
function rowsOf(source: ReviewSource): string {
  if (source === "test") return "the test file";
  return functionAnswers.value
    ? "rows that it may have learnt from"
    : "rows that it was not trained on";
}

export function Mistakes() {
  const [wanted, setWanted] = useState<ReviewSource>("test");
  const status = testStatus.value;
  const reviews = {
    validation: validation.value.review,
    test: status.state === "done" ? status.results.review : undefined,
  };
  const source = reviews[wanted] ? wanted : wanted === "test" ? "validation" : "test";
  const review = reviews[source];
  const { refusal } = validation.value;

  const choice = reviews.validation && reviews.test && (
    <Segments<ReviewSource>
      label="Rows to review"
      options={[
        ["validation", functionAnswers.value ? "Loaded data" : "Rows not trained on"],
        ["test", "Test file"],
      ]}
      value={source}
      onChange={setWanted}
    />
  );
  return (
    <>
      {choice && <div class="row">{choice}</div>}
      {review ? (
        <Reviewed key={source} review={review} source={source} />
      ) : (
        <Empty>
          {liveRun.value
            ? "The confusion matrix follows when the run ends."
            : refusal
              ? `The loaded data has no rows to review. ${refusal}`
              : "Train a model, or choose a test file with labels, to see which classes it confuses."}
        </Empty>
      )}
    </>
  );
}

function Reviewed({ review, source }: { review: Review; source: ReviewSource }) {
  const [cell, setCell] = useState<Cell>();
  const [opened, setOpened] = useState<{ cell: Cell; gallery: GalleryData }>();
  useEffect(() => setCell(undefined), [review]);
  useEffect(() => {
    if (!cell) return setOpened(undefined);
    let wanted = true;
    imagesInCell(source, cell.expected.index, cell.answer.index).then(
      (gallery) => wanted && setOpened({ cell, gallery }),
      report,
    );
    return () => {
      wanted = false;
    };
  }, [cell]);

  const { rows, right, measured, classes, class_count, mistakes } = review;
  const named = classes.some(({ label }) => label.length > 3);
  return (
    <div
      class={named ? "review named" : "review"}
      onKeyDown={({ key }) => key === "Escape" && setCell(undefined)}
    >
      <div class="stack">
        <div>
          <h3>Confusion matrix</h3>
          <p class="muted">
            <b class="accuracy">{measured.text}</b> right, of {rowsOf(source)} ({measured.detail})
          </p>
        </div>
        <ConfusionMatrix review={review} chosen={cell} onChoose={setCell} />
        <p class="muted">
          Choose a cell to see its images. Recall is the share of a label's images that it gets
          right, and precision the share of an answer that is right.
          {classes.length < class_count &&
            ` These are the ${classes.length} most confused of ${class_count} classes.`}
        </p>
      </div>
      {opened ? (
        <div class="stack">
          <div class="row spread">
            <h3>
              “{opened.cell.expected.label}” read as “{opened.cell.answer.label}”{" "}
              <span class="muted">{plural(opened.cell.rows, "image")}</span>
            </h3>
            <button class="button small" onClick={() => setCell(undefined)}>
              All mistakes
            </button>
          </div>
          <Gallery gallery={opened.gallery} label="Images in the chosen cell" />
        </div>
      ) : (
        <div class="stack">
          <h3>
            The most confident mistakes <span class="muted">of {count(rows - right)}</span>
          </h3>
          {right === rows && <Empty>It got every one of these rows right.</Empty>}
          <Gallery gallery={mistakes} label="The most confident mistakes" />
        </div>
      )}
    </div>
  );
}
