import { Check, ChevronLeft, ChevronRight, Download, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ReportRow, Review } from "../../bridge/protocol";
import { attempt, report } from "../../state/notices";
import { downloadReport, reportRows } from "../../state/scoring";
import { IconButton } from "../parts/buttons";
import { count } from "../parts/format";

const PAGE = 100;

export function Report({ review }: { review: Review }) {
  const [start, setStart] = useState(0);
  const [wrongOnly, setWrongOnly] = useState(false);
  const rows = wrongOnly ? review.rows - review.right : review.rows;
  const scroller = useRef<HTMLDivElement>(null);
  const [page, setPage] = useState<ReportRow[]>([]);
  useEffect(
    () => void reportRows(start, start + PAGE, wrongOnly).then(setPage, report),
    [start, wrongOnly],
  );
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [page]);

  return (
    <details open>
      <summary>Report, row by row</summary>
      <div class="stack">
        <label class="row muted">
          <input
            type="checkbox"
            checked={wrongOnly}
            onChange={({ currentTarget }) => {
              setStart(0);
              setWrongOnly(currentTarget.checked);
            }}
          />
          Wrong rows only
        </label>
        <div ref={scroller} class="scroll report" tabIndex={0} role="region" aria-label="Report">
          <table>
            <thead>
              <tr>
                <th>Row</th>
                <th>Result</th>
                <th>Expected</th>
                <th class="number">Right so far</th>
              </tr>
            </thead>
            <tbody>
              {page.map(({ id, result, expected, right, seen }) => (
                <tr key={seen} class={result === expected ? undefined : "bad"}>
                  <td>{id}</td>
                  <td>
                    {result === expected ? <Check /> : <X role="img" aria-label="wrong" />} {result}
                  </td>
                  <td>{expected}</td>
                  <td class="number">
                    {right}/{seen}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <div class="row spread">
          <div class="row">
            <IconButton
              icon={ChevronLeft}
              label="Earlier rows"
              disabled={start === 0}
              onClick={() => setStart(start - PAGE)}
            />
            <span class="muted">
              {rows === 0
                ? "None"
                : `${count(start + 1)}–${count(Math.min(rows, start + PAGE))} of ${count(rows)}`}
            </span>
            <IconButton
              icon={ChevronRight}
              label="Later rows"
              disabled={start + PAGE >= rows}
              onClick={() => setStart(start + PAGE)}
            />
          </div>
          <button class="button small" onClick={() => attempt(downloadReport)}>
            <Download /> report.csv
          </button>
        </div>
      </div>
    </details>
  );
}
