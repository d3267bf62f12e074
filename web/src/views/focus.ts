// A control that is removed, hidden or switched off would drop the keyboard's place, and the next
// Tab would start from the top of the page. Its nearest neighbour takes the focus instead.

/** No text fields: on a touch screen they would bring up the keyboard. */
const CONTROLS =
  "button, a[href], summary, [tabindex='0'], [type=checkbox], [type=radio]:checked, [type=file]";

interface Place {
  element: HTMLElement;
  ancestors: Element[];
  earlier: Set<Element>;
}

export function keepFocus(): void {
  let place: Place | undefined;
  addEventListener("focusin", ({ target }) => {
    place = target instanceof HTMLElement ? placeOf(target) : undefined;
  });
  addEventListener("focusout", () => {
    queueMicrotask(() => {
      const left = place && place.element !== document.activeElement && isUsable(place.element);
      if (left) place = undefined;
    });
  });
  new MutationObserver(() => {
    if (!place || isUsable(place.element)) return;
    const lost = place;
    place = undefined;
    if (document.activeElement === document.body || document.activeElement === lost.element) {
      successor(lost)?.focus({ preventScroll: true });
    }
  }).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled", "hidden"],
  });
}

function placeOf(element: HTMLElement): Place {
  const ancestors = [];
  for (let up = element.parentElement; up; up = up.parentElement) ancestors.push(up);
  const earlier = [...document.querySelectorAll(CONTROLS)].filter(
    (other) => other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return { element, ancestors, earlier: new Set(earlier) };
}

function isUsable(element: Element): boolean {
  const away = ":disabled, [hidden], dialog:not([open]), details:not([open]) > :not(summary)";
  return element.isConnected && !element.closest(away);
}

function successor({ ancestors, earlier }: Place): HTMLElement | undefined {
  for (const ancestor of ancestors) {
    const controls = [...ancestor.querySelectorAll<HTMLElement>(CONTROLS)].filter(isUsable);
    if (controls.length > 0) return controls.find((one) => !earlier.has(one)) ?? controls.at(-1);
  }
  return undefined;
}
