import type { SyntaxNode } from 'unbash';
import { unique } from '../../core/text.ts';
import { statsOf } from './real-path.ts';
import { startsUnknown, unknown } from './unknown.ts';

const MAX_FOLDERS = 6;
export const MAX_VALUES = 64;

export interface Folder {
  path: string;
  /** The shell is here only if its `cd` to that folder failed. */
  unless?: string;
}

/** What a shell keeps from one command to the next. */
export interface ShellState {
  /** Every folder that it may be in. */
  folders: Folder[];
  /** What `popd` goes back to. */
  stack: string[];
  /** Several values: a list, or any one of them. */
  variables: Map<string, string[]>;
  functions: Map<string, SyntaxNode>;
  /** The names of the containers and images that the agent made. */
  containers: Set<string>;
}

export function initialState(cwd: string): ShellState {
  return { folders: [{ path: cwd }], stack: [], variables: new Map(), functions: new Map(), containers: new Set() };
}

export function copyOf(state: ShellState): ShellState {
  return {
    ...state,
    variables: new Map(state.variables),
    functions: new Map(state.functions),
    containers: new Set(state.containers),
  };
}

/** A state that stands for both, when it is not known which came about. */
export function eitherState(one: ShellState, other: ShellState): ShellState {
  const variables = new Map(one.variables);
  for (const [name, values] of other.variables) {
    variables.set(name, unique([...(variables.get(name) ?? []), ...values]).slice(-MAX_VALUES));
  }
  return {
    folders: distinctFolders([...one.folders, ...other.folders]),
    stack: other.stack,
    variables,
    functions: new Map([...one.functions, ...other.functions]),
    containers: new Set([...one.containers, ...other.containers]),
  };
}

export function distinctFolders(folders: Folder[]): Folder[] {
  const byPath = new Map<string, Folder>();
  for (const folder of folders) if (!byPath.has(folder.path) || !folder.unless) byPath.set(folder.path, folder);
  const distinct = [...byPath.values()];
  return distinct.length > MAX_FOLDERS ? [...distinct.slice(0, MAX_FOLDERS - 1), { path: unknown() }] : distinct;
}

/** By the next command, the disk shows whether a doubtful `cd` can have worked. */
export function settledFolders(folders: Folder[]): Folder[] {
  if (folders.length === 1) return folders;
  const possible = folders.filter(
    ({ path, unless }) => startsUnknown(path) || (statsOf(path) && !(unless && statsOf(unless))),
  );
  return possible.length > 0 ? possible.map(({ path }) => ({ path })) : folders;
}
