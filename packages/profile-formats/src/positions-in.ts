import { LineCounter } from "yaml";
import type { Place } from "@po-profiles/profile-diagnostics";

/** Maps offsets to lines and columns. The text is scanned at the first question, as most parses have none. */
export function positionsIn(text: string, file: string, firstLine: number): (offset: number) => Place {
  let counter: LineCounter | undefined;
  return (offset) => {
    if (!counter) {
      counter = new LineCounter();
      counter.addNewLine(0);
      for (const { index } of text.matchAll(/\n/g)) counter.addNewLine(index + 1);
    }
    const { line, col } = counter.linePos(offset);
    return { file, line: line + firstLine - 1, column: col };
  };
}
