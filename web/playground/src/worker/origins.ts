import type { SourceMark } from "#bytewright";

/** The source line of each of `count` instructions, or 0 for one before the first mark. */
export function originLines(sourceMap: SourceMark[], count: number): Uint32Array {
  const lines = new Uint32Array(count);
  sourceMap.forEach(({ instruction, line }, index) => {
    lines.fill(line, instruction, sourceMap[index + 1]?.instruction);
  });
  return lines;
}
