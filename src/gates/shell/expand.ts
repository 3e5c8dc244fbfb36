import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { forEachChild, type ParameterExpansionPart, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { matchesWildcards } from '../wildcards.ts';
import type { Shell } from './shell.ts';
import { MAX_VALUES } from './state.ts';
import { hasSecret, hasUnknown, startsUnknown, unknown } from './unknown.ts';

type Text = Pick<Word, 'text' | 'value' | 'parts'>;
/** Follows a substitution, and returns what it prints. */
type Run = (node: SyntaxNode) => string[];

/** Stands between the words that one unquoted value splits into. */
const BREAK = '\uE002';
const MAX_WORDS = 4 * MAX_VALUES;

/** The arguments that a word becomes. Wildcards stay as they are. */
export function expandWord(shell: Shell, word: Text, run: Run): string[] {
  const words = expand(shell, word, run, true).flatMap((text) =>
    text.includes(BREAK) ? text.split(BREAK).filter(Boolean) : [text],
  );
  return /["']/.test(word.text) ? words : words.filter(Boolean);
}

/** The values that a word may have where bash does not split it, as in an assignment. */
export function expandText(shell: Shell, word: Text, run: Run): string[] {
  return expand(shell, word, run, false);
}

function expand(shell: Shell, word: Text, run: Run, splits: boolean): string[] {
  const texts = word.parts ? expandParts(shell, word.parts, run, splits) : [word.value];
  if (!/^(\w+=)?~/.test(word.text)) return texts;
  const folderOf = (user: string): string => {
    if (user === '+' || user === '-') return shell.variable(user === '+' ? 'PWD' : 'OLDPWD').join('');
    return user ? join(dirname(homedir()), user) : (shell.variable('HOME')[0] ?? '');
  };
  return texts.map((text) =>
    text.replace(/^(\w+=)?~([\w.+-]*)(?=\/|$)/, (_, name = '', user: string) => name + folderOf(user)),
  );
}

function expandParts(shell: Shell, parts: readonly WordPart[], run: Run, splits: boolean): string[] {
  let texts = [''];
  for (const part of parts) {
    const values = expandPart(shell, part, run, splits);
    if (values.length === 0 && parts.length === 1) return [];
    if (texts.length * values.length > MAX_WORDS) throw new RangeError('The word has too many values.');
    if (values.length > 0) texts = texts.flatMap((text) => values.map((value) => text + value));
    shell.spend(values.reduce((sum, { length }) => sum + 0.02 + (length * texts.length) / 500, 0));
  }
  return texts;
}

function expandPart(shell: Shell, part: WordPart, run: Run, splits: boolean): string[] {
  // The spaces in unknown text are only those of its label.
  const split = (values: string[]): string[] =>
    values.map((value) => (splits && !startsUnknown(value) ? value.replace(/\s+/g, BREAK) : value));
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(shell, part.parts, run, false);
    case 'SimpleExpansion':
      return split(shell.variable(part.text.slice(1)));
    case 'ParameterExpansion':
      return split(expandParameter(shell, part, run));
    case 'CommandExpansion':
      return split(run(part).map((line) => line.trimEnd()));
    case 'ProcessSubstitution': {
      const path = shell.resolve(join(tmpdir(), `substitution-${part.pos}`), shell.cwd);
      shell.made.set(path, run(part).join('\n'));
      return [path];
    }
    case 'BraceExpansion':
      return expandBraces(shell, part.text, run);
    case 'ArithmeticExpansion':
    case 'ExtendedGlob':
      forEachChild(part, run);
      return [part.type === 'ExtendedGlob' ? '*' : unknown()];
  }
}

function expandParameter(shell: Shell, { parameter, prefix, operation }: ParameterExpansionPart, run: Run): string[] {
  const values = shell.variable(parameter);
  const text = (word: Word): string[] => expandText(shell, word, run);
  if (prefix) return [unknown()];
  if (!operation) return values;
  switch (operation.type) {
    case 'Default': {
      const fallback = text(operation.operand);
      if (operation.operator.endsWith('?')) return values;
      if (operation.operator.endsWith('+')) return fallback;
      const isUnset = (value: string): boolean =>
        value === '' || (startsUnknown(value) && !hasSecret(value) && !shell.state.variables.has(parameter));
      const result = values.flatMap((value) => (isUnset(value) ? fallback : [value]));
      if (operation.operator.endsWith('=')) shell.state.variables.set(parameter, result);
      return result;
    }
    case 'Remove': {
      const pattern = text(operation.operand).join('');
      return values.map((value) => withoutEnd(value, pattern, operation.operator));
    }
    case 'Replace': {
      const [from, to] = [text(operation.pattern).join(''), text(operation.replacement).join('')];
      return values.map((value) => value.replace(from, () => to));
    }
    default:
      forEachChild(operation, run);
      return [unknown()];
  }
}

/** `${name#pattern}` and its kin. */
function withoutEnd(value: string, pattern: string, operator: '#' | '##' | '%' | '%%'): string {
  if (hasUnknown(pattern) || value.length > 1000) return unknown();
  const fromStart = operator.startsWith('#');
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  const matches = (length: number): boolean =>
    matchesWildcards(pattern, fromStart ? value.slice(0, length) : value.slice(value.length - length));
  const length = (operator.length === 1 ? lengths.find(matches) : lengths.findLast(matches)) ?? 0;
  return fromStart ? value.slice(length) : value.slice(0, value.length - length);
}

function expandBraces(shell: Shell, text: string, run: Run): string[] {
  // The ends of a range stand for all of it.
  const range = /^\{(-?\w+)\.\.(-?\w+)(\.\.-?\d+)?\}$/.exec(text);
  if (range) return range.slice(1, 3);
  const choices = [''];
  let depth = 0;
  for (const [token] of text.slice(1, -1).matchAll(/\\.|'[^']*'|"[^"]*"|[^]/g)) {
    depth += Number(token === '{') - Number(token === '}');
    choices.push(token === ',' && depth === 0 ? '' : (choices.pop() ?? '') + token);
  }
  return choices.flatMap((choice) => {
    const command = parse(`: ${choice}`).commands[0]?.command;
    const word = command?.type === 'Command' ? command.args[0] : undefined;
    return word?.type === 'Word' ? shell.nested(() => expandText(shell, word, run)) : [''];
  });
}
