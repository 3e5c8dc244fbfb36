import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { removeSdkData } from '../../../src/agents/cursor/sdk-data.ts';
import { restoreOverlay } from '../../../src/agents/overlay.ts';
import { Settings } from '../../../src/core/settings.ts';
import { isAlive } from '../../rig/process-group.ts';
import { faultIn, posixOnly, textIn, until } from './bench.ts';
import { CursorBench, KEY, paths, source } from './cursor-bench.ts';

/** Leaves one process with no environment in the background and one in a session of its own, and notes their ids and the SDK's. */
const LEAVE_PROCESSES = `env -i sleep 300 >/dev/null 2>&1 & echo $! $PPID > pids
node -e "const c = require('child_process').spawn('sleep', ['300'], { detached: true, stdio: 'ignore' }); c.unref(); console.log(String(c.pid))" >> pids`;

describe('a Cursor call', () => {
  let b: CursorBench;
  beforeEach(async () => {
    b = await new CursorBench().start();
    b.project();
  });
  afterEach(() => b.stop());

  const leftProcesses = () => b.read('pids').trim().split(/\s+/);
  const allEnded = () => until('the processes have ended', () => !leftProcesses().some(isAlive));

  it('streams its work, remembers its turns, listens, and reports what it cost', async () => {
    b.write({ 'sketch.png': 'not much of a picture' }, b.root);
    const before = b.snapshot();
    const conversation = await b.open({ model: 'composer, effort=high' });
    b.model = async (turn) => {
      turn.say('Looking.');
      turn.usage({ inputTokens: 1000, outputTokens: 50, cacheReadTokens: 800, chargedCents: 3 });
      await turn.shell('echo hi');
      await until('tokens are reported before the turn ends', () => b.activities.some(({ kind }) => kind === 'usage'));
      conversation.steer('Mind the cents');
      const heard: string[] = [];
      await until('the turn is steered', () => heard.push(...turn.takeSteering()));
      turn.say(`## ${heard.join()}`);
      turn.usage({ inputTokens: 10, outputTokens: 5, chargedCents: 1.5 });
    };
    assert.deepEqual(await conversation.send('First', [join(b.root, 'sketch.png')]), {
      text: 'Looking.\n\n## Mind the cents',
    });
    assert.deepEqual(b.activities, [
      { kind: 'text', text: 'Looking.' },
      { kind: 'usage', tokens: 1050 },
      { kind: 'tool', name: 'shell', target: 'echo hi' },
      { kind: 'text', text: '## Mind the cents' },
      { kind: 'usage', tokens: 15 },
    ]);

    b.model = async (turn) => turn.say(`Earlier: ${(await turn.history()).join()}`);
    assert.deepEqual(await conversation.send('Second', []), { text: 'Earlier: First' });
    assert.match(faultIn(await conversation.send('Third', [join(b.root, 'gone.png')])).message, /gone\.png/);
    assert.deepEqual(
      b.turns.map(({ prompt, model, modelParams, mode }) => [prompt, model, modelParams, mode === 'plan']),
      ['First', 'Second'].map((prompt) => [prompt, 'composer', [{ id: 'effort', value: 'high' }], false]),
    );

    // The bill is empty at first, as it is while Cursor is still booking.
    let asked = 0;
    const empty = { totalUsage: { outputTokens: 0 }, cost: { rawCostCents: 0, chargedCents: 0 }, runs: [] };
    b.onRequest = ({ path }) => (path.endsWith('/usage') && asked++ === 0 ? { status: 200, body: empty } : undefined);
    assert.deepEqual(await conversation.close(), { cents: 4.5 });
    assert.deepEqual(b.snapshot(), before);

    const transcripts = (folder) =>
      readdirSync(folder, { recursive: true }).filter((name) => /\.(jsonl|db)$/.test(`${name}`));
    assert.notDeepEqual(transcripts(b.scratch), []);
    assert.deepEqual(transcripts(homedir()), []);
    await removeSdkData(b.call());
    const projects = join(homedir(), '.cursor', 'projects');
    assert.deepEqual(existsSync(projects) ? readdirSync(projects) : [], []);
  });

  posixOnly("gives the shell the call's environment, nothing of Loop's, and leaves no process", async () => {
    Object.assign(process.env, { SHELL: '/nowhere/bash', ELECTRON_RUN_AS_NODE: '1', VIRTUAL_ENV: '/the/users' });
    const conversation = await b.open({ env: { GREETING: 'hello', VIRTUAL_ENV: undefined } });
    b.model = async (turn) => {
      turn.usage({ inputTokens: 1, outputTokens: 1 });
      await turn.shell(`env > env.txt; ps -ww -o args= -p $PPID >> env.txt; ${LEAVE_PROCESSES}`);
    };
    textIn(await conversation.send('Go', []));
    assert.equal(b.turns[0]?.model, 'default');
    assert.match(b.read('env.txt'), /^GREETING=hello$/m);
    assert.doesNotMatch(b.read('env.txt'), new RegExp(`${KEY}|ELECTRON_RUN|NODE_TLS|VIRTUAL_ENV|NODE_CHANNEL`));
    assert.deepEqual(leftProcesses().map(isAlive), [true, true, true]);

    b.onRequest = ({ path }) => (path.endsWith('/usage') ? { status: 404, body: {} } : undefined);
    assert.deepEqual(await conversation.close(), { cents: null });
    await allEnded();
  });

  posixOnly('rejects with the reason of an abort, and ends the running command', async () => {
    b.model = (turn) => turn.shell(`${LEAVE_PROCESSES}; touch started; sleep 300`);
    const conversation = await b.open();
    const reply = conversation.send('Go', []);
    await until('the command runs', () => b.exists('started'));
    b.abort.abort(new Error('stopped by the user'));
    await assert.rejects(reply, /stopped by the user/);
    await conversation.close();
    await allEnded();
  });

  it('leaves nothing when it is aborted while starting', async () => {
    const before = b.snapshot();
    const conversation = await b.open();
    b.abort.abort(new Error('stopped by the user'));
    await assert.rejects(conversation.send('Go', []), /stopped by the user/);
    assert.deepEqual(await conversation.close(), { cents: 0 });
    assert.deepEqual([b.snapshot(), b.turns], [before, []]);
  });

  posixOnly('ends with an owner that is killed, and the overlay can still be taken out', async () => {
    const before = b.snapshot();
    b.model = (turn) => turn.shell(`cd ..; ${LEAVE_PROCESSES}; touch started; sleep 300`);
    const options = { key: KEY, settings: Settings.parse({}), paths: paths() };
    const script = `
      import { CursorAgent } from '${pathToFileURL(source('agent.ts')).href}';
      const [options, call] = JSON.parse(process.argv[1]);
      const live = { signal: new AbortController().signal, judge: async () => ({ allowed: true }), onActivity() {} };
      await (await new CursorAgent(options).open({ ...call, ...live })).send('Go', []);`;
    const owner = spawn(process.execPath, ['--input-type=module', '-e', script, JSON.stringify([options, b.call()])]);
    let printed = '';
    owner.stdout.on('data', (text) => (printed += text));
    await until('the command runs', () => b.exists('../started')).finally(() => owner.kill('SIGKILL'));

    const pids = readFileSync(join(b.root, 'pids'), 'utf8').trim().split(/\s+/);
    await until('the processes have ended', () => !pids.some(isAlive));
    assert.equal(await restoreOverlay(b.scratch), true);
    assert.deepEqual([b.snapshot(), printed], [before, '']);
  });

  posixOnly('reports a crash of the SDK as transient, with its cause', async () => {
    const bomb = "process.on('SIGUSR2', () => { throw new Error('read ECONNRESET'); });";
    b.write({ 'bomb.cjs': bomb }, b.root);
    process.env.NODE_OPTIONS = `--require ${join(b.root, 'bomb.cjs')}`;
    b.model = (turn) => turn.shell(`${LEAVE_PROCESSES}; kill -USR2 $PPID; sleep 300`);
    const fault = faultIn(await (await b.open()).send('Go', []));
    assert.equal(fault.kind, 'transient');
    assert.match(fault.message, /ECONNRESET/);
    await allEnded();
  });

  it("tells the service's failures apart", async () => {
    const conversation = await b.open();
    const failing = async (...failure: Parameters<(typeof b.turns)[0]['fail']>) => {
      b.model = (turn) => turn.fail(...failure);
      const { kind, retryAfterMs } = faultIn(await conversation.send('Go', []));
      return [kind, retryAfterMs];
    };
    assert.deepEqual(await failing('rateLimit', { detail: 'Try again in 2 seconds.' }), ['rate', 2000]);
    assert.deepEqual(await failing('usageExhausted'), ['usage', undefined]);
    assert.deepEqual(await failing('badModel'), ['model', undefined]);
    assert.deepEqual(await failing('auth'), ['auth', undefined]);
    assert.deepEqual(await conversation.close(), { cents: 0 });
  });

  for (const [name, key, model, kind, cause] of [
    ['no key', undefined, 'default', 'auth', /no Cursor API key.*CURSOR_API_KEY/],
    ['an unknown model', KEY, 'gpt-0', 'model', /gpt-0.*composer/],
  ] as const) {
    it(`stops at ${name}`, async () => {
      const fault = faultIn(await (await b.open({ model }, b.agent({}, { key }))).send('Go', []));
      assert.equal(fault.kind, kind, fault.message);
      assert.match(fault.message, cause);
    });
  }

  it('gives up on silence, but not while a judgement or a command is open', async () => {
    const judge = () => sleep(1300, { allowed: true } as const);
    const conversation = await b.open({ judge }, b.agent({ stall_timeout_seconds: 1 }));
    b.model = async (turn) => {
      await turn.write('judged', '');
      await turn.shell('sleep 1.3; touch ran');
      await turn.stall({ heartbeats: true });
    };
    const fault = faultIn(await conversation.send('Go', []));
    assert.deepEqual([fault.kind, b.exists('judged'), b.exists('ran')], ['silent', true, true]);
    assert.match(fault.message, /stall_timeout_seconds/);
  });

  posixOnly('gives up on a command that prints for ever', async () => {
    const conversation = await b.open({}, b.agent({ command_timeout_seconds: 1 }));
    b.model = (turn) => turn.shell('while true; do echo listening; sleep 0.1; done');
    assert.match(faultIn(await conversation.send('Go', [])).message, /command_timeout_seconds/);
  });
});
