// `npm run screenshots` makes the pictures in docs/images from the real product, with a scripted model.
// `npm run screenshots -- --every-state FOLDER` makes a sheet for each state instead: three themes at two widths.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Editor } from '../test/editor/editor.ts';
import { openExample } from '../test/rig/example.ts';
import { writes } from '../test/rig/shop.ts';
import { World } from '../test/rig/world.ts';
import { ROOT } from './project.ts';
import { buildVsix, thisTarget } from './vsix.ts';

const THEMES = {
  'Light Modern': 'vscode-light',
  'Dark High Contrast': 'vscode-high-contrast',
  'Dark Modern': 'vscode-dark',
};
const WIDTHS = [250, 340];
/** Long enough for times to show in the timeline. */
const PAUSE_MS = 400;

const { values } = parseArgs({ options: { 'every-state': { type: 'string' } } });
const sheets = values['every-state'];
const folder = sheets ?? join(ROOT, 'docs/images');
mkdirSync(folder, { recursive: true });
const scratch = mkdtempSync(join(tmpdir(), 'loop-screenshots-'));
const world = await World.open();
const goal = openExample(world, 'node-feature', { pauseMs: PAUSE_MS });
const editor = await Editor.open(world, await buildVsix(thisTarget(), scratch), {
  env: { CURSOR_API_KEY: undefined },
});
try {
  if (sheets) await editor.page.setViewportSize({ width: 1280, height: 1030 });
  await play();
} catch (error) {
  await editor.workbench.screenshot(join(tmpdir(), 'loop-screenshots-failure.png'));
  throw error;
} finally {
  await editor.workbench.stop();
  await world.close();
  rmSync(scratch, { recursive: true, force: true });
}

async function play(): Promise<void> {
  await editor.run('New Goal in Sidebar');
  await editor.setSidebarWidth(340);
  await editor.sees('Use an API Key');
  await shoot('signed-out');
  await editor.press('Use an API Key');
  await editor.workbench.type(world.key, 'secret storage');
  await editor.sidebar.locator('option[value="composer-2.5"]').waitFor({ state: 'attached' });
  await shoot('empty');

  const { implement } = world.model;
  const repair = Promise.withResolvers<void>();
  world.model.implement = async (turn, call) => {
    if (sheets && call === 1) {
      // The example has no remote.
      await turn.shell('git push --set-upstream origin HEAD');
      await turn.write(
        'CHANGELOG.md',
        '# Changelog\n\n## Unreleased\n\n- A commit marked with "!" is a breaking change.\n',
      );
    }
    if (call === 2) {
      turn.say('The test for 0.x versions fails, so I will look at how the major version is read.\n\n');
      await repair.promise;
    }
    await implement?.(turn, call);
  };
  await editor.box('Goal').fill(goal);
  await editor.sidebar.getByLabel('Mode').first().selectOption({ label: 'Safe' });
  await shoot('typed', 'start.png');
  await editor.press('Start Goal');
  await answer('commands', 'Run these commands', 'Allow');
  await editor.isAsked('Go ahead with this plan?');
  await shoot('plan', 'asking.png');
  await editor.press('Approve Plan');
  if (sheets) {
    await answer('command', 'git push', 'Deny');
    await answer('write', 'CHANGELOG.md', 'Deny');
  }
  await editor.sees('I will look at how');
  await shoot('running', 'running.png');
  if (sheets) {
    await (await editor.unfold('Budget and details')).scrollIntoViewIfNeeded();
    await shoot('running-below');
  }
  repair.resolve();
  await answer('result', 'Accept the result?', 'Accept');
  await editor.seesStatus('Verified');
  await editor.sees('next-version.js', editor.section('Changes'));
  await shoot('verified');
  if (sheets) return playTroubles();

  await editor.press('Review Changes');
  await editor.sees('breaking', editor.page.locator('.multiDiffEditor'));
  await tidy();
  // The editor colours the code when it has nothing else to do.
  await editor.page.waitForTimeout(8000);
  await editor.workbench.screenshot(join(folder, 'sidebar.png'));
}

/** A run that runs out of usage, and then never gets its tests to pass. */
async function playTroubles(): Promise<void> {
  const breakTheCode = writes({ 'src/next-version.js': "export const nextVersion = () => '1.0.0';\n" });
  const firstCall = world.count('implement') + 1;
  world.model.implement = (turn, call) => (call === firstCall ? turn.fail('usageExhausted') : breakTheCode(turn));
  await editor.startInSidebar(goal);
  await editor.seesStatus('Out of usage');
  await shoot('waiting');
  await editor.press('Retry Now');
  await editor.seesStatus('Blocked');
  await shoot('blocked');
  await (await editor.runRows()).first().locator('.monaco-tl-twistie').click();
  await editor.workbench.screenshot(join(folder, 'window.png'));
}

async function answer(state: string, question: string, button: string): Promise<void> {
  await editor.isAsked(question);
  await shoot(state);
  await editor.press(button);
}

/** @param file The picture's name in the docs, if they have it. */
async function shoot(state: string, file?: string): Promise<void> {
  if (!sheets && !file) return;
  await tidy();
  if (file && !sheets) return writeFileSync(join(folder, file), await sidebarPicture());

  const pictures: Buffer[] = [];
  for (const [theme, kind] of Object.entries(THEMES)) {
    await editor.workbench.runCommand('Preferences: Color Theme');
    await editor.page.getByPlaceholder('Select Color Theme').fill(theme);
    await editor.workbench.pick(theme);
    await editor.sidebar.locator(`body.${kind}`).waitFor();
    for (const width of WIDTHS) {
      await editor.setSidebarWidth(width);
      pictures.unshift(await sidebarPicture());
    }
  }
  const sheet = await editor.page
    .context()
    .browser()
    ?.newPage({ viewport: { width: 1840, height: 1020 } });
  assert.ok(sheet);
  const images = pictures.map((picture) => `<img src="data:image/png;base64,${picture.toString('base64')}">`);
  await sheet.setContent(
    `<body style="display: flex; gap: 8px; align-items: start; background: gray">${images.join('')}`,
  );
  await sheet.screenshot({ path: join(folder, `${state}.png`) });
  await sheet.close();
}

async function sidebarPicture(): Promise<Buffer> {
  const box = await editor.sidebarBox();
  // The page inside follows a resize a moment later.
  await editor.page.waitForTimeout(300);
  return editor.page.screenshot({ clip: box, animations: 'disabled' });
}

async function tidy(): Promise<void> {
  await editor.workbench.runCommand('Notifications: Clear All Notifications');
  await editor.page.mouse.move(200, 10);
}
