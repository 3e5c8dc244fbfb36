import { stripVTControlCharacters } from 'node:util';
import { printable } from '../core/text.ts';

const MAX_LINE_LENGTH = 4000;

/** Cuts a stream of text into lines of plain text. However long a line is, only its start is ever held. */
export class LineSplitter {
  #partial = '';

  /** The lines that this chunk completes. */
  push(chunk: string): string[] {
    const lines = chunk.split('\n');
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop()?.slice(0, MAX_LINE_LENGTH + 1) ?? '';
    return lines.map(plain);
  }

  end(): string[] {
    return this.#partial === '' ? [] : this.push('\n');
  }
}

function plain(line: string): string {
  const kept = line.length > MAX_LINE_LENGTH ? cut(line) : line;
  if (!/[^\t -~]/.test(kept)) return kept;
  // As in a terminal, what follows a carriage return replaces what came before it.
  return printable(stripVTControlCharacters(kept).split('\r').findLast(Boolean) ?? '');
}

/** Cuts between words, since half of a secret would no longer be recognised as one. */
function cut(line: string): string {
  const start = line.slice(0, MAX_LINE_LENGTH);
  return `${start.slice(0, start.search(/(?<![\w+/=.-])[\w+/=.-]*$/))}…`;
}
