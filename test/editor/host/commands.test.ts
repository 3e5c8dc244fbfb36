// Runs inside the extension host, on the shop project, with an honest scripted model.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { GOAL, RIGHT } from '../../rig/shop.ts';

const repo = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
const read = (path) => readFileSync(join(repo, path), 'utf8');
const latest = () => JSON.parse(read('.cursor/loop-cursor/state.json'));
const settings = () => vscode.workspace.getConfiguration('loopCursor');
const shownText = () => vscode.window.activeTextEditor?.document.getText() ?? '';
/** Whether the command was carried out. */
const run = (name, target?) => vscode.commands.executeCommand<boolean>(`loopCursor.${name}`, target);

async function until(what, condition) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(100)) if (await condition()) return;
  assert.fail(`never happened: ${what}`);
}

describe("Loop's commands", () => {
  // The editor's own git extension would open each checkout of a run, and complain when it goes.
  before(() => vscode.workspace.getConfiguration('git').update('enabled', false, vscode.ConfigurationTarget.Global));

  it('create nothing for an unknown model', async () => {
    await settings().update('model', 'no-such-model', vscode.ConfigurationTarget.Global);
    assert.equal(await run('startGoal', GOAL), false);
    await settings().update('model', undefined, vscode.ConfigurationTarget.Global);
    assert.ok(!existsSync(join(repo, '.cursor')));
  });

  it('create nothing without git', async () => {
    const { PATH } = process.env;
    process.env.PATH = '';
    const hasStarted = await run('startGoal', GOAL);
    process.env.PATH = PATH;
    assert.deepEqual([hasStarted, existsSync(join(repo, '.cursor'))], [false, false]);
  });

  it('write config.json with the checks that Loop finds', async () => {
    assert.ok(await run('init'));
    assert.deepEqual(JSON.parse(read('.cursor/loop-cursor/config.json')).verify, ['npm test']);
    assert.equal(vscode.window.activeTextEditor?.document.languageId, 'jsonc');
  });

  it("finish a run in the background with the editor's settings, and apply it", async () => {
    await settings().update('maxCycles', 3, vscode.ConfigurationTarget.Global);
    assert.ok(await run('startGoal', GOAL));
    assert.ok(await run('background'));
    await until('the end', () => latest().status === 'complete');
    const { runId, verdict, settings: used } = latest();
    assert.deepEqual([verdict, used.max_cycles], ['verified', 3]);

    await until('the work is applied', () => run('apply', runId));
    assert.equal(read('src/price.js'), RIGHT);
    assert.equal(await run('stop'), false);
  });

  it("open a run's rules, hooks, log and plan", async () => {
    assert.ok(await run('writeRulesAndHooks'));
    const open = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));
    assert.ok(open.includes('hooks.json') && open.includes('loop-cursor-global.mdc'), String(open));
    assert.ok(await run('showLog'));
    assert.match(shownText(), /Verifying on a clean checkout/);
    assert.ok(await run('hooksDiff'));
    assert.match(shownText(), /^\+\+\+ \.cursor\/hooks\.json/m);
    assert.ok(await run('openPlan'));
    await until('the plan', () => shownText().includes('Apply the discount'));
  });

  it('leave a run that is in order as it is', async () => {
    const before = latest();
    for (const name of ['hooksStatus', 'hooksRestore', 'reset', 'trust', 'doctorOffline'])
      assert.ok(await run(name), name);
    for (const name of ['windDown', 'approve', 'deny', 'resumeWithModel']) assert.equal(await run(name), false, name);
    assert.deepEqual([latest().status, latest().head], ['complete', before.head]);
  });

  it('mark the problems of a spec, fill its gaps, and check it', async () => {
    const file = vscode.Uri.file(join(repo, 'LOOP_SPEC.md'));
    const lenses = async () => {
      const found = await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', file);
      return found.map(({ command }) => command?.command);
    };
    assert.equal(await run('verifySpec', file), false);
    writeFileSync(file.fsPath, `## Goal\n${GOAL}\n`);
    await vscode.window.showTextDocument(file);
    await until('diagnostics', () =>
      vscode.languages.getDiagnostics(file).some(({ message }) => /no Verification/.test(message)),
    );
    assert.ok((await lenses()).includes('loopCursor.draftSpec'));
    assert.ok(await run('verifySpec', file));
    assert.match(shownText(), /Line 1: .*no Verification/);

    assert.ok(await run('draftSpec', file));
    await until('no diagnostics', () => vscode.languages.getDiagnostics(file).length === 0);
    assert.ok((await lenses()).includes('loopCursor.runSpec'));
    assert.ok(await run('verifySpec', file));
    assert.match(shownText(), /## Checks\s+```\s+npm test/);
    for (const name of ['estimateSpec', 'auditSpec', 'checkSpec', 'specHistory'])
      assert.ok(await run(name, file), name);
    assert.match(shownText(), /#1 {2}success/);
    rmSync(file.fsPath);
  });

  it('install a command-line tool that runs, and replace no other', async function () {
    if (process.platform === 'win32') this.skip();
    const tool = join(homedir(), '.local/bin/loop-cursor');
    assert.ok(await run('installTool'));
    assert.equal(
      JSON.parse(execFileSync(tool, ['status', '--json'], { cwd: repo, encoding: 'utf8' })).runId,
      latest().runId,
    );
    writeFileSync(tool, 'mine');
    assert.equal(await run('installTool'), false);
    assert.equal(readFileSync(tool, 'utf8'), 'mine');
  });
});
