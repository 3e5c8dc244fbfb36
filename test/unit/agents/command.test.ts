import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CommandAgent, type CommandAgentName } from '../../../src/agents/command/agent.ts';
import type { Call } from '../../../src/agents/port.ts';
import { Settings } from '../../../src/core/settings.ts';
import { isAlive } from '../../rig/process-group.ts';
import { Bench, faultIn, posixOnly, textIn, until } from './bench.ts';

const block = (summary: string) => `<<<LOOP_STATE>>>\n{ "summary": "${summary}" }\n<<<END_LOOP_STATE>>>`;
const PROMPT = `# Loop step: implement\n\nShow "Rate limit exceeded" on a 429.\n\n${block('what you did')}`;

describe('a command-line agent', () => {
  let b: Bench;
  beforeEach(() => {
    b = new Bench();
    b.project();
    process.env.PATH = join(b.root, 'bin') + delimiter + process.env.PATH;
  });
  afterEach(() => b.close());

  const agent = (name: CommandAgentName, settings = {}) => new CommandAgent(name, Settings.parse(settings));
  const open = (agent_command: string, settings = {}, call: Partial<Call> = {}) =>
    agent('command', { agent_command, ...settings }).open(b.call(call));
  const run = async (command: string, settings = {}) => (await open(command, settings)).send(PROMPT, []);
  /** A script in the program's place, which notes its arguments. */
  const install = (name: string, script: string) =>
    b.write({ [`bin/${name}`]: `#!/bin/bash\nprintf '%s\\n' "$@" > '${b.root}/args'\n${script}\n` }, b.root);
  const args = () => b.read('../args').trim().split('\n');

  it('gets the prompt both ways, with the rules and earlier turns, and never the key', async () => {
    process.env.CURSOR_API_KEY = 'crsr_secret';
    const command =
      'cat > ../stdin; cmp ../stdin "$LOOP_PROMPT_FILE" && echo "$LOOP_STEP $LOOP_MODEL $A.$CURSOR_API_KEY"';
    const conversation = await open(command, {}, { model: 'm,effort=high', env: { A: 'a' } });
    assert.deepEqual(await conversation.send(PROMPT, ['/sketch.png']), { text: 'implement m,effort=high a.\n' });
    assert.match(b.read('../stdin'), /^# Loop step: implement\n[^]*sketch\.png[^]*Be honest\.[^]*Implement it\./);
    await conversation.send('# Loop step: implement\n\nAgain.', []);
    assert.match(b.read('../stdin'), /^# Loop step: implement\n\nAgain\.[^]*on a 429[^]*implement m,effort=high a\./);
    assert.deepEqual(await conversation.close(), { cents: null });
    assert.equal(b.git('status', '--short', '--ignored'), '');
  });

  for (const echo of [
    'cat',
    "sed 's/^/> /'",
    "sed 's/$/\\r/'",
    'fold -s -w 22',
    `node -p 'JSON.stringify(fs.readFileSync(0, "utf8"))'`,
  ]) {
    it(`has no report if it only echoes with ${echo}`, async () => {
      assert.doesNotMatch(textIn(await run(echo)), /what you did/);
      assert.equal(textIn(await run(`echo '${block('real')}'; ${echo}`)).split('<<<LOOP_STATE>>>').length, 2);
    });
  }

  for (const [command, kind] of [
    ['echo "Rate limit exceeded. Try again in 2s" >&2; exit 1', 'rate'],
    ['echo "warning: slow" >&2; echo "Usage limit reached"; exit 1', 'usage'],
    ['echo "Invalid API key" >&2; exit 1', 'auth'],
    ["sed 's/^/> /'; exit 3", 'transient'],
    ['kill -9 $$', 'transient'],
    ['no-such-agent', 'fatal'],
  ] as const) {
    it(`fails as ${kind} for ${command}`, async () => assert.equal(faultIn(await run(command)).kind, kind));
  }

  it('is not faulted for talk of limits, and only the end of a flood is kept', async () => {
    const text = textIn(
      await run('head -c 5000000 /dev/zero | tr "\\0" x; echo Usage limit reached; echo Rate limit >&2'),
    );
    assert.ok(text.length <= 1_000_000 && text.endsWith('xUsage limit reached\n'));
  });

  it('may be silent for as long as a command may', async () => {
    assert.equal(textIn(await run('sleep 0.3; echo done', { stall_timeout_seconds: 0.05 })), 'done\n');
    assert.equal(faultIn(await run('sleep 300', { command_timeout_seconds: 0.1 })).kind, 'silent');
  });

  posixOnly('ends with its children on abort', async () => {
    const reply = run('sleep 300 & echo $! > pid; touch started; wait');
    await until('it runs', () => b.exists('started'));
    b.abort.abort(new Error('stopped'));
    await assert.rejects(reply, /stopped/);
    await until('its child has ended', () => !isAlive(b.read('pid').trim()));
  });

  posixOnly('is checked before a run', async () => {
    await assert.rejects(agent('command').check(), { kind: 'input', message: /agent_command/ });
    install('aider', 'echo aider 0.76.2');
    await assert.rejects(agent('aider').check(), { kind: 'input', message: /0\.76\.2 is too old/ });
    install('aider', 'echo "Python 3.1 is old" >&2; echo aider 0.86.3.dev12+g5dc9490');
    await agent('aider').check();
    process.env.PATH = b.root;
    await assert.rejects(agent('aider').check(), { kind: 'input', message: /no aider on PATH/ });
    await assert.rejects(agent('cursor-cli').check(), { kind: 'input', message: /no cursor-agent on PATH/ });
  });

  posixOnly("reads Aider's log, since it exits with 0 after an error, and leaves none of its files", async () => {
    const aider = (answer: string, printed: string) =>
      install(
        'aider',
        `for arg; do [[ $arg = --llm-history-file=* ]] && log=\${arg#*=}; done
        printf 'TO LLM 2026-01-01T00:00:00\\nASSISTANT example\\nLLM RESPONSE 2026-01-01T00:00:01\\n${answer}\\n' > "$log"
        mkdir -p .aider.tags.cache.v4; touch .aider.tags.cache.v4/cache.db
        git config --get user.email > /dev/null || git config user.email you@example.com
        echo '${printed}'`,
      );
    rmSync(join(b.root, 'home/.gitconfig'));
    const before = [b.snapshot(), b.git('config', '--local', '-l')];
    const conversation = await agent('aider').open(b.call({ step: 'review', model: 'o3,effort=high' }));
    aider('ASSISTANT One\\nASSISTANT \\nASSISTANT Two', 'Aider v0.86');
    assert.deepEqual(await conversation.send(PROMPT, []), { text: 'One\n\nTwo' });
    for (const flag of [
      '--no-auto-commits',
      '--no-gitignore',
      '--chat-mode=ask',
      '--model=o3',
      '--reasoning-effort=high',
    ]) {
      assert.ok(args().includes(flag), flag);
    }
    const promptFile = args().find((arg) => arg.startsWith('--message-file='));
    assert.match(readFileSync(promptFile!.replace(/^.*?=/, ''), 'utf8'), /cannot run commands/);
    aider('', 'litellm.RateLimitError: slow down');
    assert.equal(faultIn(await conversation.send(PROMPT, [])).kind, 'rate');
    install('aider', 'echo Waiting up to 5 minutes for you to finish in the browser...; sleep 300');
    assert.equal(faultIn(await conversation.send(PROMPT, [])).kind, 'auth');
    await conversation.close();
    assert.deepEqual([b.snapshot(), b.git('config', '--local', '-l')], before);
  });

  posixOnly("reads the Cursor CLI's events, and forces nothing unless the mode is unsafe", async () => {
    const said = (type: string, text: string) => ({ type, message: { content: [{ type: 'text', text }] } });
    const shell = {
      call_id: 'c',
      type: 'tool_call',
      tool_call: { shellToolCall: { args: { command: 'ls' } }, id: 'c' },
    };
    const lines = (...events: object[]) => events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
    install(
      'cursor-agent',
      lines(
        said('user', PROMPT),
        said('assistant', 'One'),
        { ...shell, subtype: 'started' },
        { ...shell, subtype: 'completed' },
      ) + `\n${lines(said('assistant', 'Two'), { type: 'result', is_error: false, result: 'OneTwo' })}`,
    );
    const send = async (settings = {}) => (await agent('cursor-cli', settings).open(b.call())).send(PROMPT, []);
    assert.deepEqual(await send(), { text: 'One\n\nTwo' });
    assert.ok(b.activities.some((activity) => activity.kind === 'tool' && activity.target === 'ls'));
    assert.equal(args().includes('--force'), false);

    install('cursor-agent', 'echo Authentication required');
    assert.equal(faultIn(await send({ mode: 'unsafe' })).kind, 'auth');
    assert.equal(args().includes('--force'), true);
  });
});
