import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, FrameLocator, Locator } from 'playwright-core';
import { startWorkbench, type Workbench, type WorkbenchOptions } from '../rig/workbench.ts';
import type { World } from '../rig/world.ts';

const PATIENCE_MS = 60_000;

/** Loop in a real workbench, in the words of its user. */
export class Editor {
  readonly workbench: Workbench;
  readonly sidebar: FrameLocator;

  private constructor(workbench: Workbench) {
    this.workbench = workbench;
    this.sidebar = workbench.webview('loop-cursor');
  }

  /** Opens the world's project with the packaged extension, for the same user as the world's terminal. */
  static async open(world: World, vsix: string, options: Partial<WorkbenchOptions> = {}): Promise<Editor> {
    const env = { ...world.env, XDG_DATA_HOME: join(world.home, '.local/share'), ...options.env };
    return new Editor(await startWorkbench({ ...options, folder: world.repo, vsix, env }));
  }

  get page(): Workbench['page'] {
    return this.workbench.page;
  }

  /** The box of the palette, of a picker or of a prompt. */
  get input(): Locator {
    return this.page.locator('.quick-input-box input');
  }

  run(title: string): Promise<void> {
    return this.workbench.runCommand(`Loop: ${title}`);
  }

  async startGoal(goal: string): Promise<void> {
    await this.run('Start Goal');
    await this.workbench.type(goal, 'What should be true');
  }

  async startInSidebar(goal: string, mode = 'Auto'): Promise<void> {
    await this.run('New Goal in Sidebar');
    await this.box('Goal').fill(goal);
    await this.sidebar.getByLabel('Mode').first().selectOption({ label: mode });
    await this.press('Start Goal');
  }

  box(label: string): Locator {
    return this.sidebar.getByRole('textbox', { name: label, exact: true });
  }

  section(title: string): Locator {
    return this.sidebar.getByRole('region', { name: title, exact: true });
  }

  async unfold(title: string): Promise<Locator> {
    const heading = this.section(title).getByRole('heading').getByRole('button');
    if ((await heading.getAttribute('aria-expanded')) === 'false') await heading.click();
    return this.section(title);
  }

  press(button: string): Promise<void> {
    return this.sidebar.getByRole('button', { name: button, exact: true }).first().click();
  }

  sees(text: string | RegExp, within: Locator | FrameLocator = this.sidebar): Promise<void> {
    return within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits for the sidebar's headline, such as "Verified". */
  seesStatus(text: string | RegExp): Promise<void> {
    return this.sidebar.getByRole('status').filter({ hasText: text }).waitFor();
  }

  isAsked(text: string | RegExp): Promise<void> {
    return this.sees(text, this.section('Question'));
  }

  /** Toasts time out and hide one another, so these are read in the list of all notifications. */
  async notifications<Result>(text: string | RegExp, use: (rows: Locator) => Promise<Result>): Promise<Result> {
    const center = this.page.locator('.notifications-center');
    const rows = center.locator('.notification-list-item').filter({ hasText: text });
    // The list closes by itself whenever it has become empty.
    for (const deadline = Date.now() + PATIENCE_MS; !(await rows.first().isVisible()); await sleep(100)) {
      assert.ok(Date.now() < deadline, `No notification says ${text}`);
      if (!(await center.isVisible())) await this.page.locator('#status\\.notifications').click();
    }
    const result = await use(rows);
    await center.locator('.codicon-notifications-hide').dispatchEvent('click');
    return result;
  }

  /** Waits for a notification, and returns how many there are like it. */
  isTold(text: string | RegExp): Promise<number> {
    return this.notifications(text, (rows) => rows.count());
  }

  answerNotification(text: string | RegExp, button: string): Promise<void> {
    return this.notifications(text, (rows) => rows.first().getByRole('button', { name: button, exact: true }).click());
  }

  answerDialog(button: string): Promise<void> {
    return this.page.locator('.monaco-dialog-box').getByRole('button', { name: button, exact: true }).click();
  }

  seesTab(title: string | RegExp): Promise<void> {
    return this.page.locator('.tabs-container .tab.active').filter({ hasText: title }).waitFor();
  }

  /** Opens the tree of runs, and returns its rows. */
  async runRows(): Promise<Locator> {
    const heading = this.page.locator('.pane-header[aria-label^="Runs"]');
    if ((await heading.getAttribute('aria-expanded')) === 'false') await heading.click();
    return this.page.locator('.pane', { has: heading }).getByRole('treeitem');
  }

  async sidebarBox(): Promise<{ x: number; y: number; width: number; height: number }> {
    return (await this.page.locator('.part.sidebar').boundingBox())!;
  }

  async setSidebarWidth(width: number): Promise<void> {
    const box = await this.sidebarBox();
    const { mouse } = this.page;
    await mouse.move(box.x + box.width + 1, 300);
    await mouse.down();
    await mouse.move(box.x + width + 1, 300, { steps: 2 });
    await mouse.up();
    await mouse.move(200, 10);
  }

  /** The sidebar's document, to run a script in. */
  async sidebarFrame(): Promise<Frame> {
    return (await (await this.sidebar.locator('main').elementHandle()).ownerFrame())!;
  }

  /** What the editor itself has measured: loading the bundle, and the call of `activate`. */
  async activationMs(): Promise<number> {
    await this.workbench.runCommand('Developer: Show Running Extensions');
    const row = this.page.locator('.runtime-extensions-editor .extension').filter({ hasText: 'Loop' });
    const figure = row.locator('.activation-time').filter({ hasText: /\d\s*ms/ });
    // The list has the slowest first, and makes only the rows that are in sight.
    await this.page.locator('.runtime-extensions-editor').hover();
    for (let turn = 0; turn < 100 && !(await figure.isVisible()); turn++) {
      await this.page.mouse.wheel(0, turn % 20 < 10 ? 200 : -200);
      await this.page.waitForTimeout(200);
    }
    return Number(/(\d+)\s*ms/.exec(await figure.innerText())![1]);
  }
}
