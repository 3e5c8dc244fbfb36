import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitPath, isWithin } from '../system/paths.ts';
import { quote } from '../system/shell.ts';

/** `folder` and each folder above it, as far as `top`. */
export function foldersUpTo(folder: string, top: string): string[] {
  const parent = dirname(folder);
  return parent !== folder && isWithin(top, parent) ? [folder, ...foldersUpTo(parent, top)] : [folder];
}

const MAX_FOLDERS = 2000;
const NOT_SOURCE = /^(\..*|node_modules|vendor|venv|target|dist|__pycache__)$/;

/** The folders at most `depth` levels below `folder`, nearest first, without dependencies or build output. */
export function foldersBelow(folder: string, depth: number): string[] {
  const found: string[] = [];
  let level = [folder];
  for (let left = depth; left > 0; left--) {
    level = level.flatMap(subfoldersOf).slice(0, MAX_FOLDERS - found.length);
    found.push(...level);
  }
  return found;
}

function subfoldersOf(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name))
    .map((entry) => join(folder, entry.name));
}

/** The names of the files in `folder` that match. */
export function filesIn(folder: string, pattern: RegExp): string[] {
  return entriesOf(folder)
    .filter((entry) => !entry.isDirectory() && pattern.test(entry.name))
    .map((entry) => entry.name);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return []; // It is absent, or not ours to read.
  }
}

export function holds(folder: string, ...anyOf: string[]): boolean {
  return anyOf.some((name) => existsSync(join(folder, name)));
}

/** A command that starts in `from` and runs `command` in `folder`. */
export function runIn(folder: string, from: string, command: string): string {
  const way = gitPath(from, folder).replace(/^-/, './-');
  return way === '' ? command : `cd ${quote(way)} && ${command}`;
}
