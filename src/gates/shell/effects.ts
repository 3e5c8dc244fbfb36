export type Dialect = 'bash' | 'powershell' | 'cmd';

/** One program with its arguments, or one redirection, and what it would do. */
export interface SimpleCommand {
  /** The command as it was written, and in its plainest form. */
  spellings: string[];
  /** Those, and the spellings of the wrappers around it: allowing `sudo make` allows its `make`. */
  allowedAs: string[];
  effects: Effect[];
}

/** Paths are real and absolute. They may hold wildcards, and may hold or start with unknown text. */
export type Effect = Read | Change | Install | { kind: 'risk'; risk: Risk; what: string };

export interface Read {
  kind: 'read';
  path: string;
  /** The path as it was given. A link's name may say "credentials" where its target's does not. */
  named: string;
  /** Everything below it too. */
  deep: boolean;
}

export interface Change {
  kind: 'write' | 'delete';
  path: string;
  deep: boolean;
  /** The agent's own tool; a plain shell command; a program, as a by-product; or what brings no new text, as `mkdir`. */
  by: 'tool' | 'shell' | 'program' | 'neutral';
  /** The file's whole text, where it is known. Null: there is no file. */
  before?: string | null;
  after?: string;
  /** Text that goes into the file, where only that is known. */
  adds?: string;
}

export interface Install {
  kind: 'install';
  what: string;
  packages: string[];
  /** Into the project from a registry; onto the machine; or from somewhere else. */
  reach: 'project' | 'machine' | 'other source';
  /** The hosts of the registries that the command names. */
  registries?: string[];
}

export type Risk =
  | 'credentials'
  | 'disk'
  | 'control'
  | 'killsLoop'
  | 'stash'
  | 'gitConfig'
  | 'refs'
  | 'history'
  | 'discard'
  | 'publish'
  | 'remote'
  | 'database'
  | 'infrastructure'
  | 'privilege'
  | 'system'
  | 'processes'
  | 'download'
  | 'unreadable';
