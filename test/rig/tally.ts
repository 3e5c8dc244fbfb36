import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

export interface Tally {
  passed: number;
  failed: number;
}

/** Mocha's usual report. Its last act is to leave a tally in the file LOOP_TEST_TALLY, so a crash leaves none. */
export default class TallyReporter extends Mocha.reporters.Spec {
  constructor(runner: Mocha.Runner, options: Mocha.MochaOptions) {
    super(runner, options);
    runner.once('end', () => {
      const tally: Tally = { passed: this.stats.passes, failed: this.stats.failures };
      writeFileSync(process.env.LOOP_TEST_TALLY!, JSON.stringify(tally));
    });
  }
}
