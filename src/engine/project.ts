import { findChecks, kindOf } from '../checks/find.ts';
import { findSetup } from '../checks/setup.ts';
import { writeProjectConfig } from '../config/config-file.ts';
import { resolveSettings } from '../config/settings.ts';
import type { Spec } from '../core/brief.ts';
import type { Check } from '../core/check.ts';
import { unique } from '../core/text.ts';
import { makeLoopFolder } from '../store/run-folder.ts';
import { findCheckout } from '../system/paths.ts';
import { type Host, projectAt } from './host.ts';

/** The settings that a new run would get, and those from the repository that wait for the user's confirmation. */
export function settingsFor(host: Host, spec?: Spec): ReturnType<typeof resolveSettings> {
  const { flags, editor, cwd } = host;
  return resolveSettings({ flags, editor, spec, env: process.env, folder: cwd, checkout: findCheckout(cwd) ?? cwd });
}

/** The user's checks, after the project's build; or else all that the project has. */
export function checksFor(verify: string[], cwd: string, top: string): Check[] {
  const found = findChecks(cwd, top);
  if (verify.length === 0) return found;
  const given = userChecks(verify);
  return given.some(({ kind }) => kind === 'build')
    ? given
    : [...found.filter(({ kind }) => kind === 'build'), ...given];
}

export function userChecks(verify: string[]): Check[] {
  return unique(verify).map((command) => ({ command, kind: kindOf(command), origin: 'user' }));
}

/** Writes config.json with the setup and checks that Loop finds. What the file has already stays. */
export function initialize(host: Host): { path: string; added: string[]; setup: string[]; verify: string[] } {
  const { checkout, cwd } = projectAt(host.cwd);
  const { settings } = settingsFor(host);
  const found = findSetup(cwd, checkout, settings.setup);
  const verify = settings.verify.length > 0 ? settings.verify : findChecks(cwd, checkout).map(({ command }) => command);
  const { path, added } = writeProjectConfig(cwd, {
    mode: settings.mode,
    // worktrees.json outranks the setting, so a copy of it would only mislead.
    setup: found.source === 'worktrees.json' ? undefined : found.commands,
    verify,
  });
  makeLoopFolder(cwd);
  return { path, added, setup: found.commands, verify };
}
