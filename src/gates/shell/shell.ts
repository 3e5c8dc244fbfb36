import { homedir, tmpdir } from 'node:os';
import { isAbsolute, resolve, sep } from 'node:path';
import { clip } from '../../core/text.ts';
import { childEnvironment } from '../../system/environment.ts';
import { isSecretVariable } from '../credentials.ts';
import type { Places } from '../places.ts';
import { Call, type Launch } from './call.ts';
import type { Dialect, SimpleCommand } from './effects.ts';
import { realPath, statsOf } from './real-path.ts';
import { copyOf, distinctFolders, type Folder, type ShellState } from './state.ts';
import { ENVIRONMENT, hasSecret, startsUnknown, unknown, unknownSecret } from './unknown.ts';

/** Each takes what is piped in and returns what is printed, as far as those are known. */
type Interpreters = Record<Dialect, (shell: Shell, source: string, input: string[]) => string[]> & {
  program(call: Call): void;
};

const MAX_WORK = 30_000;
const MAX_DEPTH = 24;
const MAX_PATH_LENGTH = 4096;

/** A make-believe shell. Its commands only note what they would do. */
export class Shell {
  readonly commands: SimpleCommand[] = [];
  /** Files and folders that this command line makes, with their text where it is known. */
  readonly made = new Map<string, string | undefined>();
  readonly links = new Map<string, string>();
  readonly places: Places;
  readonly branch: string | undefined;
  state: ShellState;
  dialect: Dialect = 'bash';
  /** Where a `cd` that may have failed would leave the shell. */
  stranded: Folder[] = [];
  exited = false;
  /** In a container, whose files and packages are its own. A shared one was not started by the agent. */
  contained: 'own' | 'shared' | undefined;
  readonly #interpreters: Interpreters;
  #work = 0;
  #depth = 0;

  constructor(state: ShellState, places: Places, branch: string | undefined, interpreters: Interpreters) {
    this.state = state;
    this.places = places;
    this.branch = branch;
    this.#interpreters = interpreters;
  }

  get cwd(): string {
    return this.state.folders[0]?.path ?? unknown();
  }

  script(source: string, dialect: Dialect, input: string[]): string[] {
    const outer = this.dialect;
    this.dialect = dialect;
    this.spend(source.length / 200);
    const output = this.nested(() => this.#interpreters[dialect](this, source, input));
    this.dialect = outer;
    return output;
  }

  execute(words: string[], launch: Launch): string[] {
    // A tool may look through all its flags for each operand.
    this.spend(words.length ** 2 / 50);
    const call = new Call(this, words, launch);
    this.nested(() => this.#interpreters.program(call));
    return call.output;
  }

  /** Does what `>`, `>>` or `<` does. A redirection is no command, so no rule of the user's matches it. */
  redirection(): Call {
    return new Call(this, [], { input: [] });
  }

  /** Runs `work` once for each folder that the shell may be in. */
  inEachFolder(work: () => string[]): string[] {
    const reached: Folder[] = [];
    const outputs = this.state.folders.map((folder) => {
      this.state.folders = [folder];
      const output = work();
      reached.push(...this.state.folders);
      return output;
    });
    this.state.folders = distinctFolders(reached);
    return outputs[0] ?? [];
  }

  /** Runs `work` in a child shell, whose folder and variables end with it. */
  apart<T>(work: () => T): T {
    const { state, stranded, exited, contained } = this;
    this.spend(state.variables.size / 20);
    this.state = { ...copyOf(state), containers: state.containers };
    this.stranded = [];
    const result = work();
    Object.assign(this, { state, stranded, exited, contained });
    return result;
  }

  /** The next command runs whether or not the last `cd` worked. */
  endStatement(): void {
    if (this.stranded.length > 0)
      this.state.folders = distinctFolders([...this.state.folders, ...this.stranded.splice(0)]);
  }

  variable(name: string): string[] {
    const key = this.dialect === 'bash' ? name : name.toUpperCase();
    const assigned = this.state.variables.get(key);
    if (assigned) return assigned;
    if (isSecretVariable(key)) return [unknownSecret(`$${name}`)];
    if (key === 'PWD' || (/^(CD|PSSCRIPTROOT)$/.test(key) && this.dialect !== 'bash')) return [this.cwd];
    if (key === 'HOME' || key === 'USERPROFILE') return [homedir()];
    if (key === 'TMPDIR' || (this.dialect !== 'bash' && /^TE?MP$/.test(key))) return [tmpdir()];
    // The agent's shell inherits Loop's environment. Only paths are taken from it, since a reason may show them.
    const inherited = key === 'OLDPWD' ? undefined : process.env[key];
    if (typeof inherited === 'string' && isAbsolute(inherited)) return [inherited];
    const usual = USUAL_FOLDERS.get(key);
    return [usual ? resolve(homedir(), usual) : unknown(`$${name}`)];
  }

  /** The real path that a word names. It starts with unknown text if the word or the folder does. */
  resolve(word: string, cwd: string, keepLastLink = false): string {
    const path = this.#native(clip(word, MAX_PATH_LENGTH));
    if (startsUnknown(path)) return path;
    const whole = isAbsolute(path) ? path : `${cwd}${sep}${path}`;
    this.spend(whole.length / 200);
    if (startsUnknown(whole)) return whole;
    const onDrive = sep !== '/' && /^[\\/](?![\\/])/.test(whole) ? resolve(this.places.cwd, whole) : whole;
    return realPath(onDrive, { keepLastLink, links: this.links });
  }

  exists(path: string): boolean {
    return this.made.has(path) || statsOf(path) !== undefined;
  }

  /** Notes output that reaches the agent or a file. */
  reveal(output: string[]): void {
    const secret = output.find(hasSecret);
    if (secret) this.redirection().risk('credentials', secret);
    const dumpsSecrets = output.includes(ENVIRONMENT) && Object.keys(childEnvironment()).some(isSecretVariable);
    if (dumpsSecrets) this.redirection().risk('credentials', 'env');
  }

  unreadable(source: string): void {
    this.commands.push({
      spellings: [],
      allowedAs: [],
      effects: [{ kind: 'risk', risk: 'unreadable', what: clip(source, 80) }],
    });
  }

  /** Loops, functions and braces can multiply work without end. */
  spend(work: number): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new RangeError('The command is too much work.');
  }

  nested<T>(work: () => T): T {
    this.spend(1);
    if (++this.#depth > MAX_DEPTH) throw new RangeError('The command is nested too deeply.');
    const result = work();
    this.#depth--;
    return result;
  }

  #native(word: string): string {
    if (sep === '/') {
      const path = this.dialect === 'bash' ? word : word.replaceAll('\\', '/');
      return /^[a-z]:([\\/]|$)/i.test(path) ? `/${path.replaceAll('\\', '/')}` : path;
    }
    // Git's bash has a /tmp, and spells C:\ as /c/.
    return this.dialect === 'bash' ? word.replace(/^\/tmp(?=\/|$)/, tmpdir).replace(/^\/([a-z])(\/|$)/i, '$1:/') : word;
  }
}

/** Where variables that name a well-known folder point, from the home folder, when Loop's own environment lacks them. */
const USUAL_FOLDERS = new Map(
  Object.entries({
    XDG_CONFIG_HOME: '.config',
    XDG_DATA_HOME: '.local/share',
    XDG_CACHE_HOME: '.cache',
    CARGO_HOME: '.cargo',
    GOPATH: 'go',
    NVM_DIR: '.nvm',
    KUBECONFIG: '.kube/config',
    APPDATA: 'AppData/Roaming',
    LOCALAPPDATA: 'AppData/Local',
    PROFILE: 'Documents/PowerShell/profile.ps1',
    PROGRAMFILES: '/Program Files',
    PROGRAMDATA: '/ProgramData',
    SYSTEMROOT: '/Windows',
    WINDIR: '/Windows',
  }),
);
