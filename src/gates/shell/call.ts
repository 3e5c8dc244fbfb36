import { dirname, resolve } from 'node:path';
import { clip, unique } from '../../core/text.ts';
import type { Change, Dialect, Effect, Install, Risk, SimpleCommand } from './effects.ts';
import { matchesOnDisk } from './patterns.ts';
import type { Shell } from './shell.ts';
import { DOWNLOADED, hasUnknown, startsUnknown, unknown, unmarked } from './unknown.ts';

/** What Loop knows about one program: it reads the arguments and tells the call what would happen. */
export type Tool = (call: Call) => void;
/** By the names of programs, with spaces between them. */
export type Tools = Record<string, Tool>;

export interface Launch {
  /** What is piped in, line by line. */
  input: string[];
  cwd?: string;
  /** Variables that are set for this command only. */
  environment?: Record<string, string>;
  wrappers?: string[];
  /** The name means the POSIX program, even in a shell that has an alias for it. */
  asBash?: boolean;
}

type ChangeOptions = Partial<Pick<Change, 'deep' | 'by' | 'adds'>> & { keepLastLink?: boolean };

const NOT_A_FILE = /^(-?|\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/.*)|\/proc\/self\/fd\/.*)$/;
const NOT_A_WINDOWS_FILE = /^(nul|con|\$null)$/i;
const RISKS_BEYOND_A_CONTAINER: Risk[] = ['database', 'infrastructure', 'publish', 'remote'];

/** One run of a program, as its `Tool` sees it. */
export class Call {
  readonly shell: Shell;
  /** The first word as written. */
  readonly program: string;
  /** That word without its folder, its ending or capitals. */
  readonly name: string;
  readonly args: string[];
  readonly input: string[];
  readonly environment: Record<string, string>;
  readonly hasWindowsAliases: boolean;
  cwd: string;
  output: string[];
  readonly #command: SimpleCommand;

  constructor(shell: Shell, [program = '', ...args]: string[], launch: Launch) {
    this.shell = shell;
    this.program = program;
    this.name = nameOf(program);
    this.args = args;
    this.input = launch.input;
    this.environment = launch.environment ?? {};
    this.hasWindowsAliases = shell.dialect !== 'bash' && !launch.asBash;
    this.cwd = launch.cwd ?? shell.cwd;
    this.output = [launch.input.includes(DOWNLOADED) ? DOWNLOADED : unknown(`$(${this.name})`)];
    const spellings = program ? unique([this.name, program]).map((first) => unmarked([first, ...args].join(' '))) : [];
    this.#command = { spellings, allowedAs: [...spellings, ...(launch.wrappers ?? [])], effects: [] };
    shell.commands.push(this.#command);
  }

  /** Another way to write this command, for the user's rules. */
  alsoSpelled(words: string[]): void {
    this.#command.spellings.push(words.join(' '));
    this.#command.allowedAs.push(words.join(' '));
  }

  variable(name: string): string | undefined {
    return this.environment[name] ?? this.shell.state.variables.get(name)?.join(' ');
  }

  resolve(word: string): string {
    return this.shell.resolve(word, this.cwd);
  }

  /** Takes further paths from `folder`, as `git -C` does. */
  moveTo(folder: string | undefined): void {
    if (folder) this.cwd = this.resolve(folder);
  }

  read(word: string, deep = false): void {
    const named = resolve(this.cwd, word);
    for (const path of this.#paths(word, false)) this.#add({ kind: 'read', path, named, deep });
  }

  /** Returns what the file holds, if this command line wrote it. */
  textOf(word: string): string | undefined {
    return this.shell.made.get(this.resolve(word));
  }

  write(word: string, { deep = false, by = 'shell', adds, keepLastLink = false }: ChangeOptions = {}): void {
    if (/^\/dev\/(tcp|udp)\/(?!localhost|127\.)/.test(word)) return this.risk('remote', word);
    if (/^\/dev\/(tcp|udp)\//.test(word)) return;
    for (const path of this.#paths(word, keepLastLink)) {
      this.#add({ kind: 'write', path, deep, by, adds: adds && unmarked(adds) });
      const { made } = this.shell;
      made.set(path, adds ?? made.get(path));
      for (let folder = dirname(path); !made.has(folder); folder = dirname(folder)) made.set(folder, undefined);
    }
  }

  delete(word: string, { deep = false, by = 'shell' }: ChangeOptions = {}): void {
    if (this.shell.contained === 'shared' && /^\/(?!(var\/)?tmp\/)/.test(word)) this.risk('infrastructure');
    for (const path of this.#paths(word, true)) {
      this.#add({ kind: 'delete', path, deep, by });
      this.shell.links.delete(path);
    }
  }

  risk(risk: Risk, what = this.#label()): void {
    this.#add({ kind: 'risk', risk, what });
  }

  install(packages: string[], reach: Install['reach'], registries: string[] = []): void {
    this.#add({ kind: 'install', what: this.#label(), packages, reach, registries });
  }

  /** Starts another program, as a wrapper does. */
  run(words: string[], launch: Partial<Launch> = {}): void {
    if (words.length === 0) return;
    const environment = { ...this.environment, ...launch.environment };
    const wrappers = this.#command.allowedAs;
    this.output = this.shell.execute(words, { input: this.input, cwd: this.cwd, ...launch, environment, wrappers });
  }

  /** Runs a script in a new shell. `args` are `$0`, `$1` and so on. */
  script(source: string, dialect: Dialect = 'bash', args: string[] = []): void {
    this.shell.apart(() => {
      const { state } = this.shell;
      state.folders = [{ path: this.cwd }];
      for (const [name, value] of Object.entries(this.environment)) state.variables.set(name, [value]);
      setParameters(this.shell, args);
      this.evaluate(source, dialect);
    });
  }

  /** Runs a script in this shell. */
  evaluate(source: string, dialect: Dialect): void {
    if (source.includes(DOWNLOADED)) this.risk('download');
    else this.output = this.shell.script(source, dialect, this.input);
  }

  #paths(word: string, keepLastLink: boolean): string[] {
    if (NOT_A_FILE.test(word) || (this.shell.dialect !== 'bash' && NOT_A_WINDOWS_FILE.test(word))) return [];
    const path = this.shell.resolve(word, this.cwd, keepLastLink);
    const matches = hasUnknown(path) ? [] : matchesOnDisk(path);
    this.shell.spend(1 + matches.length / 10);
    const suffix = word.endsWith('/') ? '/' : '';
    return [path, ...matches.map((match) => this.shell.resolve(match + suffix, this.cwd, keepLastLink))];
  }

  #add(effect: Effect): void {
    const escapes = effect.kind === 'risk' && RISKS_BEYOND_A_CONTAINER.includes(effect.risk);
    if (!this.shell.contained || escapes) this.#command.effects.push(effect);
  }

  #label(): string {
    return clip(this.#command.spellings[0] ?? '', 100);
  }
}

export function setParameters(shell: Shell, [zero = unknown('$0'), ...args]: string[]): void {
  const { variables } = shell.state;
  variables.set('0', [zero]).set('@', args).set('*', args);
  for (let index = 1; index <= 9; index++) variables.set(String(index), [args[index - 1] ?? '']);
}

function nameOf(program: string): string {
  const name = program.slice(Math.max(program.lastIndexOf('/'), program.lastIndexOf('\\')) + 1);
  return startsUnknown(name) ? name : name.toLowerCase().replace(/\.(exe|cmd|bat|com|phar)$|(?<=^\[)system\./, '');
}
