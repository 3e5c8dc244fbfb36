import assert from 'node:assert/strict';
import { join } from 'node:path';
import { faultIn, textIn } from './bench.ts';
import { CursorBench } from './cursor-bench.ts';

const SERVER = `const server = require('http').createServer((_, response) => response.end()).listen(0, '127.0.0.1', () =>
  require('http').get('http://127.0.0.1:' + server.address().port, () => process.exit(0)));`;

(process.platform === 'linux' ? describe : describe.skip)("the SDK's sandbox", () => {
  let b: CursorBench;
  beforeEach(async () => {
    b = await new CursorBench().start();
    b.project({ 'app/server.cjs': SERVER, 'app/.cursor/sandbox.json': '{ "type": "insecure_none" }' });
    b.write({ 'no-sandbox': '#!/bin/sh\nexit 2\n' }, b.root);
  });
  afterEach(() => b.stop());

  const unsupported = () => ({ env: { CURSOR_SDK_SANDBOX_BINARY: join(b.root, 'no-sandbox') } });

  it('is on in safe mode whatever the repository says, and lets a test listen on loopback', async function () {
    const before = b.snapshot();
    const conversation = await b.open({ cwd: join(b.worktree, 'app') }, b.agent({ mode: 'safe' }));
    const results: boolean[] = [];
    b.model = async (turn) => {
      for (const command of ['node server.cjs', 'echo >> ../.cursor/hooks.json'])
        results.push((await turn.shell(command)).ok);
    };
    textIn(await conversation.send('Go', []));
    // Some kernels and containers allow no sandbox.
    if (b.warnings.length > 0) this.skip();
    assert.deepEqual(results, [true, false]);
    await conversation.close();
    assert.deepEqual(b.snapshot(), before);
  });

  it('gives way with a warning where it does not work', async () => {
    b.model = async (turn) => turn.say(`${(await turn.shell('echo forbidden')).ok}`);
    assert.equal(textIn(await (await b.open(unsupported(), b.agent({ mode: 'safe' }))).send('Go', [])), 'false');
    assert.match(b.warnings.join(), /sandbox does not work/);
  });

  it('stops the call where it is required and does not work', async () => {
    const fault = faultIn(await (await b.open(unsupported(), b.agent({ sandbox: 'on' }))).send('Go', []));
    assert.deepEqual([fault.kind, b.turns], ['fatal', []]);
  });
});
