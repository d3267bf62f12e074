import type { Curves } from "../../bridge/protocol";
import type { RunRecord } from "../../storage/records";
import type { Axis } from "../parts/axes";
import { Chart } from "../parts/Chart";

interface Kind {
  title: string;
  axis?: Axis;
  curve: keyof Curves;
  /** The same on the training rows, drawn dashed. */
  inTraining?: keyof Curves;
}

/** By their names in py/inkling/training/experiments.py. */
const KINDS: Record<string, Kind> = {
  losses: { title: "Loss", curve: "validation_loss", inTraining: "loss" },
  accuracies: {
    title: "Accuracy",
    axis: "share",
    curve: "accuracy",
    inTraining: "training_accuracy",
  },
  accuracy: { title: "Validation accuracy", axis: "share", curve: "accuracy" },
  "blow-up": { title: "Training loss", axis: "log", curve: "loss" },
};

export function RunCharts({ runs, charts }: { runs: RunRecord[]; charts: string[] }) {
  const end = Math.max(1, ...runs.map((run) => run.progress?.total_samples ?? 0));
  return (
    <div class="charts">
      {charts.map((name) => {
        const { title, axis } = KINDS[name];
        const lines = runs.flatMap((run, style) => linesOf(run, style, KINDS[name], runs.length));
        return <Chart key={name} title={title} axis={axis} end={end} lines={lines} />;
      })}
    </div>
  );
}

function linesOf(run: RunRecord, style: number, { curve, inTraining }: Kind, runs: number) {
  const curves = run.progress?.curves;
  if (run.state === "failed" && !curves?.[curve]?.length) return [];
  const line = (of: keyof Curves, rows?: string) => ({
    label: [runs > 1 || !rows ? run.name : "", rows].filter(Boolean).join(", "),
    style,
    dashed: of === inTraining,
    x: curves?.samples ?? [],
    y: curves?.[of] ?? [],
  });
  return inTraining ? [line(curve, "validation"), line(inTraining, "training")] : [line(curve)];
}
