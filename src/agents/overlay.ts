import * as fs from 'node:fs';
import { join, posix } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { codeOf } from '../core/errors.ts';
import { unique } from '../core/text.ts';
import { readIfPresent } from '../system/files.ts';
import { hideChanges, showChanges, trackedAmong } from './overlay-index.ts';

/** A file that lies in the worktree for the length of one call. Its path is from the top, as git spells it. */
interface OverlayFile {
  path: string;
  text: string;
}

export interface Overlay {
  files: OverlayFile[];
  /** Caches that the agent's own program makes. Git does not see them, and they go when the call ends. */
  caches?: string[];
  /** Folders that go when the call ends, if they are new and still empty. */
  folders?: string[];
}

const Original = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('absent') }),
  z.object({ kind: z.literal('file'), base64: z.string(), mode: z.int() }),
  z.object({ kind: z.literal('link'), target: z.string() }),
]);
type Original = z.infer<typeof Original>;

const Change = z.intersection(
  z.object({ path: z.string(), original: Original }),
  z.discriminatedUnion('becomes', [
    z.object({ becomes: z.literal('file'), text: z.string() }),
    z.object({ becomes: z.literal('link'), target: z.string() }),
    z.object({ becomes: z.enum(['folder', 'cache']) }),
  ]),
);
type Change = z.infer<typeof Change>;

/** Saved before the first change, so that another process can undo the overlay after a crash. Parents come first. */
const Journal = z.object({ worktree: z.string(), changes: z.array(Change), hidden: z.array(z.string()) });
type Journal = z.infer<typeof Journal>;

/** Lays files over the worktree where git does not see them, until `restoreOverlay`. */
export async function applyOverlay(worktree: string, scratch: string, overlay: Overlay): Promise<void> {
  const changes = plan(worktree, overlay);
  const hidden = await trackedAmong(
    worktree,
    changes.map((change) => change.path),
  );
  fs.mkdirSync(scratch, { recursive: true });
  await writeFileAtomic(journalPath(scratch), JSON.stringify({ worktree, changes, hidden } satisfies Journal));
  await hideChanges(worktree, hidden);
  for (const change of changes) {
    const path = join(worktree, change.path);
    fs.rmSync(path, { recursive: true, force: true });
    if (change.becomes === 'file') fs.writeFileSync(path, change.text, { flag: 'wx' });
    else if (change.becomes === 'link') fs.symlinkSync(change.target, path);
    else fs.mkdirSync(path);
  }
}

/** Takes the overlay out and puts the project's own files back. Safe to call at any time when no call is live. */
export async function restoreOverlay(scratch: string): Promise<boolean> {
  const journal = readJournal(scratch);
  if (!journal) return false;
  if (fs.existsSync(journal.worktree)) {
    for (const change of journal.changes.toReversed()) undo(journal.worktree, change);
    await showChanges(journal.worktree, journal.hidden);
  }
  fs.rmSync(journalPath(scratch), { force: true });
  return true;
}

/** The files of the overlay that is in place, if one is. Null: the project has no such file. */
export function inspectOverlay(
  scratch: string,
): { path: string; original: string | null; generated: string }[] | undefined {
  return readJournal(scratch)?.changes.flatMap(({ path, original, ...change }) => {
    if (change.becomes !== 'file') return [];
    const text = original.kind === 'file' ? Buffer.from(original.base64, 'base64').toString() : null;
    return [{ path, original: text, generated: change.text }];
  });
}

function plan(worktree: string, { files, caches = [], folders = [] }: Overlay): Change[] {
  const changes = new Map<string, Change>();
  const originalAt = (path: string): Original =>
    // Below a folder that is yet to be made there is nothing, whatever a link in its place shows now.
    changes.has(posix.dirname(path)) ? { kind: 'absent' } : readOriginal(join(worktree, path));

  const newCaches = caches.filter((path) => !entryAt(join(worktree, path)));
  for (const path of newCaches) changes.set(path, { path, original: { kind: 'absent' }, becomes: 'cache' });
  const all = [
    ...files,
    ...ignoreFiles(worktree, files),
    ...newCaches.map((path) => ({ path: `${path}/.gitignore`, text: '*\n' })),
  ];

  for (const path of unique(all.flatMap((file) => foldersAbove(file.path)))) {
    const full = join(worktree, path);
    const isReal = !changes.has(posix.dirname(path)) && entryAt(full)?.isDirectory();
    if (isReal || newCaches.includes(path)) continue;
    changes.set(path, { path, original: originalAt(path), becomes: 'folder' });
    // The SDK loads no hooks through a linked folder. A real one stands in, with links to what the other held.
    const names = isFolder(full) ? fs.readdirSync(full) : [];
    for (const name of names) {
      const target = join(fs.realpathSync(full), name);
      const link = `${path}/${name}`;
      changes.set(link, { path: link, original: { kind: 'absent' }, becomes: 'link', target });
    }
  }
  for (const path of folders.filter((folder) => !entryAt(join(worktree, folder)))) {
    changes.set(path, { path, original: { kind: 'absent' }, becomes: 'folder' });
  }
  for (const { path, text } of all) changes.set(path, { path, original: originalAt(path), becomes: 'file', text });
  return [...changes.values()];
}

/** One beside each file, since the nearest `.gitignore` has the last word. Each ignores itself too. */
function ignoreFiles(worktree: string, files: OverlayFile[]): OverlayFile[] {
  return unique(files.map((file) => posix.dirname(file.path))).map((folder) => {
    const path = `${folder}/.gitignore`;
    const names = files.filter((file) => posix.dirname(file.path) === folder).map((file) => posix.basename(file.path));
    const standsIn = foldersAbove(path).some((above) => entryAt(join(worktree, above))?.isDirectory() === false);
    const patterns = standsIn ? ['*'] : [...names, '.gitignore'].map((name) => `/${name}`);
    return { path, text: `${[readIfPresent(join(worktree, path)) ?? '', ...patterns].join('\n').trimStart()}\n` };
  });
}

function undo(worktree: string, { path, original, becomes }: Change): void {
  const full = join(worktree, path);
  // The agent's programs may have removed a folder on the way, or put a link in its place.
  const damaged = foldersAbove(path).filter((folder) => !entryAt(join(worktree, folder))?.isDirectory());
  if (damaged[0] !== undefined) {
    if (original.kind === 'absent') return;
    fs.rmSync(join(worktree, damaged[0]), { force: true });
    fs.mkdirSync(join(full, '..'), { recursive: true });
  }
  const holdsWork = becomes === 'folder' && entryAt(full)?.isDirectory() && fs.readdirSync(full).length > 0;
  if (holdsWork && original.kind === 'absent') return;

  fs.rmSync(full, { recursive: true, force: true, maxRetries: 3 });
  if (original.kind === 'link') fs.symlinkSync(original.target, full);
  if (original.kind === 'file') {
    fs.writeFileSync(full, Buffer.from(original.base64, 'base64'));
    fs.chmodSync(full, original.mode);
  }
}

function readOriginal(path: string): Original {
  const entry = entryAt(path);
  if (!entry) return { kind: 'absent' };
  if (entry.isSymbolicLink()) return { kind: 'link', target: fs.readlinkSync(path) };
  return { kind: 'file', base64: fs.readFileSync(path, 'base64'), mode: entry.mode & 0o777 };
}

function entryAt(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

/** `a` and `a/b` for `a/b/c`. */
function foldersAbove(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
}

function readJournal(scratch: string): Journal | undefined {
  const text = readIfPresent(journalPath(scratch));
  return text === undefined ? undefined : Journal.parse(JSON.parse(text));
}

function journalPath(scratch: string): string {
  return join(scratch, 'overlay.json');
}
