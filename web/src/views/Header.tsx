import { BookOpen, CircleAlert, CircleCheck, Moon, Sun, Wrench } from "lucide-preact";
import { cached } from "../state/offline";
import { runtime } from "../state/runtime";
import { retry } from "../state/startup";
import { switchTheme, theme } from "../state/theme";
import { IconButton } from "./parts/buttons";
import { ProgressBar } from "./parts/ProgressBar";
import { goToWorkbench } from "./workbench/Workbench";

export function Header() {
  const dark = theme.value === "dark";
  return (
    <header class="masthead">
      <img src="icon.svg" alt="" />
      <h1>Inkling</h1>
      <p class="tagline">Train a neural network in your browser, then draw for it.</p>
      <div class="status" role="status">
        <Status />
      </div>
      <button class="link" onClick={() => goToWorkbench()}>
        <Wrench /> <span>Workbench</span>
      </button>
      <a class="link" href="manual/index.html" target="_blank">
        <BookOpen /> <span>Manual</span>
      </a>
      <IconButton
        icon={dark ? Sun : Moon}
        label={`Switch to the ${dark ? "light" : "dark"} theme`}
        onClick={switchTheme}
      />
    </header>
  );
}

export function Status() {
  const now = runtime.value;
  if (now.state === "starting") {
    return (
      <>
        <span class="wordy">Starting Python</span>
        <ProgressBar label="Starting Python" share={now.share} />
      </>
    );
  }
  if (now.state === "failed") {
    return (
      <>
        <CircleAlert class="bad" /> Not started
        <button class="button small" onClick={retry}>
          Try again
        </button>
      </>
    );
  }
  return (
    <>
      <CircleCheck class="good" />{" "}
      <span>Ready{cached.value && <span class="wordy">, and works offline</span>}</span>
    </>
  );
}
