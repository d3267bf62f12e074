import { Download } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MOST_LINES } from "../../state/code/output";
import { failure, output, scriptState, writtenFiles } from "../../state/code/running";
import { download } from "../../state/download";
import { count } from "../parts/format";

const NEAR_THE_END_PX = 40;

export function Printout() {
  const frame = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  const { blocks, cut } = output.value;
  const [state, failed] = [scriptState.value, failure.value];

  useLayoutEffect(() => {
    if (blocks.length === 0 || failed) following.current = true;
    if (following.current) frame.current?.scrollTo(0, frame.current.scrollHeight);
  }, [blocks, failed]);
  const onScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    following.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_THE_END_PX;
  };

  return (
    <>
      <pre
        ref={frame}
        class={cut ? "printout flooded" : "printout"}
        data-testid="code-output"
        data-state={state}
        role="region"
        aria-label="What the script prints"
        tabIndex={0}
        onScroll={onScroll}
      >
        {blocks.map(({ key, text }) => text && <samp key={key}>{text}</samp>)}
        {failed && <samp class="bad">{failed.text}</samp>}
      </pre>
      {cut && <p class="muted">Only the last {count(MOST_LINES)} lines or 10 MB are kept.</p>}
      {writtenFiles.value.length > 0 && (
        <div class="row">
          <span class="muted">The script wrote</span>
          {writtenFiles.value.map(({ name, file }, index) => (
            <button key={index} class="button small" onClick={() => download(file, name)}>
              <Download /> <span class="clip">{name}</span>
            </button>
          ))}
        </div>
      )}
    </>
  );
}
