import { render } from "preact";
import { watchData } from "./state/data";
import { watchDrawing } from "./state/drawing";
import { watchExperiments } from "./state/experiments";
import { watchInside } from "./state/inside";
import { watchModels } from "./state/models";
import { watchOffline } from "./state/offline";
import { watchRun } from "./state/runs/current";
import { watchOtherTabs } from "./state/runs/elsewhere";
import { watchScores } from "./state/scoring";
import { watchSettings } from "./state/settings";
import { startUp } from "./state/startup";
import { watchLessons } from "./state/teaching";
import "./styles/index.css";
import { App } from "./views/App";

// From file:// the message in index.html stays, even in a browser that runs this script there.
if (location.protocol !== "file:") {
  startUp();
  document.body.replaceChildren();
  render(<App />, document.body);
  watchData();
  watchModels();
  watchLessons();
  watchRun();
  watchOtherTabs();
  watchSettings();
  watchDrawing();
  watchScores();
  watchInside();
  watchExperiments();
  watchOffline();
}
