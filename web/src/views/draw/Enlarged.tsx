import { useLayoutEffect, useRef } from "preact/hooks";
import type { Reading } from "../../bridge/protocol";
import { choose, chosenIn, nearestGlyph } from "../../state/corrections";
import type { Picture } from "../../state/picture";
import { paintBoxes, usualHeight } from "./boxes";
import { bringIntoView } from "./Corrector";
import { paintPicture } from "./paint";

/** In CSS pixels: the picture scrolls if its glyphs would be smaller. */
const LEGIBLE = 24;
const LONGEST_CANVAS = 4096;

/** The picture at a size at which each answer can be checked. */
export function Enlarged({ picture, reading }: { picture: Picture; reading: Reading }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { glyphs } = reading;
  const chosen = chosenIn(glyphs);

  useLayoutEffect(() => {
    const [element, frame] = [canvas.current, canvas.current?.parentElement];
    if (!element || !frame) return;
    const observer = new ResizeObserver(() => {
      const fit = Math.min(frame.clientWidth / picture.width, frame.clientHeight / picture.height);
      const most = LONGEST_CANVAS / Math.max(picture.width, picture.height);
      const scale = Math.min(Math.max(fit, LEGIBLE / usualHeight(glyphs)), most);
      const sharpness = Math.min(devicePixelRatio, most / scale);
      element.style.width = `${Math.floor(scale * picture.width)}px`;
      element.width = sharpness * scale * picture.width;
      element.height = sharpness * scale * picture.height;
      const context = element.getContext("2d");
      if (!context) return;
      context.scale(sharpness, sharpness);
      paintPicture(context, picture, scale);
      paintBoxes(context, reading, scale, 0);
      if (chosen === undefined) return;
      const [left, top, right, bottom] = glyphs[chosen].box.map((edge) => edge * scale);
      const { x, y } = element.getBoundingClientRect();
      bringIntoView(frame, new DOMRect(x + left, y + top, right - left, bottom - top));
    });
    observer.observe(frame, { box: "border-box" });
    return () => observer.disconnect();
  }, [picture, reading, glyphs, chosen]);

  const onClick = ({ offsetX, offsetY }: MouseEvent) => {
    const scale = picture.width / (canvas.current?.clientWidth ?? 1);
    choose(nearestGlyph(glyphs, [offsetX * scale, offsetY * scale]));
    canvas.current?.closest(".proofread")?.querySelector<HTMLElement>(".read-text")?.focus();
  };
  return (
    <div class="enlarged">
      <canvas ref={canvas} role="img" aria-label="The picture, with answers" onClick={onClick} />
    </div>
  );
}
