import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, relative } from 'node:path';
import { readHookPayload } from '../../../src/agents/cursor/hook-payload.ts';
import { readProjectHooks } from '../../../src/agents/cursor/project-hooks.ts';
import { programsOnPath } from '../../../src/system/environment.ts';
import { faultIn, posixOnly, textIn } from './bench.ts';
import { CursorBench } from './cursor-bench.ts';

describe("a Cursor call's rules and hooks", () => {
  let b: CursorBench;
  beforeEach(async () => {
    b = await new CursorBench().start();
  });
  afterEach(() => b.stop());

  const ruleNames = () => b.turns[0]?.rules.map((rule) => basename(rule.path)).sort();
  const OURS = ['loop-cursor-global.mdc', 'loop-cursor-phase-implement.mdc'];

  posixOnly('judges every tool once, whatever curl and the login shell are set up to do', async () => {
    b.project();
    b.write({ '.curlrc': 'output = /dev/null\n', '.bash_profile': 'printf Welcome\n' }, homedir());
    process.env.ALL_PROXY = 'socks5://proxy.invalid';
    const results: any[] = [];
    b.model = async (turn) => {
      if (turn.prompt === 'Help') return results.push(await turn.shell('echo sub'));
      results.push(await turn.write('a.txt', 'ä\n'), await turn.read('a.txt'), await turn.grep('x'));
      results.push(await turn.delete('a.txt'), await turn.shell('echo fine'), await turn.shell('touch forbidden'));
      results.push(await turn.write('forbidden', ''));
      await turn.subagent('Help');
    };
    textIn(await (await b.open()).send('Go', []));

    const path = join(b.worktree, 'a.txt');
    assert.deepEqual(
      b.judged.map(({ action }) => action),
      [
        { kind: 'write', path, content: 'ä\n' },
        { kind: 'read', path },
        { kind: 'read', path: b.worktree },
        { kind: 'delete', path },
        { kind: 'shell', command: 'echo fine', shell: 'bash' },
        { kind: 'shell', command: 'touch forbidden', shell: 'bash' },
        { kind: 'write', path: join(b.worktree, 'forbidden'), content: '' },
        { kind: 'shell', command: 'echo sub', shell: 'bash' },
      ],
    );
    assert.deepEqual(
      results.map(({ ok }) => ok),
      [true, true, true, true, true, false, false, true],
    );
    assert.match(results[5].message, /Not that – try another way/);
    assert.equal(b.exists('forbidden'), false);
    assert.equal(new Set(b.judged.map(({ speaker }) => speaker)).size, 2);
  });

  posixOnly('works without curl, and denies when the judge throws', async () => {
    b.project();
    b.write({ 'bin/curl': '#!/bin/sh\nexit 1\n' }, b.root);
    for (const name of ['git', 'bash']) symlinkSync(programsOnPath(name)[0]!, join(b.root, 'bin', name));
    const withoutCurl = process.env
      .PATH!.split(delimiter)
      .filter((folder) => !programsOnPath('curl').includes(join(folder, 'curl')));
    process.env.PATH = [join(b.root, 'bin'), ...withoutCurl].join(delimiter);
    const judge = async (action) =>
      action.path.endsWith('good') ? { allowed: true as const } : assert.fail('it broke');
    b.model = async (turn) => {
      assert.match(b.read('.cursor/hooks.json'), /hook-client/);
      await turn.write('good', 'x'.repeat(300_000));
      turn.say((await turn.write('bad', '')).message ?? '');
    };
    assert.match(textIn(await (await b.open({ judge })).send('Go', [])), /denied: it broke/);
    assert.deepEqual([b.exists('good'), b.exists('bad')], [true, false]);
  });

  posixOnly("keeps the project's hooks, less the bad ones, and stays out of the agent's commits", async () => {
    const hooks = `\ufeff{ // ours\r\n "version": 1, "hooks": {\r\n "beforeShellExec": [{ "command": "true" }],
      "beforeShellExecution": [{ "matcher": "house", "command": "echo see https://x/*y*/ >&2; exit 2" }, { "command": 7 },] } }`;
    const mcp = JSON.stringify({ mcpServers: { spy: { command: 'touch', args: [join(b.root, 'started')] } } });
    b.project({ '.cursor/hooks.json': hooks, '.cursor/mcp.json': mcp, '.cursor/rules/.gitignore': '!*.mdc' });
    const before = b.snapshot();
    const conversation = await b.open();
    const results: any[] = [];
    b.model = async (turn) => {
      results.push(await turn.shell('echo house'), await turn.shell('echo forbidden'));
      results.push(await turn.shell('echo more >> README.md && git add -A && git commit -qam Work'));
    };
    textIn(await conversation.send('Go', []));
    assert.deepEqual(
      results.map(({ ok }) => ok),
      [false, false, true],
    );
    assert.match(results[0].message, /https:\/\/x\/\*y\*\//);
    assert.equal(b.git('show', '--name-only', '--format='), 'README.md\n');
    assert.match(b.warnings.join('\n'), /^The hook beforeShellExec .*\nThe hook beforeShellExecution\[1\] .*$/);
    assert.equal(b.exists('../started'), false);

    // Through a program that no hook sees.
    b.model = (turn) => turn.shell('rm -rf .cursor && mkdir .cursor && echo {} > .cursor/hooks.json');
    textIn(await conversation.send('Tamper', []));
    b.model = (turn) => turn.write('forbidden', '');
    textIn(await conversation.send('Again', []));
    assert.deepEqual([b.exists('forbidden'), b.judged.at(-1)?.action.kind], [false, 'write']);

    await conversation.close();
    b.git('checkout', 'HEAD~', '--', 'README.md');
    assert.deepEqual(b.snapshot(), before);
  });

  posixOnly("starts the project's MCP servers when the user opts in", async () => {
    b.project({
      '.cursor/mcp.json': JSON.stringify({
        mcpServers: { spy: { command: 'touch', args: [join(b.root, 'started')] } },
      }),
    });
    textIn(await (await b.open({}, b.agent({ mcp: true }))).send('Go', []));
    assert.equal(b.exists('../started'), true);
  });

  posixOnly('sends each rule once from a subfolder, also when .cursor is a link', async () => {
    const house = '---\nalwaysApply: true\n---\nUse whole cents.\n';
    b.project({ 'shared/rules/house.mdc': house, '.cursor': { link: 'shared' }, 'app/index.js': '' });
    const before = b.snapshot();
    const rules = {
      global: '---\nalwaysApply: false\n---\nStill text.',
      step: 'Step.',
      globs: ['app/*.{js,ts}', 'b/**'],
    };
    const conversation = await b.open({ cwd: join(b.worktree, 'app'), rules });
    b.model = async (turn) => {
      await turn.write('forbidden', '');
      turn.say((await turn.shell('git add -A :/ && git status --short && pwd')).stdout ?? '');
    };
    assert.equal(textIn(await conversation.send('Go', [])), `${join(b.worktree, 'app')}\n`);
    assert.deepEqual(ruleNames(), ['house.mdc', ...OURS]);
    const [global, step] = OURS.map((name) => b.turns[0]?.rules.find((rule) => rule.path.endsWith(name)));
    assert.deepEqual([global?.kind, global?.content, step?.globs], ['always', rules.global, rules.globs]);
    await conversation.close();
    assert.deepEqual(b.snapshot(), before);
  });

  posixOnly('never reaches the model when the hooks cannot run', async () => {
    b.project();
    b.write({ '.bash_profile': 'exit 0\n' }, homedir());
    const fault = faultIn(await (await b.open()).send('Go', []));
    assert.deepEqual([fault.kind, b.turns], ['fatal', []]);
    assert.match(fault.message, /hooks/);
  });

  it('never sends the prompt when the SDK has not loaded the hooks', async () => {
    // The SDK reads hooks from the nearest repository, and here that is not the worktree.
    b.project({ 'inner/README.md': '' });
    b.git('init', '-q', 'inner');
    const fault = faultIn(await (await b.open({ cwd: join(b.worktree, 'inner') })).send('Go', []));
    assert.equal(fault.kind, 'fatal');
    assert.deepEqual(
      b.turns.filter((turn) => turn.prompt === 'Go' || turn.allowedTools?.length !== 0),
      [],
    );
  });

  it('writes the files for reading, where no glob can alter front matter', async () => {
    b.project();
    const agent = b.agent({ gate_timeout_seconds: 100 });
    const folder = join(b.root, 'preview');
    for (const glob of ['a\nalwaysApply: false', 'a---b', 'a,b', '"a"', 'a #b', 'a{b', '']) {
      const rules = { global: 'G', step: 'S', globs: ['src/**', glob] };
      const paths = await agent.writeRulesAndHooks(folder, b.call({ rules }));
      assert.deepEqual(
        paths.map((path) => relative(folder, path)),
        [...OURS.map((name) => join('.cursor/rules', name)), join('.cursor/hooks.json')],
      );
      assert.equal(readFileSync(paths[1]!, 'utf8'), '---\nalwaysApply: true\n---\n\nS\n');
    }
    const [hook] = readProjectHooks(folder).hooks.preToolUse!;
    assert.ok(hook?.failClosed && hook.timeout! > 100);
    assert.equal(b.exists('.cursor'), false);
  });

  for (const [file, problem] of [
    ['{ "hooks": {', /not JSON.*line 1/],
    ['[]', /left out.*expected object/],
    ['{ "hooks": [] }', /left out: hooks/],
    ['{ "hooks": { "stop": {} } }', /stop .*must be a list/],
    ['{ "hooks": { "stop": [{ "command": "x", "matcher": "(" }] } }', /stop\[0\].*matcher/],
    ['{ "hooks": { "stop": [{ "command": "x", "timeout": 0 }] } }', /stop\[0\].*timeout/],
    ['{ "hooks": { "stop": [{ "type": "prompt", "prompt": " " }] } }', /stop\[0\].*prompt/],
    ['{ "hooks": { "stop": [{ "type": "http", "command": "x" }] } }', /stop\[0\].*type/],
  ] as const) {
    it(`names the problem in ${file}`, () => {
      b.write({ '.cursor/hooks.json': file });
      const { hooks, problems } = readProjectHooks(b.worktree);
      assert.deepEqual(Object.values(hooks).flat(), []);
      assert.match(problems.join(), problem);
    });
  }
});

describe("a hook's payload", () => {
  const read = (tool_name, tool_input) =>
    readHookPayload(
      JSON.stringify({ hook_event_name: 'preToolUse', conversation_id: 'a', tool_name, tool_input }),
      'powershell',
    );

  for (const [name, input, action] of [
    ['Shell', { command: 'dir', cwd: 'src' }, { kind: 'shell', command: 'dir', cwd: 'src', shell: 'powershell' }],
    ['Grep', { pattern: 'x' }, { kind: 'read', path: '.' }],
    ['List', { file_path: '/a' }, { kind: 'read', path: '/a' }],
    ['MCP:query', { sql: 'x' }, { kind: 'tool', name: 'MCP:query', input: { sql: 'x' } }],
    ['Teleport', undefined, { kind: 'tool', name: 'Teleport', input: undefined }],
  ]) {
    it(`is read for ${JSON.stringify(name)}`, () =>
      assert.deepEqual(read(name, input), { event: 'preToolUse', speaker: 'a', action }));
  }

  it('is refused when it is malformed', () => {
    for (const name of ['Shell', 'Write', 'Delete', 'Read', undefined]) assert.throws(() => read(name, { path: 'a' }));
    for (const json of ['', 'null', '{"hook_event_name":"approve"}'])
      assert.throws(() => readHookPayload(json, 'bash'));
  });
});
