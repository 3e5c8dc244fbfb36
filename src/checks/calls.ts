import { basename } from 'node:path';
import { parse, type SyntaxNode } from 'unbash';

/** One program that a command line starts, seen through launchers: `npx -y c8 mocha a.js` calls `mocha` with `a.js`. */
export interface Call {
  program: string;
  args: string[];
  /** Every word as written, launchers included. */
  words: string[];
  /** Its output goes to a pipe or a file. */
  diverted: boolean;
}

export function callsIn(command: string): Call[] {
  return callsBelow(parse(command), false);
}

function callsBelow(node: SyntaxNode, diverted: boolean): Call[] {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
    case 'AndOr':
      return node.commands.flatMap((child) => callsBelow(child, diverted));
    case 'Pipeline':
      return node.commands.flatMap((child, index) => callsBelow(child, diverted || index < node.commands.length - 1));
    case 'Statement':
      return callsBelow(node.command, diverted);
    case 'Redirected':
      return callsBelow(node.command, true);
    case 'Subshell':
    case 'BraceGroup':
    case 'For':
      return callsBelow(node.body, diverted);
    case 'Command': {
      if (!node.name) return [];
      const words = [node.name, ...node.args].map((word) => (word.type === 'Word' ? word.value : word.text));
      const toFile = node.redirects.some(({ operator }) => operator !== '>&' && operator.includes('>'));
      const [first = '', ...args] = withoutLaunchers(words);
      return [{ program: programName(first), args, words, diverted: diverted || toFile }];
    }
    default:
      return [];
  }
}

const LAUNCHER = /^(npx|pnpx|bunx|uvx|corepack|env|cross-env|dotenv|time|timeout|exec|nyc|c8|xvfb-run)$/;
const TWO_WORD_LAUNCHER = /^((npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pdm|pipenv|hatch|coverage) run|python -m)$/;
const OPTION_WITH_VALUE = /^(-p|-r|-e|-u|--(package|reporter|with|extra|group|python|project|directory|source))$/;

function withoutLaunchers(words: string[]): string[] {
  const [first = '', second = ''] = words;
  const program = programName(first);
  const isTwoWords = TWO_WORD_LAUNCHER.test(`${program} ${second}`);
  if (!isTwoWords && !LAUNCHER.test(program)) return words;
  const rest = words.slice(isTwoWords ? 2 : 1);
  const start = rest.findIndex(
    (word, index) => !/^(-|\w+=|\d+[smh]?$)/.test(word) && !OPTION_WITH_VALUE.test(rest[index - 1] ?? ''),
  );
  return start < 0 ? words : withoutLaunchers(rest.slice(start));
}

function programName(word: string): string {
  return basename(word.replace(/^@yarnpkg\/cli-dist/, 'yarn'))
    .replace(/\.(exe|cmd|bat)$|(?<=.)@.*$/, '')
    .replace(/^(python[\d.]*|py)$/, 'python');
}
