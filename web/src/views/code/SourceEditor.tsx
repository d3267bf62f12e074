import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { failure } from "../../state/code/running";
import { editScript, opened, script } from "../../state/code/scripts";
import { report } from "../../state/notices";
import type { Editor } from "./editor";

export function SourceEditor({ onRun }: { onRun: () => void }) {
  const frame = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const { source, readOnly = false } = script.value;
  const failed = failure.value;

  useLayoutEffect(() => {
    const made = import("./editor").then(
      ({ Editor }) => frame.current && new Editor(frame.current, { onEdit: editScript, onRun }),
    );
    made.then(
      (one) => one && setEditor(one),
      () => report("The editor could not be downloaded. Check the connection, and reload."),
    );
    return () => void made.then((one) => one?.destroy(), Boolean);
  }, []);
  useLayoutEffect(() => editor?.open(source, readOnly), [editor, opened.value]);
  useLayoutEffect(() => editor?.follow(source), [editor, source]);
  useLayoutEffect(
    () => editor?.markFailure(failed?.source === source ? failed.line : undefined),
    [editor, failed, opened.value],
  );

  return <div ref={frame} class="editor" />;
}
