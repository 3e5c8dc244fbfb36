import type { FrameLocator, Locator, Page } from 'playwright-core';

/** What a person does in the workbench. */
export interface Controls {
  /** Runs a palette command by its whole label, such as "Loop: Start Goal". */
  runCommand: (label: string) => Promise<void>;
  /** Answers an input box. `prompt` is text that it shows, so that the answer cannot land in the closing palette. */
  type: (text: string, prompt?: string | RegExp) => Promise<void>;
  pick: (label: string) => Promise<void>;
  /** An extension's own document, two frames down. */
  webview: (extensionId?: string) => FrameLocator;
  /** Waits for a status bar item that shows `text`, and returns all that it shows. */
  statusBar: (text: string | RegExp) => Promise<string>;
  /** Such as "Light Modern". */
  setTheme: (name: string) => Promise<void>;
  reload: () => Promise<void>;
  screenshot: (path?: string) => Promise<Buffer>;
}

const PALETTE_ATTEMPTS = 10;

export function controlsOf(page: Page): Controls {
  const input = page.locator('.quick-input-widget input:is([type=text], [type=password]):visible');
  // The whole label, since the part that matches what was typed is an element of its own.
  const row = (label: string): Locator =>
    page
      .locator('.quick-input-list .monaco-list-row .label-name')
      .filter({ hasText: new RegExp(`^\\s*${label.replace(/[^\w ]/g, '\\$&')}\\s*$`) })
      .first();

  async function runCommand(label: string): Promise<void> {
    // The palette lists what was registered when it opened, so open it again until the command is there.
    for (let attempt = 1; ; attempt++) {
      try {
        await page.keyboard.press('F1');
        await input.fill(`>${label}`, { timeout: 3000 });
        return await row(label).click({ timeout: 3000 });
      } catch (cause) {
        if (attempt === PALETTE_ATTEMPTS) throw new Error(`The palette has no "${label}".`, { cause });
        await page.keyboard.press('Escape');
      }
    }
  }

  return {
    runCommand,
    async type(text, prompt = /\S/) {
      await page.locator('.quick-input-widget .quick-input-message:visible').filter({ hasText: prompt }).waitFor();
      await input.fill(text);
      await input.press('Enter');
    },
    pick: (label) => row(label).click(),
    webview: (extensionId = '') =>
      page.frameLocator(`iframe.webview.ready[src*="extensionId=${extensionId}"]`).frameLocator('#active-frame'),
    async statusBar(text) {
      const item = page.locator('.part.statusbar .statusbar-item').filter({ hasText: text }).first();
      return (await item.innerText()).trim();
    },
    async setTheme(name) {
      await runCommand('Preferences: Color Theme');
      await row(name).click();
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), runCommand('Developer: Reload Window')]);
      await untilReady(page);
    },
    screenshot: (path) => page.screenshot({ path, animations: 'disabled' }),
  };
}

export function untilReady(page: Page): Promise<void> {
  return page.locator('.monaco-workbench .part.statusbar').waitFor();
}
