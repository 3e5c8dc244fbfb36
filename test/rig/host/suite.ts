import Mocha from 'mocha';
import TallyReporter from '../tally.ts';

/** What the editor calls in its extension host. `load` brings in the test files. */
export async function runSuite(load: () => Promise<void>): Promise<void> {
  const mocha = new Mocha({ reporter: TallyReporter, timeout: 120_000, slow: 10_000, forbidOnly: true });
  // This defines `describe` and `it`, which mocha otherwise does only as it loads a file itself.
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await load();
  return new Promise((resolve, reject) => {
    mocha.run((failures) => (failures > 0 ? reject(new Error(`${failures} failed`)) : resolve()));
  });
}
