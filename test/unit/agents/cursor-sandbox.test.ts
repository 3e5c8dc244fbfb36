import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { sandboxOverlay } from '../../../src/agents/cursor/sandbox.ts';
import { Settings } from '../../../src/core/settings.ts';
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

  it('lets packages come from where the project and its tools get them', async () => {
    const entry = { resolved: 'https://npm.example.com/a.tgz', funding: { url: 'https://tips.example.com' } };
    b.write({
      'package-lock.json': JSON.stringify({ packages: { a: entry } }),
      '.cargo': 'not a folder',
      'gradle/wrapper/gradle-wrapper.properties': 'distributionUrl=https\\://gradle.example.com/g.zip\r\n',
      'app/Gemfile': "source 'https://example.org'\n",
      'app/uv.lock': 'sdist = { url = "https://files.example.com/a.tar.gz" }\n',
      'app/.cursor/sandbox.json': '{ "networkPolicy": ',
    });
    b.write({ '.npmrc': '@shop:registry=https://me:word@private.example.com:8443/\n' }, homedir());
    process.env.PIP_INDEX_URL = 'https://py.example.com/simple';
    const call = { worktree: b.worktree, cwd: join(b.worktree, 'app') };
    const { files, problems } = await sandboxOverlay(call, Settings.parse({ mode: 'safe' }));
    const { allow } = JSON.parse(files[0]!.text).networkPolicy;
    assert.deepEqual(allow.filter((host) => host.includes('example')).sort(), [
      '*.example.org',
      'example.org',
      ...['files', 'gradle', 'npm', 'private', 'py'].map((name) => `${name}.example.com`),
    ]);
    assert.match(problems.join(), /^app\/.cursor\/sandbox.json is left out: it is not JSON/);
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
