// The reader's words for each of its corrections, and the controls that make it here.
const REMEDIES: [words: RegExp, controls: string][] = [
  [/correct the label column and the image size/g, "set “Labels from” and “Image side”"],
  [/correct the label column/g, "set “Labels from”"],
  [/Correct the label column/g, "Set “Labels from”"],
  [/correct the value range/g, "set “Lowest value” and “Highest value”"],
  [/correct the polarity/g, "press Invert"],
  [/correct the orientation/g, "press Transpose"],
];

export function withControls(message: string): string {
  return REMEDIES.reduce((text, [words, controls]) => text.replace(words, controls), message);
}
