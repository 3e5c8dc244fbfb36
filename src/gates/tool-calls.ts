import type { Action } from '../core/action.ts';
import { quote } from '../system/shell.ts';
import { attempt } from './attempt.ts';

type KnownAction = Exclude<Action, { kind: 'tool' }>;

const COMMAND_KEY = /^(command|cmd|command_?line|shell_?command)s?$/i;
const PATH_KEY = /(path|file|file_?name|dir|directory|folder)s?$|^(source|src|destination|dest|target|ur[il])$/i;
const SOURCE_KEY = /^(source|src|from|old|input)/i;
const FOLDER_KEY = /^(cwd|work(ing)?_?dir(ectory)?)$/i;
const TEXT_KEY = /^(contents?|text|data|body|new_?(string|text|str))$/i;
const DELETES = /\b(delete|remove|rm|rmdir|unlink|trash)\b/;
const MOVES = /\b(move|rename|mv)\b/;
const WRITES = /\b(write|edit|create|update|append|save|put|patch|replace|insert|copy|mkdir|download)\b/;
const MAX_DEPTH = 6;

/** What a tool that Loop does not know would do, going by its name and the commands and paths in its input. */
export function actionsOfTool(name: string, input: unknown): KnownAction[] {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();
  const fields = textFields(typeof input === 'string' ? attempt((): unknown => JSON.parse(input)) : input, '', 0);
  const valuesOf = (key: RegExp): string[] => fields.filter(([each]) => key.test(each)).map(([, value]) => value);
  const [cwd] = valuesOf(FOLDER_KEY);

  return fields.flatMap(([key, value]): KnownAction[] => {
    const typedIntoShell = words.includes('stdin') && /^(chars|input|text)$/.test(key);
    if (COMMAND_KEY.test(key) || typedIntoShell) return [{ kind: 'shell', command: value, cwd }];
    const path = value.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '');
    if (!PATH_KEY.test(key) || FOLDER_KEY.test(key) || path === '' || path.includes('://')) return [];
    const isSource = SOURCE_KEY.test(key);
    if (DELETES.test(words) || (MOVES.test(words) && isSource)) return [{ kind: 'delete', path }];
    if (isSource || !(MOVES.test(words) || WRITES.test(words))) return [{ kind: 'read', path }];
    return [{ kind: 'write', path, content: valuesOf(TEXT_KEY).join('\n') }];
  });
}

/** Every string in `value`, with the key that it is under. */
function textFields(value: unknown, key: string, depth: number): [key: string, value: string][] {
  if (typeof value === 'string') return [[key, value]];
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) {
    if (/^(command|cmd)$/i.test(key)) return [[key, value.map((word) => quote(String(word))).join(' ')]];
    return value.flatMap((item) => textFields(item, key, depth + 1));
  }
  // A program and its arguments may come apart.
  const whole =
    'command' in value && 'args' in value && Array.isArray(value.args)
      ? { ...value, command: [value.command, value.args].flat() }
      : value;
  return Object.entries(whole).flatMap(([name, item]) => textFields(item, name, depth + 1));
}
