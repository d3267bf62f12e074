import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { OWN_STARTER } from "../state/bundled";
import { cached } from "../state/offline";
import { ready } from "../state/runtime";
import { DataCard } from "./data/DataCard";
import { catchStrayFiles } from "./data/strays";
import { DrawCard } from "./draw/DrawCard";
import { keepFocus } from "./focus";
import { Header } from "./Header";
import { ModelCard } from "./ModelCard";
import { Banners, ErrorToast, UndoToast } from "./Notices";
import { PredictCard } from "./predict/PredictCard";
import { SettingsCard } from "./train/SettingsCard";
import { TrainCard } from "./train/TrainCard";
import { Workbench } from "./workbench/Workbench";

/** As in steps.css. */
const oneColumn = matchMedia("(width < 44rem)");
const padFirst = signal(oneColumn.matches);
oneColumn.addEventListener("change", ({ matches }) => (padFirst.value = matches));

export function App() {
  useEffect(catchStrayFiles, []);
  useEffect(keepFocus, []);
  return (
    <div
      class="app"
      data-testid="app"
      data-ready={String(ready.value)}
      data-offline={String(cached.value)}
    >
      <Header />
      <main>
        <ErrorToast />
        <Banners />
        <Cards />
        <UndoToast />
      </main>
      <footer>
        <p>
          Everything runs in this tab, in Python and NumPy. Your files and drawings never leave this
          device.
        </p>
        <p>
          The sample digits {!OWN_STARTER && "and the starter model"} come from MNIST, by LeCun,
          Cortes and Burges, from NIST's data (CC BY-SA 3.0).{" "}
          <a href="licenses.txt">Licences and credits</a>
        </p>
      </footer>
    </div>
  );
}

/** The pad stays beside everything else. With no room for that, it comes first. */
function Cards() {
  const training = [<DataCard key="data" />, <TrainCard key="train" />, <SettingsCard key="set" />];
  const rail = (
    <div key="rail" class="rail">
      <DrawCard />
      <ModelCard />
    </div>
  );
  return (
    <div class="steps">
      {padFirst.value ? [rail, ...training] : [...training, rail]}
      <PredictCard />
      <Workbench />
    </div>
  );
}
