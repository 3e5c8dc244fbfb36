import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { oneLine } from '../core/text.ts';

export interface Jsonc {
  /** Both are undefined for a text with nothing but comments. */
  value: unknown;
  root: Node | undefined;
  /** The first fault, such as "comma expected at x". */
  fault: { line: number; what: string } | undefined;
  lineAt(offset: number): number;
}

/** JSON as people save it: with comments, trailing commas, and the no-break spaces of text pasted from a web page. */
export function parseJsonc(saved: string): Jsonc {
  const text = saved.replaceAll('\u00a0', ' ');
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors.slice(0, 1).map(({ error, offset, length }) => {
    const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&');
    const near = oneLine(text.slice(offset, offset + length), 30);
    return { line: lineAt(offset), what: `${cause.toLowerCase()}${near && ` at ${near}`}` };
  });
  return { value: root && getNodeValue(root), root, fault, lineAt };
}
