import { render } from "preact";
import { watchData } from "./state/data";
import { watchDrawing } from "./state/drawing";
import { watchExperiments } from "./state/experiments";
import { watchInside } from "./state/inside";
import { watchModels } from "./state/models";
import { watchOffline } from "./state/offline";
import { watchExamples } from "./state/own";
import { watchRun } from "./state/runs/current";
import { watchOtherTabs } from "./state/runs/elsewhere";
import { watchNextRun } from "./state/runs/next";
import { watchScores } from "./state/scoring";
import { watchSettings } from "./state/settings";
import { startUp } from "./state/startup";
import { watchSuspects } from "./state/suspects";
import { watchLessons } from "./state/teaching";
import { PAD_ALONE, watchView } from "./state/view";
import "./styles/index.css";
import { App } from "./views/App";
import { PadAlone } from "./views/PadAlone";

// From file:// the message in index.html stays, even in a browser that runs this script there.
if (location.protocol !== "file:") {
  startUp();
  document.body.replaceChildren();
  render(PAD_ALONE ? <PadAlone /> : <App />, document.body);
  watchView();
  watchDrawing();
  if (!PAD_ALONE) watchTheRest();
}

function watchTheRest(): void {
  watchData();
  watchExamples();
  watchSuspects();
  watchModels();
  watchLessons();
  watchRun();
  watchOtherTabs();
  watchSettings();
  watchNextRun();
  watchScores();
  watchInside();
  watchExperiments();
  watchOffline();
}
