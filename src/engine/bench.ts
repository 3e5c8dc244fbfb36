import { listSome } from '../core/text.ts';
import { listPaths, withFolders } from '../workspace/listing.ts';
import { changesBetween } from '../workspace/diffs.ts';
import { compareFingerprints, type Fingerprint, takeFingerprint } from '../workspace/fingerprint.ts';
import type { Snapshot } from '../core/state.ts';
import { CleanSite } from './clean-site.ts';
import type { Run } from './run.ts';
import { Site } from './site.ts';

/** What the steps of one run share: its two checkouts, and what is known of its base and of the user's checkout. */
export class Bench {
  readonly run: Run;
  readonly worktree: Site;
  readonly clean: CleanSite;
  /** False while the worktree may hold a killed call's work, which no audit has seen. */
  isSettled = false;
  #basePaths: Promise<Set<string>> | undefined;
  #userCheckout: Promise<Fingerprint | undefined> | undefined;

  constructor(run: Run) {
    this.run = run;
    this.worktree = new Site(run, run.places.worktree, run.state.branch);
    this.clean = new CleanSite(run);
  }

  /** Runs `use` where `snapshot` is checked out: in the worktree if that is its head, else on a clean checkout. */
  async at<T>(snapshot: Snapshot, use: (site: Site) => Promise<T>): Promise<T> {
    return snapshot.tree === this.run.state.head.tree ? use(this.worktree) : this.clean.use(snapshot, use);
  }

  /** Tells whether a file or folder is in the base, or in `later`. */
  async existedBy(later: Snapshot): Promise<(path: string) => boolean> {
    const { repository, state } = this.run;
    this.#basePaths ??= listPaths(repository, state.base.commit);
    const [base, since] = await Promise.all([this.#basePaths, this.changedSince(state.base, later)]);
    const added = withFolders(since);
    return (path) => base.has(path) || added.has(path);
  }

  async changedSince(from: Snapshot, to: Snapshot): Promise<string[]> {
    if (from.tree === to.tree) return [];
    return (await changesBetween(this.run.repository, { base: from.commit, head: to.commit })).map(({ path }) => path);
  }

  /** Audit A3. The first look only records. It is reported and no more, since the change may be the user's own. */
  async lookAtUserCheckout(): Promise<void> {
    const earlier = this.#userCheckout;
    this.#userCheckout = takeFingerprint(this.run.repository).catch(() => undefined);
    const [before, after] = await Promise.all([earlier, this.#userCheckout]);
    if (!before || !after) return;
    const { headMoved, paths } = compareFingerprints(before, after);
    const what = listSome([...(headMoved ? ['HEAD'] : []), ...paths]);
    if (what)
      await this.run.find('A3', `Your checkout changed while the run worked, perhaps by your own hand: ${what}`);
  }
}
