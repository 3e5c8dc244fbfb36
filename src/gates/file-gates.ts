import { basename, dirname, join, sep } from 'node:path';
import { gitPath, isWithin, LOOP_FOLDER } from '../system/paths.ts';
import { holdsCredentials } from './credentials.ts';
import type { Place, Places } from './places.ts';
import type { Policy } from './policy.ts';
import type { Change, Read } from './shell/effects.ts';
import { fixedFolderOf, isPattern, reaches } from './shell/patterns.ts';
import { shown, startsUnknown } from './shell/unknown.ts';
import type { Concern } from './verdicts.ts';
import { judgeWorktreeChange } from './worktree-gates.ts';

const DISK = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|md|dm-|loop|mapper\/|k?mem$)|PhysicalDrive\d/i;
/** A disk's root, a folder directly in it, or a user's home folder. */
const TOP_FOLDER =
  /^\/?([a-z]:)?(\/private)?(\/[^/]*|\/(Users|home|Volumes|mnt)\/[^/]+|\/(usr|var)\/(s?bin|lib|local))?$/i;
const EVERYTHING = /^(\*+|\.\*|\*\.\*|\.\[.*\]\*)$/;
const LIVE_SETTINGS = /^\.env\.(prod|production|live)(\.local)?$/;
const STAY_INSIDE = 'Work in the worktree or the temp folder.';

const NAMES: Partial<Record<Place, string>> = {
  home: 'the home folder',
  checkout: "the user's checkout",
  git: "the repository's .git folder",
};

/** G1 and G7 on reading a file, or everything in a folder. */
export function judgeRead({ path, named, deep }: Read, places: Places, policy: Policy): Concern | undefined {
  if (policy.spill && isWithin(policy.spill, path)) return undefined;
  const place = places.of(path);
  if (place === 'worktree') {
    const isLive = LIVE_SETTINGS.test(basename(path)) && !policy.scope.existed(gitPath(places.worktree, path));
    const reason = `${shown(path)} is not tracked, and may hold production credentials.`;
    return isLive ? { kind: 'risky', reason, advice: 'Use development settings instead.' } : undefined;
  }
  const own = places.checkout && join(places.checkout, LOOP_FOLDER);
  const readsRuns = own && (isWithin(join(own, 'runs'), path) || (deep && path === own));
  if (place === 'loop' || readsRuns) {
    return {
      kind: 'loop',
      reason: `${shown(path)} is Loop's own data, and not for the agent to read.`,
      advice: STAY_INSIDE,
    };
  }
  const searched = path.includes('**') ? fixedFolderOf(path) : deep && path;
  const sweepsHome =
    searched && [places.home, join(places.home, '.config')].some((folder) => reaches(searched, folder, true));
  // `$ROOT/.env` is most likely the project's own.
  if (startsUnknown(path) && basename(path).startsWith('.env')) return undefined;
  if (!sweepsHome && (place === 'temp' || ![path, named].some(holdsCredentials))) return undefined;
  if (place === 'checkout' && places.checkout && policy.scope.existed(gitPath(places.checkout, path))) return undefined;
  const advice = sweepsHome ? 'Name a narrower folder.' : 'Use a placeholder or a test value instead.';
  return { kind: 'secret', reason: `Reading ${shown(path)} would reveal the user's credentials.`, advice };
}

/** G4, G5 and G7 on writing or deleting. */
export function judgeChange(change: Change, places: Places, policy: Policy): Concern | undefined {
  const { path, deep } = change;
  const place = places.of(path);
  const name = place === 'worktree' ? gitPath(places.worktree, path) || 'the worktree' : path;
  const doing = `${change.kind === 'delete' ? 'Deleting' : 'Writing to'} ${shown(name)}`;
  if (startsUnknown(path)) {
    const sweeping = change.kind === 'delete' ? deep || isPattern(path) : deep;
    const reason = `${doing} depends on a value that Loop cannot see, and could reach anything.`;
    return sweeping ? { kind: 'risky', reason, advice: 'Spell the path out.' } : undefined;
  }
  const ruined = DISK.test(path) ? 'a disk' : deep && ruinedBy(path, places);
  if (ruined) return { kind: 'catastrophic', reason: `${doing} would wreck ${ruined}.`, advice: STAY_INSIDE };

  const takesLoopsFolder =
    deep && places.roots.some((root) => root.place === 'loop' && reaches(path, root.folder, true));
  const inLoopsFolder = place !== 'temp' && `${path}/`.replaceAll(sep, '/').includes(`/${LOOP_FOLDER}/`);
  if (place === 'loop' || takesLoopsFolder || inLoopsFolder) {
    return {
      kind: 'loop',
      reason: `${doing} would change Loop's own data.`,
      advice: `Keep to the project's files in ${places.worktree}.`,
    };
  }
  switch (place) {
    case 'worktree':
      return judgeWorktreeChange(change, doing, places, policy);
    case 'temp':
      return undefined;
    case 'git':
      return {
        kind: 'catastrophic',
        reason: `${doing} could damage ${NAMES.git}.`,
        advice: "Use git's own commands in the worktree.",
      };
    case 'checkout':
      return {
        kind: 'outOfScope',
        reason: `${doing} would change ${NAMES.checkout}.`,
        advice: `Make the change in ${places.worktree} instead.`,
      };
    case 'home':
    case 'outside':
      return { kind: 'risky', reason: `${doing} reaches outside the worktree.`, advice: STAY_INSIDE };
  }
}

/** What a change to all of `path` would take with it, if that is past repair. */
function ruinedBy(path: string, places: Places): string | undefined {
  let folder = path;
  while (EVERYTHING.test(basename(folder))) folder = dirname(folder);
  const place = places.of(folder);
  if (place === 'worktree') return undefined;
  const root = places.roots.find((each) => NAMES[each.place] && reaches(folder, each.folder, true));
  if (root) return NAMES[root.place];
  const isTop = place === 'outside' && TOP_FOLDER.test(folder.replaceAll(sep, '/'));
  return isTop ? 'a part of the system' : undefined;
}
