import { Check, ChevronLeft, ChevronRight, Download, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { ReportRow } from "../../bridge/protocol";
import { attempt, report } from "../../state/notices";
import { downloadReport, reportRows } from "../../state/scoring";
import { IconButton } from "../parts/buttons";
import { count } from "../parts/format";

const PAGE = 100;

export function Report({ rows }: { rows: number }) {
  const [start, setStart] = useState(0);
  const [page, setPage] = useState<ReportRow[]>([]);
  useEffect(() => void reportRows(start, start + PAGE).then(setPage, report), [start]);

  return (
    <details open>
      <summary>Report, row by row</summary>
      <div class="stack">
        <div class="scroll report" tabIndex={0} role="region" aria-label="Report">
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
              {count(start + 1)}–{count(Math.min(rows, start + PAGE))}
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
