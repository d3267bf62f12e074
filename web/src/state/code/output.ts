// What a script has printed, as a terminal would keep it: in blocks, of which old ones never change.

export const MOST_LINES = 100_000;
const MOST_CHARACTERS = 10_000_000;
const BLOCK = { lines: 500, characters: 50_000 };

export interface Block {
  key: number;
  text: string;
  lines: number;
}

export interface Output {
  blocks: Block[];
  /** Whether the beginning has had to go. */
  cut: boolean;
}

export const NO_OUTPUT: Output = { blocks: [], cut: false };

export function printed(before: Output, more: string): Output {
  const blocks = [...before.blocks];
  const open = blocks.pop() ?? { key: 0, text: "" };
  const overlong = more.length > MOST_CHARACTERS;
  const lines = ((overlong ? "" : open.text) + more.slice(-MOST_CHARACTERS)).split("\n");
  let block: Block = { key: open.key, text: "", lines: 0 };
  const close = () => {
    blocks.push(block);
    block = { key: block.key + 1, text: "", lines: 0 };
  };
  for (const [index, whole] of lines.entries()) {
    const ended = index < lines.length - 1;
    // A carriage return starts its line again, once something follows it.
    let line = whole.slice(whole.lastIndexOf("\r", whole.length - 2) + 1) || whole;
    if (ended && line.endsWith("\r")) line = line.slice(0, -1);
    for (; line.length > BLOCK.characters; line = line.slice(BLOCK.characters)) {
      block.text += line.slice(0, BLOCK.characters);
      close();
    }
    block.text += ended ? line + "\n" : line;
    if (ended && (++block.lines >= BLOCK.lines || block.text.length >= BLOCK.characters)) close();
  }
  close();

  let [first, keptLines, characters] = [blocks.length, 0, 0];
  while (first > 0 && keptLines < MOST_LINES && characters < MOST_CHARACTERS) {
    keptLines += blocks[--first].lines;
    characters += blocks[first].text.length;
  }
  return { blocks: blocks.slice(first), cut: before.cut || overlong || first > 0 };
}
