import { useEffect, useRef } from "preact/hooks";
import type { Inside, Tiles } from "../../bridge/protocol";
import { reading } from "../../state/drawing";
import { chosenGlyph, chosenNetwork, inside, insideInView } from "../../state/inside";
import { Segments } from "../parts/buttons";
import { Card, Empty } from "../parts/Card";
import { plural } from "../parts/format";
import { palette } from "../parts/palette";
import { Mosaic, Tile } from "../parts/tiles";

export function InsideCard() {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => (insideInView.value = entries[entries.length - 1].isIntersecting),
      { rootMargin: "150px" },
    );
    if (frame.current) observer.observe(frame.current);
  }, []);

  return (
    <Card title="Inside the network" name="inside" aside={<GlyphChoice />}>
      <NetworkChoice />
      <div ref={frame} class="inside">
        {inside.value && <Pictures {...inside.value} />}
      </div>
    </Card>
  );
}

function NetworkChoice() {
  const { networks = 1, network } = inside.value ?? {};
  if (networks < 2) return null;
  return (
    <div class="row">
      <span class="muted">This model's {networks} networks vote. Look into</span>
      <Segments
        label="Network to look into"
        options={Array.from({ length: networks }, (_, index) => [index, String(index + 1)])}
        value={chosenNetwork.value < networks ? chosenNetwork.value : network}
        onChange={(index) => (chosenNetwork.value = index)}
      />
    </div>
  );
}

function GlyphChoice() {
  const glyphs = reading.value?.glyphs ?? [];
  if (glyphs.length < 2) return null;
  return (
    <Segments
      label="Digit to look into"
      options={glyphs.map((glyph, index) => [index, glyph.label])}
      value={chosenGlyph.value < glyphs.length ? chosenGlyph.value : 0}
      onChange={(index) => (chosenGlyph.value = index)}
    />
  );
}

function Pictures({ filters, layers, evidence }: Inside) {
  return (
    <>
      <div class="stack">
        <h4>The first layer</h4>
        <figure>
          <Mosaic tiles={filters} label="The first layer's weights" />
          <figcaption>
            <b>Weights</b> light ones look for ink
          </figcaption>
        </figure>
      </div>
      <div class="stack activations">
        <h4>What each layer makes of the drawing</h4>
        {layers.length === 0 && <Empty>Draw something to watch it pass through the layers.</Empty>}
        <div class="flow">
          {layers.map(({ name, tiles }, index) => (
            <figure key={index}>
              <Mosaic tiles={tiles} label={`Activations of ${name}`} />
              <figcaption>
                <b>{name}</b>{" "}
                {tiles.count > 1 ? plural(tiles.count, "channel") : "a cell per neuron"}
              </figcaption>
            </figure>
          ))}
        </div>
      </div>
      {evidence && (
        <div class="stack">
          <h4>Which ink counted</h4>
          <div class="flow">
            <Evidence ink={evidence.ink} weight={evidence.supporting} side="For" />
            <Evidence ink={evidence.ink} weight={evidence.opposing} side="Against" />
          </div>
        </div>
      )}
    </>
  );
}

function Evidence({ ink, weight, side }: { ink: Tiles; weight: Tiles; side: "For" | "Against" }) {
  const { muted, accent, warm } = palette.value;
  return (
    <figure>
      <div class="evidence">
        <Tile tiles={ink} ink={muted} />
        <Tile tiles={weight} ink={side === "For" ? accent : warm} label={`${side} the answer`} />
      </div>
      <figcaption>
        <b>{side}</b> the answer
      </figcaption>
    </figure>
  );
}
