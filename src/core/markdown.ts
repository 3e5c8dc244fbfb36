import { oneLine, printable } from './text.ts';

/** A block that nothing in `text` can close. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}${language}\n${printable(text).trimEnd()}\n${fence}`;
}

/** A span that nothing in `text` can close. */
export function code(text: string): string {
  const line = oneLine(text, 1000);
  const ticks = '`'.repeat(longestRun(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

/** One line that shows `text` as it is: no HTML, link, image or mention. Plain code spans stay code. */
export function literal(text: string): string {
  return oneLine(text, 2000)
    .replace(/(?<!`)`[^`]+`(?!`)|[\\`*_[\]<>|&~]|@(?=\w)/g, (found) => {
      if (found === '@') return '@\u200b';
      return found.length > 1 ? found : `\\${found}`;
    })
    .replace(/^[#+-]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** Joins what is there with blank lines. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A heading with its body, or nothing when there is no body. */
export function section(title: string, ...parts: (string | false | null | undefined)[]): string {
  const body = paragraphs(...parts);
  return body && `## ${title}\n\n${body}`;
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
