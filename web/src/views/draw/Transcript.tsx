import { Check, Copy, DatabaseZap, Download, Maximize2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Reading } from "../../bridge/protocol";
import { NO_GLYPH } from "../../state/corrections";
import { download } from "../../state/download";
import { answerState, reading } from "../../state/drawing";
import { ink } from "../../state/ink";
import { attempt } from "../../state/notices";
import { addSheet, sheetExamples, sheetStatus } from "../../state/sheet";
import { Dialog } from "../parts/Dialog";
import { count, plural } from "../parts/format";
import { useCopy } from "../parts/useCopy";
import { Corrector } from "./Corrector";
import { Enlarged } from "./Enlarged";

/** The text of a picture, or of a drawing of several glyphs: to check, correct and take away. */
export function Transcript() {
  const [enlarged, setEnlarged] = useState<object>();
  const [shown, { picture }] = [reading.value, ink.value];
  if (!shown?.glyphs.length) return null;
  if (!picture && shown.glyphs.length + shown.left_out.length < 2) return null;
  return (
    <div class="transcript">
      <Corrector reading={shown} />
      <Notes reading={shown} />
      <div class="row">
        {picture && (
          <button class="button small" onClick={() => setEnlarged(picture)}>
            <Maximize2 /> Enlarge
          </button>
        )}
        <Actions reading={shown} />
      </div>
      {picture && enlarged === picture && (
        <Dialog title="Check what was read" full onClose={() => setEnlarged(undefined)}>
          <div class="proofread">
            <Enlarged picture={picture} reading={shown} />
            <div class="transcript">
              <Corrector reading={shown} />
              <Notes reading={shown} />
              <div class="row">
                <Actions reading={shown} />
              </div>
            </div>
          </div>
        </Dialog>
      )}
    </div>
  );
}

function Notes({ reading: { glyphs, left_out } }: { reading: Reading }) {
  const unsure = glyphs.filter((glyph) => !glyph.sure && glyph.label !== NO_GLYPH).length;
  const added = sheetStatus.value;
  return (
    <p class="muted" role="status">
      {added !== undefined && `Added ${plural(added, "digit")} to your data. `}
      {unsure > 0 && `${count(unsure)} unsure: confirm or correct ${unsure > 1 ? "them" : "it"}. `}
      {left_out.length > 0 && `${plural(left_out.length, "shaded mark")} not read.`}
    </p>
  );
}

function Actions({ reading: { label } }: { reading: Reading }) {
  const { copied, copy } = useCopy(
    label,
    "The browser would not copy the text. Download it instead.",
  );
  const save = () => download(new Blob([`${label}\n`], { type: "text/plain" }), "digits.txt");
  const fresh = sheetExamples.value.length;
  return (
    <>
      <button class="button small" onClick={copy}>
        {copied ? <Check /> : <Copy />} {copied ? "Copied" : "Copy"}
      </button>
      <button class="button small" onClick={save}>
        <Download /> Download text
      </button>
      <button
        class="button small"
        title="Unsure digits are added once you have confirmed or corrected them"
        // Not `disabled`, which would drop the keyboard's place.
        aria-disabled={fresh === 0 || answerState.value === "pending"}
        onClick={() => attempt(addSheet)}
      >
        <DatabaseZap /> Add {fresh > 0 && count(fresh)} to my data
      </button>
    </>
  );
}
