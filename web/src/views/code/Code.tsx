import { FolderOpen, Play, Square } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import {
  canStop,
  keepOneReady,
  preparing,
  runScript,
  scriptState,
  stopScript,
} from "../../state/code/running";
import { opening, openScript, script } from "../../state/code/scripts";
import { data } from "../../state/data";
import { guest } from "../../state/models";
import { attempt } from "../../state/notices";
import { ready } from "../../state/runtime";
import { FileButton } from "../parts/buttons";
import { Files } from "./Files";
import { Printout } from "./Printout";
import { SourceEditor } from "./SourceEditor";
import { RunCharts } from "../experiments/RunCharts";
import { scriptRun } from "../../state/code/training";

const STATE_WORDS = { running: "Running…", stopped: "Stopped.", done: "Done.", failed: "Failed." };

/** It stays in the page while hidden, for its file input, its output and the editor's history. */
export function Code({ shown }: { shown: boolean }) {
  const everShown = useRef(false);
  everShown.current ||= shown;
  const warm = shown && ready.value;
  useEffect(() => (warm ? keepOneReady() : undefined), [warm]);

  const open = ([file]: File[]) => attempt(() => openScript(file));
  return (
    <>
      <Files>
        <FileButton testId="code-file" look="small" accept=".py,text/x-python" onFiles={open}>
          <FolderOpen /> Open
        </FileButton>
      </Files>
      {everShown.current && <SourceEditor onRun={run} />}
      <Controls />
      <Printout />
      {shown && <Curves />}
    </>
  );
}

function run(): void {
  const { name, source } = script.peek();
  runScript(name, source);
}

function Controls() {
  const state = scriptState.value;
  const status = preparing.value ? "Starting Python…" : state !== "idle" && STATE_WORDS[state];
  const answering = guest.value && `${guest.value.model.name} answers the pad, until Stop.`;
  return (
    <div class="row code-controls">
      <button
        class="button primary"
        data-testid="code-run"
        title="Run (Ctrl+Enter)"
        disabled={state === "running" || opening.value || script.value.readOnly}
        onClick={run}
      >
        <Play /> Run
      </button>
      <button class="button" data-testid="code-stop" disabled={!canStop.value} onClick={stopScript}>
        <Square /> Stop
      </button>
      <p role="status">
        <b class={state === "failed" ? "bad" : undefined}>{status}</b>{" "}
        <span class="muted">
          {answering ?? (
            <>
              <code>train.csv</code> holds {data.value?.record.name ?? "the sample digits"}.
            </>
          )}
        </span>
      </p>
    </div>
  );
}

/** The Train card has them too, but is out of sight from here. */
function Curves() {
  const run = scriptRun.value;
  return run ? <RunCharts runs={[run]} charts={["losses", "accuracies"]} /> : null;
}
