import { homedir, tmpdir } from 'node:os';
import { resolve, sep } from 'node:path';
import { dataFolder, worktreesFolder } from '../system/paths.ts';
import { runtimeFolder } from '../system/sockets.ts';
import type { Policy } from './policy.ts';
import { realPath } from './shell/real-path.ts';

export type Place = 'worktree' | 'git' | 'checkout' | 'loop' | 'home' | 'temp' | 'outside';

/** The folders that the gates tell apart, by their real paths. */
export class Places {
  readonly worktree: string;
  readonly cwd: string;
  readonly checkout: string | undefined;
  readonly home = realPath(homedir());
  /** The most specific first. */
  readonly roots: { place: Place; folder: string }[];

  constructor(policy: Policy) {
    const real = (folder: string): string => realPath(resolve(folder));
    this.worktree = real(policy.worktree);
    this.cwd = real(policy.cwd);
    this.checkout = policy.checkout && real(policy.checkout);
    const scratch = process.platform === 'win32' ? [tmpdir()] : [tmpdir(), '/tmp', '/var/tmp', '/dev/shm'];
    const roots: [Place, string | undefined][] = [
      ['worktree', this.worktree],
      ['git', policy.gitDir && real(policy.gitDir)],
      ['checkout', this.checkout],
      ['loop', real(dataFolder())],
      ['loop', real(worktreesFolder())],
      ['loop', real(runtimeFolder())],
      ['home', this.home],
      ...scratch.map((folder): [Place, string] => ['temp', real(folder)]),
    ];
    this.roots = roots
      .flatMap(([place, folder]) => (folder ? [{ place, folder }] : []))
      .sort((a, b) => b.folder.length - a.folder.length);
  }

  /** `path` is real and absolute, so a comparison of text is enough. */
  of(path: string): Place {
    const inside = `${path}${sep}`;
    return this.roots.find(({ folder }) => inside.startsWith(`${folder}${sep}`))?.place ?? 'outside';
  }
}
