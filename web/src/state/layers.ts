// Editing the `layers` setting, word by word. The kinds of layer come from Python's classes.
import type { LayerKind } from "../bridge/protocol";

const OPTION = /\{\w+\}/g;

export function wordsOf(layers: string): string[] {
  const words = layers.split("-").map((word) => word.trim().toLowerCase());
  return words.filter((word) => word !== "" && word !== "none");
}

export function parse(word: string, kinds: LayerKind[]) {
  for (const kind of kinds) {
    const match = new RegExp(`^${kind.token.replace(OPTION, "(\\d+)")}$`).exec(word);
    if (match) return { kind, numbers: match.slice(1).map(Number) };
  }
  return undefined;
}

export function spell(kind: LayerKind, numbers: number[]): string {
  let next = 0;
  return kind.token.replace(OPTION, () => String(numbers[next++]));
}

/** A layer that needs an image goes in before the first one that makes none. */
export function withNew(words: string[], kind: LayerKind, kinds: LayerKind[]): string[] {
  const flat = words.findIndex((word) => parse(word, kinds)?.kind.makes_image === false);
  const fresh = kind.options.map((option) => option.fresh);
  const place = kind.needs_image && flat >= 0 ? flat : words.length;
  return words.toSpliced(place, 0, spell(kind, fresh));
}
