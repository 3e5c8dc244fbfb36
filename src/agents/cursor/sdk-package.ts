import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as Main from '@cursor/sdk';
import type * as Sqlite from '@cursor/sdk/sqlite';
import { LoopError } from '../../core/errors.ts';
import { isProgram } from '../../system/environment.ts';

export type Sdk = typeof Main & typeof Sqlite & { version: string; platformPackage: string };

let loaded: Sdk | undefined;

/** Loads the SDK that is installed beside this process's script, once its installation has been found whole. */
export function loadSdk(): Sdk {
  return (loaded ??= load());
}

function load(): Sdk {
  const script = realpathSync(process.argv[1] ?? '');
  const entry = locate('@cursor/sdk', script);
  if (!entry) throw new LoopError('failure', "Loop's copy of @cursor/sdk is missing. Install Loop again.");

  // The SDK starts without this package, and then loads no rule and says nothing.
  const platform = `${process.platform}-${process.arch}`;
  const platformPackage = `@cursor/sdk-${platform}`;
  const manifest = locate(`${platformPackage}/package.json`, entry);
  if (!manifest) {
    throw new LoopError(
      'failure',
      `The SDK's ${platformPackage} package is missing. Install the build of Loop for ${platform}; with npm, do not omit optional dependencies.`,
    );
  }
  const ripgrep = join(dirname(manifest), 'bin', process.platform === 'win32' ? 'rg.exe' : 'rg');
  if (!isProgram(ripgrep))
    throw new LoopError('failure', `${ripgrep} is missing or cannot be run. Install Loop again.`);

  const require = createRequire(script);
  const main = require('@cursor/sdk') as typeof Main;
  const sqlite = require('@cursor/sdk/sqlite') as typeof Sqlite;
  // The SDK does not export its package.json.
  const { version } = require(join(entry, '../../../package.json')) as { version: string };
  return { ...main, ...sqlite, version, platformPackage };
}

function locate(request: string, from: string): string | undefined {
  try {
    return createRequire(from).resolve(request);
  } catch {
    return undefined;
  }
}
