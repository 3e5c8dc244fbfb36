import type { Shell } from './shell.ts';
import { DOWNLOADED, unknown } from './unknown.ts';

const POWERSHELL_TOKEN =
  /<#[^]*?(?:#>|$)|#.*|`\r?\n|[^\S\n]+|&&|\|\||[\d*]?>>?(?:&\d)?|[$@]?\(|@?\{|[;\n|&,)}]|@'\r?\n[^]*?(?:\n'@|$)|@"\r?\n[^]*?(?:\n"@|$)|(?:'[^']*'|"(?:`[^]|[^"`])*"|\$\{[^}]*\}|`.|[^\s;|&,(){}>'"`])+|[^]/gy;
const CMD_TOKEN = /\^\r?\n|[^\S\n]+|&&|\|\||\d?>>?(?:&\d)?|[\n|&()<]|(?:"[^"\n]*"?|\^.|[^\s|&()<>"^])+|[^]/gy;
const POWERSHELL_VARIABLE =
  /`([^])|\$\{(?:env:)?([^}]*)\}|\$\(\$(?:env:)?(\w+)(?:\.\w+)?\)|\$(?:env:)?(\w+)(?:\.(?:FullName|Path|Id)\b)?/gi;
const CLOSERS: Record<string, string> = { '(': ')', '{': '}' };

/** Follows the everyday forms of PowerShell and cmd: lists, pipes, blocks, variables and redirections. */
export function runWindows(shell: Shell, source: string, input: string[]): string[] {
  const pattern = shell.dialect === 'cmd' ? CMD_TOKEN : POWERSHELL_TOKEN;
  const isBlank = (token: string): boolean =>
    /^([^\S\n]+|[`^]\r?\n|,)$/.test(token) || (shell.dialect !== 'cmd' && /^<?#/.test(token));
  const tokens = (source.match(pattern) ?? []).filter((token) => !isBlank(token));
  if (tokens.some((token) => token === '"' || (token === "'" && shell.dialect !== 'cmd'))) shell.unreadable(source);
  return runBlock(shell, tokens.reverse(), undefined, input);
}

/** Takes tokens from the end of `tokens`, up to `closer`. */
function runBlock(shell: Shell, tokens: string[], closer: string | undefined, given: string[]): string[] {
  const printed: string[][] = [];
  let input = given;
  let command: Command = { words: [], targets: [] };
  const finish = (piped: boolean): void => {
    if (command.words.length + command.targets.length === 0) return;
    const output = shell.inEachFolder(() => runCommand(shell, command, input));
    if (!piped) printed.push(output);
    input = piped ? output : given;
    command = { words: [], targets: [] };
  };

  for (let token = tokens.pop(); token !== undefined && token !== closer; token = tokens.pop()) {
    shell.spend(0.1);
    const inner = /^[$@]?[({]$/.test(token) ? CLOSERS[token.slice(-1)] : undefined;
    if (inner && (inner === ')' || shell.dialect !== 'cmd')) {
      shell.state.variables.set('_', input.length > 0 ? input : [unknown('$_')]);
      // `for %f in (…)` names each thing in the brackets. Only with `/f` can they hold a command.
      const loopVariable = command.words.at(-1)?.toLowerCase() === 'in' && command.loopVariable;
      const isList = loopVariable && !command.words.some((word) => /^\/f$/i.test(word));
      const output = isList
        ? tokens
            .splice(Math.max(0, tokens.lastIndexOf(inner)))
            .slice(1)
            .flatMap((word) => expand(shell, word))
        : shell.nested(() => runBlock(shell, tokens, inner, []));
      if (loopVariable) shell.state.variables.set(loopVariable, output);
      if (inner === ')') command.words.push(...output);
      command.isValue ||= command.words.length === output.length && inner === ')';
    } else if (/^(;|\n|&&?|\|\|?|[)}])$/.test(token)) {
      finish(token === '|');
      if (token !== '&&' && token !== '|') shell.endStatement();
      command.isInvoked = token === '&';
    } else if (/^[\d*]?>>?$|^<$/.test(token)) {
      const words = expand(shell, tokens.pop() ?? '');
      if (token === '<') for (const word of words) shell.redirection().read(word);
      else command.targets.push(...words);
    } else if (!/^[\d*]?>&\d$/.test(token)) {
      addWord(shell, command, token, tokens);
    }
  }
  finish(false);
  return printed.flat();
}

interface Command {
  words: string[];
  /** Files that its output goes to. */
  targets: string[];
  /** The variable that its output goes to. */
  assigns?: string;
  loopVariable?: string;
  /** It starts with a string or a variable, which PowerShell prints unless `&` comes first. */
  isValue?: boolean;
  isInvoked?: boolean;
}

function addWord(shell: Shell, command: Command, token: string, tokens: string[]): void {
  if (shell.dialect === 'cmd') {
    // `cd..` and `rd/s` need no space.
    const [, program, rest] =
      (command.words.length === 0 && /^(cd|rd|rmdir|del)((?:\.\.|[\\/]).*)$/i.exec(token)) || [];
    if (program && rest) return void tokens.push(rest, program);
    command.loopVariable ??= /^%%?([a-z])$/i.exec(token)?.[1]?.toUpperCase();
  } else if (command.words.length === 0) {
    const [, name, equals, value] = /^\$(?:env:)?(\w+)(?:(=)([^]*))?$/i.exec(token) ?? [];
    if (name && (equals || /^(\+?=|in)$/i.test(tokens.at(-1) ?? ''))) {
      if (!equals) tokens.pop();
      if (value) tokens.push(value);
      command.assigns = name.toUpperCase();
      return;
    }
    command.isValue = /^(@?["']|\$|\d+$)/.test(token) && !command.isInvoked;
    const deleted = /^(\$\w+)\.Delete$/i.exec(token)?.[1];
    if (deleted) shell.execute(['remove-item', '-recurse', ...expand(shell, deleted)], { input: [] });
  } else {
    // `-Path:x` is `-Path x`, and `-Recurse:$true` is `-Recurse`.
    const [, name, value] = /^(-[a-z]+):(.+)$/i.exec(token) ?? [];
    if (name && value && command.words[0]?.includes('-'))
      return void tokens.push(...(/^\$false$/i.test(value) ? [] : /^\$true$/i.test(value) ? [name] : [value, name]));
  }
  command.words.push(...expand(shell, token));
}

function runCommand(shell: Shell, { words, targets, assigns, isValue }: Command, input: string[]): string[] {
  const downloads = words.some((word) => /\.Download(String|Data)$/i.test(word));
  const values = downloads ? [...words.slice(0, isValue ? 0 : 1), DOWNLOADED] : words;
  const output = isValue || values.length === 0 ? values : shell.execute(values, { input });
  for (const target of targets) shell.redirection().write(target, { adds: output.join('\n') });
  if (targets.length > 0) shell.reveal(output);
  if (assigns) shell.state.variables.set(assigns, output);
  return assigns || targets.length > 0 ? [] : output;
}

function expand(shell: Shell, token: string): string[] {
  const first = (name: string): string => shell.variable(name).join(' ');
  if (shell.dialect === 'cmd') {
    const text = token.replace(/^@|"|\^(.)/g, '$1');
    return [
      text.replace(/%(\w+)%|%%?~?([a-z])\b/gi, (_, name?: string, letter?: string) => first(name ?? letter ?? '')),
    ];
  }
  const whole = /^\$(?:env:)?(\w+)(\.(FullName|Path|Id))?$/i.exec(token)?.[1];
  if (whole) return /^(null|true|false)$/i.test(whole) ? [token] : shell.variable(whole);
  const interpolated = (text: string): string =>
    text.replace(POWERSHELL_VARIABLE, (_, escaped?: string, braced?: string, nested?: string, plain?: string) => {
      if (escaped) return escaped === 'n' ? '\n' : escaped;
      return first(braced ?? nested ?? plain ?? '');
    });
  if (/^@['"]\r?\n/.test(token)) return [token[1] === '"' ? interpolated(token.slice(3, -3)) : token.slice(3, -3)];
  const text = token.replace(
    /'([^']*)'|"((?:`[^]|[^"`])*)"|(?:`.|[^'"])+/g,
    (bare, single?: string, double?: string) => {
      for (const [, inner = ''] of double?.matchAll(/(?<!`)\$\(([a-z][^()]*)\)/gi) ?? [])
        shell.script(inner, 'powershell', []);
      return single ?? interpolated(double ?? bare);
    },
  );
  return [text.replace(/^~(?=$|[\\/])/, () => first('HOME'))];
}
