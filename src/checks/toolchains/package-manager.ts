import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { holds } from '../folders.ts';
import type { Package } from './package-json.ts';
import { installedProgram } from './toolchain.ts';

export interface PackageManager {
  name: Name;
  /** How to start it on this machine. */
  program: string;
  install: string;
  hasLockfile: boolean;
}

const NAMES = ['pnpm', 'yarn', 'bun', 'npm'] as const;
type Name = (typeof NAMES)[number];

const LOCKFILES: Record<Name, string[]> = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};

/** The package manager of a lone package, or of the workspace whose root is `root`. */
export function packageManagerOf({ folder, packageManager }: Package): PackageManager {
  const [, declared, version] = /^\^?(\w+)@(\d[\w.-]*)/.exec(packageManager) ?? [];
  const name =
    NAMES.find((known) => known === declared) ??
    NAMES.find((known) => holds(folder, ...LOCKFILES[known])) ??
    (holds(folder, 'pnpm-workspace.yaml') ? 'pnpm' : 'npm');
  const hasLockfile = holds(folder, ...LOCKFILES[name]);
  const read = (file: string): string => readIfPresent(join(folder, file)) ?? '';
  const manager = (program: string, frozen: string, unlocked: string): PackageManager => ({
    name,
    program,
    hasLockfile,
    install: `${program} ${hasLockfile ? frozen : unlocked}`,
  });
  const installed = installedProgram(name);
  const orFetched = (fallback: string): string => (installed ? name : `npx --yes ${name}@${version ?? fallback}`);

  switch (name) {
    case 'npm':
      return manager('npm', 'ci', 'install --no-package-lock');
    case 'bun':
      return manager(orFetched('1'), 'install --frozen-lockfile', 'install --no-save');
    case 'pnpm':
      return manager(orFetched(pnpmFor(read('pnpm-lock.yaml'))), 'install --frozen-lockfile', 'install --no-lockfile');
    case 'yarn': {
      const lockVersion = /^__metadata:\s+version: (\d+)/m.exec(read('yarn.lock'))?.[1];
      const isBerry = version ? !version.startsWith('1.') : lockVersion !== undefined || holds(folder, '.yarnrc.yml');
      if (!isBerry) return manager(orFetched('1'), 'install --frozen-lockfile', 'install --no-lockfile');
      // An installed yarn is usually version 1, which reaches a later one only through corepack or `yarnPath`.
      const reachesBerry =
        installed && (/^yarnPath:/m.test(read('.yarnrc.yml')) || realpathSync(installed).includes('corepack'));
      const fetched = `npx --yes -p @yarnpkg/cli-dist@${version ?? (Number(lockVersion) < 7 ? 3 : 4)} yarn`;
      return manager(reachesBerry ? 'yarn' : fetched, 'install --immutable', 'install --no-immutable');
    }
  }
}

const PNPM_BY_LOCKFILE_VERSION: Record<string, string> = { '5.3': '6', '5.4': '7', '6.0': '8', '6.1': '8' };

function pnpmFor(lockfile: string): string {
  return PNPM_BY_LOCKFILE_VERSION[/^lockfileVersion: '?([\d.]+)/.exec(lockfile)?.[1] ?? ''] ?? '10';
}
