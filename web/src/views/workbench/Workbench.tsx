import { InsideCard } from "./InsideCard";
import { LayersCard } from "./LayersCard";
import { ModelsCard } from "./ModelsCard";
import { ReviewCard } from "./ReviewCard";
import { RunsCard } from "./RunsCard";
import { StoredCard } from "./StoredCard";

export function Workbench() {
  return (
    <div class="workbench">
      <div class="workbench-head">
        <h2>Workbench</h2>
        <p class="muted">See how the network learns, try other designs, and keep what works.</p>
      </div>
      <InsideCard />
      <ReviewCard />
      <LayersCard />
      <RunsCard />
      <ModelsCard />
      <StoredCard />
    </div>
  );
}
