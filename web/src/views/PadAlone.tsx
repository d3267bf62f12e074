import { OWN_STARTER } from "../state/bundled";
import { ready } from "../state/runtime";
import { DrawCard } from "./draw/DrawCard";
import { Status } from "./Header";
import { ErrorToast } from "./Notices";

export function PadAlone() {
  return (
    <div class="pad-alone" data-testid="app" data-ready={String(ready.value)}>
      <main>
        <ErrorToast />
        <DrawCard />
      </main>
      <footer>
        <span>
          <a href="./" target="_blank">
            Inkling
          </a>
          {" · "}
          <a href="licenses.txt" target="_blank">
            {OWN_STARTER ? "Licences" : "MNIST and licences"}
          </a>
        </span>
        <div class="status" role="status">
          {!ready.value && <Status />}
        </div>
      </footer>
    </div>
  );
}
