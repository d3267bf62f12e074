import { useEffect, useState } from "preact/hooks";
import type { Gallery as GalleryData, Review, ReviewSource } from "../../bridge/protocol";
import { liveRun } from "../../state/models";
import { report } from "../../state/notices";
import { imagesInCell, testStatus, validation } from "../../state/scoring";
import { Segments } from "../parts/buttons";
import { Card, Empty } from "../parts/Card";
import { count, plural } from "../parts/format";
import { Gallery } from "../parts/tiles";
import { ConfusionMatrix, type Cell } from "./ConfusionMatrix";

const ROWS = { validation: "rows that it was not trained on", test: "the test file" };

export function ReviewCard() {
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
        ["validation", "Rows not trained on"],
        ["test", "Test file"],
      ]}
      value={source}
      onChange={setWanted}
    />
  );
  return (
    <Card title="Where it goes wrong" name="review" aside={choice}>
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
    </Card>
  );
}

function Reviewed({ review, source }: { review: Review; source: ReviewSource }) {
  const [cell, setCell] = useState<Cell>();
  const [opened, setOpened] = useState<{ cell: Cell; gallery: GalleryData }>();
  useEffect(() => setCell(undefined), [review]);
  useEffect(() => {
    if (!cell) return setOpened(undefined);
    imagesInCell(source, cell.expected.index, cell.answer.index).then(
      (gallery) => setOpened({ cell, gallery }),
      report,
    );
  }, [cell]);

  const { rows, right, measured, classes, class_count, mistakes } = review;
  return (
    <div class="review" onKeyDown={({ key }) => key === "Escape" && setCell(undefined)}>
      <div class="stack">
        <h4>
          Confusion matrix{" "}
          <span class="muted">
            {measured.text} right, of {ROWS[source]} ({measured.detail})
          </span>
        </h4>
        <ConfusionMatrix review={review} chosen={cell} onChoose={setCell} />
        <p class="muted">
          Rows are labels, columns are answers. Choose a cell to see its images.
          {classes.length < class_count &&
            ` These are the ${classes.length} most confused of ${class_count} classes.`}
        </p>
      </div>
      {opened ? (
        <div class="stack">
          <div class="row spread">
            <h4>
              “{opened.cell.expected.label}” read as “{opened.cell.answer.label}”{" "}
              <span class="muted">{plural(opened.cell.rows, "image")}</span>
            </h4>
            <button class="button small" onClick={() => setCell(undefined)}>
              Back to the mistakes
            </button>
          </div>
          <Gallery gallery={opened.gallery} label="Images in the chosen cell" />
        </div>
      ) : (
        <div class="stack">
          <h4>
            The most confident mistakes <span class="muted">of {count(rows - right)}</span>
          </h4>
          {right === rows && <Empty>It got every one of these rows right.</Empty>}
          <Gallery gallery={mistakes} label="The most confident mistakes" />
        </div>
      )}
    </div>
  );
}
