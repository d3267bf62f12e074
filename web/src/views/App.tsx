import { useEffect } from "preact/hooks";
import { cached } from "../state/offline";
import { ready } from "../state/runtime";
import { DataCard } from "./data/DataCard";
import { catchStrayFiles } from "./data/strays";
import { DrawCard } from "./draw/DrawCard";
import { Header } from "./Header";
import { Banners, ErrorToast, UndoToast } from "./Notices";
import { PredictCard } from "./predict/PredictCard";
import { TrainCard } from "./train/TrainCard";
import { Workbench } from "./workbench/Workbench";

export function App() {
  useEffect(catchStrayFiles, []);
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
        <div class="steps">
          <DataCard />
          <TrainCard />
          <DrawCard />
          <PredictCard />
        </div>
        <Workbench />
        <UndoToast />
      </main>
      <footer>
        <p>
          Everything runs in this tab, in Python and NumPy. Your files and drawings never leave this
          device.
        </p>
        <p>
          The sample digits and the starter model come from MNIST, by LeCun, Cortes and Burges, from
          NIST's data (CC BY-SA 3.0). <a href="licenses.txt">Licences and credits</a>
        </p>
      </footer>
    </div>
  );
}
