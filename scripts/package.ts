// `npm run package [-- --target PLATFORM]...` builds the extension for every platform, or for those named.
import { parseArgs } from 'node:util';
import { messageOf } from '../src/core/errors.ts';
import { ROOT } from './project.ts';
import { buildVsix, TARGETS } from './vsix.ts';

try {
  const { values } = parseArgs({ options: { target: { type: 'string', multiple: true, default: TARGETS } } });
  for (const target of values.target) await buildVsix(target, ROOT);
  console.log("These files hold Cursor's SDK, whose licence grants no right to pass it on.");
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
