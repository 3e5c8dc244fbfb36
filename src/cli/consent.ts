import { confirm as trust, type Withheld } from '../config/confirmation.ts';
import type { Host } from '../engine/host.ts';
import { settingsFor } from '../engine/project.ts';
import { findCheckout } from '../system/paths.ts';
import { initRepository } from '../workspace/installation.ts';
import { remark } from './output.ts';
import { confirm } from './questions.ts';

/** Before a start, offers `git init` and asks about the repository's powerful settings. With nobody there, it does neither. */
export async function askBeforeStart(host: Host): Promise<void> {
  if (!host.attended) return;
  if (!findCheckout(host.cwd) && (await confirm(`${host.cwd} is not a git repository. Run "git init" here?`))) {
    await initRepository(host.cwd);
  }
  const checkout = findCheckout(host.cwd);
  const { withheld } = settingsFor(host);
  if (!checkout || withheld.length === 0) return;
  remark(`This repository asks for settings that lift gates or run programs:\n${describeWithheld(withheld)}`, 'yellow');
  if (await confirm('Let them take effect?')) trust(checkout, withheld);
}

export function describeWithheld(withheld: Withheld[]): string {
  return withheld.map(({ key, value, source }) => `  ${key} = ${JSON.stringify(value)} (${source})`).join('\n');
}
