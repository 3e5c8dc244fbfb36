import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { codeOf } from '../core/errors.ts';
import { unique } from '../core/text.ts';
import { removeFile, withScratchFolder } from './disk.ts';
import { Git } from './git.ts';
import { UNFINISHED } from './junk.ts';

const SharedFile = z.union([z.object({ base64: z.string(), mode: z.number() }), z.object({ target: z.string() })]);
type SharedFile = z.infer<typeof SharedFile>;

/** What a command in a worktree can change for the user: the repository's config, and its hooks by their paths. */
export const SharedFiles = z.object({ config: z.base64(), hooks: z.record(z.string(), SharedFile) });
export type SharedFiles = z.infer<typeof SharedFiles>;

export function readSharedFiles(commonDir: string): SharedFiles {
  const config = unlessGone(() => readFileSync(join(commonDir, 'config'), 'base64')) ?? '';
  return { config, hooks: Object.fromEntries(readHooks(join(commonDir, 'hooks'), '')) };
}

/** When the config or any hook was last written, made or deleted. */
export function lastSharedChange(commonDir: string): number {
  const hooks = unlessGone(() => readdirSync(join(commonDir, 'hooks'), { recursive: true, encoding: 'utf8' })) ?? [];
  const paths = ['config', 'hooks', ...hooks.map((path) => join('hooks', path))];
  return Math.max(...paths.map((path) => unlessGone(() => lstatSync(join(commonDir, path)).ctimeMs) ?? 0));
}

/** Undoes what changed from `before` to `after`, wherever nobody has changed it since. Returns what it undid. */
export async function undoSharedChanges(commonDir: string, before: SharedFiles, after: SharedFiles): Promise<string[]> {
  const keys = await undoConfig(join(commonDir, 'config'), before.config, after.config);
  const now = readSharedFiles(commonDir).hooks;
  const hooks = changedAndUntouched(before.hooks, after.hooks, now);
  for (const path of hooks) writeHook(join(commonDir, 'hooks'), path, before.hooks[path]);
  return [...keys.map((key) => `config ${key}`), ...hooks.map((path) => `hooks/${path}`)];
}

function changedAndUntouched<T>(before: Record<string, T>, after: Record<string, T>, now: Record<string, T>): string[] {
  return unique([...Object.keys(before), ...Object.keys(after)]).filter(
    (key) => !isDeepStrictEqual(before[key], after[key]) && isDeepStrictEqual(after[key], now[key]),
  );
}

async function undoConfig(file: string, before: string, after: string): Promise<string[]> {
  if (before === after) return [];
  const now = readFileSync(file, 'base64');
  const undone = await withScratchFolder(async (folder) => {
    // Outside the repository, where git runs even if setup has broken its config.
    const git = new Git({ folder });
    const [old = {}, written, present] = await Promise.all([before, after, now].map((text) => parseConfig(git, text)));
    if (!written || !present) return now === after ? { keys: ['(unreadable)'], base64: before } : undefined;

    // Making or tracking a branch is what a user does meanwhile, and no setup does.
    const keys = changedAndUntouched(old, written, present).filter((key) => !key.startsWith('branch.'));
    const isAllSetups = now === after && changedAndUntouched(old, written, present).length === keys.length;
    if (isAllSetups) return { keys, base64: before };
    const copy = join(folder, 'config');
    writeFileSync(copy, now, 'base64');
    for (const key of keys) {
      if (present[key]) await git.run(['config', '--file', copy, '--unset-all', key]);
      for (const value of old[key] ?? []) await git.run(['config', '--file', copy, '--add', key, value]);
    }
    return { keys, base64: readFileSync(copy, 'base64') };
  });
  // Checked without git's lock, since a kill would leave that in the user's way.
  if (readFileSync(file, 'base64') !== now) return undoConfig(file, before, after);
  if (undone && undone.base64 !== now) writeFileAtomic.sync(file, Buffer.from(undone.base64, 'base64'));
  return undone?.keys ?? [];
}

/** Each key's values, in order. Undefined if git cannot read it. */
async function parseConfig(git: Git, base64: string): Promise<Record<string, string[]> | undefined> {
  const { ok, stdout } = await git.attempt(['config', '--file', '-', '--list', '-z'], Buffer.from(base64, 'base64'));
  if (!ok) return undefined;
  const values = new Map<string, string[]>();
  for (const [, key = '', value = 'true'] of stdout.matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g)) {
    values.set(key, [...(values.get(key) ?? []), value]);
  }
  return Object.fromEntries(values);
}

function readHooks(root: string, folder: string): [string, SharedFile][] {
  const entries = unlessGone(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry): [string, SharedFile][] => {
    const path = folder + entry.name;
    if (entry.isDirectory()) return readHooks(root, `${path}/`);
    const file = join(root, path);
    const hook = unlessGone((): SharedFile | undefined => {
      if (entry.isSymbolicLink()) return { target: readlinkSync(file) };
      return entry.isFile() ? { base64: readFileSync(file, 'base64'), mode: statSync(file).mode & 0o777 } : undefined;
    });
    return hook ? [[path, hook]] : [];
  });
}

function writeHook(root: string, path: string, hook: SharedFile | undefined): void {
  const file = join(root, path);
  if (!hook) return removeFile(root, path);
  mkdirSync(dirname(file), { recursive: true });
  // Renamed into place: a write would follow a link, and a kill would leave half a hook.
  const draft = file + UNFINISHED;
  rmSync(draft, { force: true });
  if ('target' in hook) {
    symlinkSync(hook.target, draft);
  } else {
    writeFileSync(draft, hook.base64, 'base64');
    chmodSync(draft, hook.mode);
  }
  renameSync(draft, file);
}

/** Setup is at work on these files while they are read. */
export function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EINVAL'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}
