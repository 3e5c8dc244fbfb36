import { realpathSync } from 'node:fs';
import type { Flags, SettingSources } from '../config/settings.ts';
import { LoopError } from '../core/errors.ts';
import { findCheckout, gitPath } from '../system/paths.ts';

/** All that the engine knows of the face that calls it. */
export interface Host {
  /** Where the user is: the top of a checkout, or a folder in it. */
  cwd: string;
  /** Undefined: the SDK's own stored sign-in. */
  key: string | undefined;
  /** Whether a person is there to answer. */
  attended: boolean;
  flags: Flags;
  editor?: SettingSources['editor'];
}

export interface Project {
  checkout: string;
  cwd: string;
  /** `cwd` from the top of the checkout, as git spells it. */
  folder: string;
}

export function projectAt(where: string): Project {
  const cwd = realpathSync.native(where);
  const checkout = findCheckout(cwd);
  if (!checkout) throw new LoopError('input', `${cwd} is not in a git repository. Run "git init" there first.`);
  return { checkout, cwd, folder: gitPath(checkout, cwd) };
}
