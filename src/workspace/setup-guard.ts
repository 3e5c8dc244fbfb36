import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { codeOf } from '../core/errors.ts';
import { unique } from '../core/text.ts';
import { projectDataFolder } from '../system/paths.ts';
import type { Repository } from './repository.ts';
import { lastSharedChange, readSharedFiles, SharedFiles, undoSharedChanges, unlessGone } from './shared-files.ts';

/** One setup's effect so far. It is on disk, for other runs and for the owner that follows a kill. */
const Journal = z.object({
  /** The process that watches the setup. Null once that has ended. */
  pid: z.number().nullable(),
  startedAt: z.number(),
  before: SharedFiles,
  after: SharedFiles,
});
type Journal = z.infer<typeof Journal>;

const WATCH_INTERVAL_MS = 50;
/** How long after the watcher's last look a killed setup may still have written. */
const UNWATCHED_MS = 1000;
const LONGEST_SETUP_MS = 6 * 3600 * 1000;

/**
 * Runs `setup`, then undoes what it wrote to the repository's config and hooks, which the user's checkout shares.
 * That happens if it throws, too. Where setups overlap, the last to end undoes them all.
 */
export async function guardSetup<T>(
  repository: Repository,
  setup: () => Promise<T>,
): Promise<{ value: T; undone: string[] }> {
  const undoneFirst = await undoEndedSetups(repository);
  const folder = journalFolder(repository);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, `${randomUUID()}.json`);

  // A setup that is under way has already changed the files. Looking twice also finds one that starts or ends just now.
  const earlier = readJournals(folder);
  const now = readSharedFiles(repository.commonDir);
  const before = [...earlier.values(), ...readJournals(folder).values()][0]?.before ?? now;
  let journal: Journal = { pid: process.pid, startedAt: Date.now(), before, after: now };
  const save = (next: Journal): void => {
    writeFileAtomic.sync(file, JSON.stringify(next), { mode: 0o600, fsync: false });
    journal = next;
  };
  save(journal);

  // After a kill, only what changed while this looked on is undone: a later change may be the user's.
  const watcher = setInterval(() => {
    try {
      const after = readSharedFiles(repository.commonDir);
      if (!isDeepStrictEqual(after, journal.after)) save({ ...journal, after });
      utimesSync(file, new Date(), new Date());
    } catch {
      // The save after setup reports it.
    }
  }, WATCH_INTERVAL_MS);
  const [outcome] = await Promise.allSettled([Promise.resolve().then(setup)]);
  clearInterval(watcher);
  save({ ...journal, pid: null, after: readSharedFiles(repository.commonDir) });
  const undone = unique([...undoneFirst, ...(await undoEndedSetups(repository))]);
  if (outcome.status === 'rejected') throw outcome.reason;
  return { value: outcome.value, undone };
}

/** Undoes what setups left that have ended or were killed, unless one is still at work. Call it when a run resumes. */
export async function undoEndedSetups(repository: Repository): Promise<string[]> {
  const journals = readJournals(journalFolder(repository));
  if ([...journals.values()].some(isRunning)) return [];
  const { commonDir } = repository;
  const effects = [...journals].map(([file, { pid, before, after }]) => ({
    before,
    after: pid !== null && isUnchangedSinceKill(commonDir, file) ? readSharedFiles(commonDir) : after,
  }));
  const undone: string[] = [];
  for (const { before, after } of effects) undone.push(...(await undoSharedChanges(commonDir, before, after)));
  for (const file of journals.keys()) rmSync(file, { force: true });
  return undone;
}

/** If so, the files themselves tell what setup did, with the last writes that the watcher had no time to see. */
function isUnchangedSinceKill(commonDir: string, journalFile: string): boolean {
  const lastLook = statSync(journalFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return lastSharedChange(commonDir) <= lastLook + UNWATCHED_MS;
}

function journalFolder({ commonDir }: Repository): string {
  return join(projectDataFolder(commonDir), 'setups');
}

function readJournals(folder: string): Map<string, Journal> {
  const journals = new Map<string, Journal>();
  for (const name of unlessGone(() => readdirSync(folder))?.filter((name) => name.endsWith('.json')) ?? []) {
    try {
      journals.set(join(folder, name), Journal.parse(JSON.parse(readFileSync(join(folder, name), 'utf8'))));
    } catch {
      // Another run has just dealt with it, or a power cut emptied it.
    }
  }
  return journals;
}

function isRunning({ pid, startedAt }: Journal): boolean {
  // After a restart, or in time, the id is another process's.
  if (pid === null || Date.now() - startedAt > Math.min(uptime() * 1000, LONGEST_SETUP_MS)) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
