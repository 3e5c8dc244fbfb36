import { styleText } from 'node:util';
import { printable } from '../core/text.ts';

export type Color = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Whatever `text` holds, it cannot move the cursor or set the terminal's title. */
export function print(text: string, color?: Color): void {
  process.stdout.write(`${painted(text, color, process.stdout)}\n`);
}

/** For progress and questions, which leave standard output to the result. */
export function remark(text: string, color?: Color): void {
  process.stderr.write(`${painted(text, color, process.stderr)}\n`);
}

export function complain(message: string): void {
  remark(`loop-cursor: ${message}`, 'red');
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

function hasColors(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && stream.hasColors();
}

function painted(text: string, color: Color | undefined, stream: NodeJS.WriteStream): string {
  return color && hasColors(stream) ? styleText(color, printable(text), { stream }) : printable(text);
}
