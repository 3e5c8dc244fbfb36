import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import coerce from 'semver/functions/coerce.js';
import { LoopError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { Git } from './git.ts';

const OLDEST_GIT = '2.30.0';

/** The version of the git on PATH. Throws if there is none that Loop can use. */
export async function gitVersion(): Promise<string> {
  if (!existsSync(tmpdir()))
    throw new LoopError('input', `The temp folder ${tmpdir()} does not exist. Make it, or correct TMPDIR.`);
  const { ok, stdout, stderr } = await new Git({ folder: tmpdir() }).attempt(['version']);
  const version = coerce(stdout);
  if (!ok || !version) {
    throw new LoopError('input', `The git on PATH does not run (${oneLine(stderr)}). Install it from git-scm.com.`, {
      fix: 'git',
    });
  }
  if (version.compare(OLDEST_GIT) < 0) {
    throw new LoopError('input', `Loop needs git ${OLDEST_GIT} or later and found ${version.version}. Update git.`, {
      fix: 'git',
    });
  }
  return version.version;
}

export async function initRepository(folder: string): Promise<void> {
  await new Git({ folder }).run(['init', '--quiet']);
}
