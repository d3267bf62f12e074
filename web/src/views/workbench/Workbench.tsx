import { FlaskConical, Grid3x3, Library as Books, Network, SquareCode } from "lucide-preact";
import { shownTab, showTab, TABS, type Tab } from "../../state/tabs";
import { Code } from "../code/Code";
import { Experiments } from "../experiments/Experiments";
import { Inside } from "./inside/Inside";
import { Library } from "./library/Library";
import { Mistakes } from "./mistakes/Mistakes";

const LOOKS = {
  inside: { title: "Inside", Icon: Network },
  mistakes: { title: "Mistakes", Icon: Grid3x3 },
  experiments: { title: "Experiments", Icon: FlaskConical },
  code: { title: "Code", Icon: SquareCode },
  library: { title: "Library", Icon: Books },
};

export function Workbench() {
  return (
    <section id="workbench" class="card workbench" aria-labelledby="workbench-title">
      <h2 id="workbench-title" class="unseen">
        Workbench
      </h2>
      <div class="tabs" role="tablist" aria-label="Workbench" onKeyDown={onKey}>
        {TABS.map((tab) => (
          <TabButton key={tab} tab={tab} />
        ))}
      </div>
      {TABS.map((tab) => (
        <div
          key={tab}
          id={`${tab}-panel`}
          class="tab-panel"
          role="tabpanel"
          aria-labelledby={`${tab}-tab`}
          hidden={tab !== shownTab.value}
        >
          <Contents tab={tab} shown={tab === shownTab.value} />
        </div>
      ))}
    </section>
  );
}

/** What is out of sight is not rendered, and so costs a run nothing. */
function Contents({ tab, shown }: { tab: Tab; shown: boolean }) {
  if (tab === "code") return <Code shown={shown} />;
  if (!shown) return null;
  if (tab === "inside") return <Inside />;
  if (tab === "mistakes") return <Mistakes />;
  return tab === "library" ? <Library /> : <Experiments />;
}

function TabButton({ tab }: { tab: Tab }) {
  const { title, Icon } = LOOKS[tab];
  const shown = tab === shownTab.value;
  return (
    <button
      id={`${tab}-tab`}
      role="tab"
      data-testid={tab === "code" ? "code-tab" : undefined}
      aria-selected={shown}
      aria-controls={`${tab}-panel`}
      tabIndex={shown ? 0 : -1}
      onClick={() => goToWorkbench(tab)}
    >
      <Icon /> {title}
    </button>
  );
}

/** The workbench then fills the window, with the pad beside it. */
export function goToWorkbench(tab = shownTab.peek()): void {
  showTab(tab);
  document.getElementById(`${tab}-tab`)?.focus({ preventScroll: true });
  document.getElementById("workbench")?.scrollIntoView();
}

function onKey(event: KeyboardEvent): void {
  const now = TABS.indexOf(shownTab.peek());
  const places: Partial<Record<string, number>> = {
    ArrowLeft: now - 1,
    ArrowRight: (now + 1) % TABS.length,
    Home: 0,
    End: -1,
  };
  const place = places[event.key];
  if (place === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  goToWorkbench(TABS.at(place));
}
