import { render } from "preact";
import { watchDrawing } from "./state/drawing";
import { watchInside } from "./state/inside";
import { watchOffline } from "./state/offline";
import { watchScores } from "./state/scoring";
import { watchSettings } from "./state/settings";
import { startUp } from "./state/startup";
import "./styles/index.css";
import { App } from "./views/App";

// From file:// the message in index.html stays, even in a browser that runs this script there.
if (location.protocol !== "file:") {
  startUp();
  document.body.replaceChildren();
  render(<App />, document.body);
  watchSettings();
  watchDrawing();
  watchScores();
  watchInside();
  watchOffline();
}
