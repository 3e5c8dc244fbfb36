import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { resolveModel } from '../../../src/agents/cursor/models.ts';
import { findNode } from '../../../src/agents/cursor/node.ts';
import { posixOnly } from './bench.ts';
import { CursorBench, KEY, paths } from './cursor-bench.ts';

describe("Cursor's account", () => {
  let b: CursorBench;
  beforeEach(async () => {
    b = await new CursorBench().start();
  });
  afterEach(() => b.stop());

  it('is asked through the SDK, and a failure says whether waiting could help', async () => {
    const agent = b.agent();
    assert.match((await agent.sdk()).version, /^\d+\.\d+\.\d+/);
    assert.deepEqual(
      (await agent.models()).map(({ id }) => id),
      ['composer', 'default'],
    );
    assert.equal((await agent.whoami()).userEmail, 'dev@example.invalid');

    b.onRequest = () => ({ status: 429, body: { message: 'Slow down' }, headers: { 'retry-after': '120' } });
    await assert.rejects(agent.whoami(), ({ kind, fault }) => kind === 'failure' && fault.retryAfterMs === 120_000);
    b.onRequest = () => ({ status: 401, body: { message: `${KEY} is revoked` } });
    await assert.rejects(agent.whoami(), { kind: 'auth', message: /\[API key\] is revoked.*CURSOR_API_KEY/ });
  });

  it("uses the SDK's stored sign-in when it has no key, until logout", async () => {
    const stored = { version: 1, backendUrl: process.env.CURSOR_BACKEND_URL, apiKey: KEY, createdAtMs: Date.now() };
    b.write({ '.cursor/sdk/auth.json': JSON.stringify(stored) }, homedir());
    const agent = b.agent({}, { key: undefined });
    assert.equal((await agent.models()).length, 2);
    await agent.logout();
    assert.equal(existsSync(join(homedir(), '.cursor/sdk/auth.json')), false);
    await assert.rejects(agent.models(), { kind: 'auth', message: /no Cursor API key/ });

    let shown = '';
    const login = agent.login((url) => {
      shown = url;
      void agent.dispose();
    });
    await assert.rejects(login, /closed/);
    assert.ok(shown.startsWith(`${process.env.CURSOR_WEBSITE_URL}/`), shown);
  });

  it('names the package that a build for another platform lacks', async () => {
    const sdkProcess = join(b.root, 'other', 'sdk-process.cjs');
    cpSync(paths().sdkProcess, sdkProcess);
    b.write({ 'other/node_modules/@cursor/sdk/index.js': '' }, b.root);
    const message = new RegExp(`sdk-${process.platform}-${process.arch} package is missing`);
    await assert.rejects(b.agent({}, { paths: { ...paths(), sdkProcess } }).models(), { message });
  });

  posixOnly('runs on the Node of the setting, else the host, else PATH', async () => {
    const host = process.execPath;
    // This stands in for a Node that fails the probe.
    b.write({ 'old/node': '#!/bin/sh\nexit 1\n' }, b.root);
    mkdirSync(join(b.root, 'new'));
    symlinkSync(host, join(b.root, 'new/node'));
    const [old, recent] = [join(b.root, 'old'), join(b.root, 'new')];
    await assert.rejects(findNode(join(old, 'node')), { kind: 'input', message: /node_path \(.*old/ });
    try {
      process.env.PATH = old;
      assert.equal((await findNode(undefined)).path, host);
      process.execPath = join(old, 'node');
      await assert.rejects(findNode(undefined), { kind: 'input', message: /22\.14.*node_path/ });
      process.env.PATH = `${old}:${recent}`;
      assert.equal((await findNode(undefined)).path, host);
    } finally {
      process.execPath = host;
    }
  });
});

describe('a model setting', () => {
  const effort = { id: 'effort', values: [{ value: 'low' }, { value: 'high' }] };
  const big = { id: 'big-2', displayName: 'Big', aliases: ['big-latest'], parameters: [effort] };
  const auto = { id: 'default', displayName: 'Default' };

  for (const [setting, models, expected] of [
    [undefined, [big, auto], 'default'],
    [undefined, [big], 'big-2'],
    ['Auto', [big, auto], 'default'],
    ['big-latest , Effort=HIGH', [big], 'big-2,effort=high'],
    [undefined, [], /lists no model/],
    ['auto', [big], /no model "auto". Choose from: big-2/],
    ['big-2,speed=fast', [big], /no parameter "speed". Choose from: effort/],
    ['big-2,effort=max', [big], /cannot be "max". Choose from: low, high/],
    ['default,effort=high', [auto], /It has none/],
  ] as const) {
    it(`${setting} among ${models.length} gives ${expected}`, () => {
      const resolve = () => resolveModel(setting, [...models]);
      if (typeof expected === 'string') assert.equal(resolve(), expected);
      else assert.throws(resolve, { kind: 'input', message: expected });
    });
  }
});
