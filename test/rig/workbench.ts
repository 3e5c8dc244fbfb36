import type { Browser, Page } from 'playwright-core';
import { launchBrowser } from './workbench/browser.ts';
import { type CodeServer, type CodeServerOptions, startCodeServer } from './workbench/code-server.ts';
import { type Controls, controlsOf, untilReady } from './workbench/controls.ts';

export interface WorkbenchOptions extends CodeServerOptions {
  beforeOpen?: (page: Page) => unknown;
}

export interface Workbench extends CodeServer, Controls {
  page: Page;
}

/** A real VS Code workbench, in code-server and headless Chromium. The caller must `stop` it. */
export async function startWorkbench(options: WorkbenchOptions): Promise<Workbench> {
  const server = await startCodeServer(options);
  let browser: Browser | undefined;
  async function stop(): Promise<void> {
    await browser?.close();
    await server.stop();
  }

  try {
    browser = await launchBrowser();
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(60_000);
    await options.beforeOpen?.(page);
    await page.goto(server.url);
    await untilReady(page);
    return { ...server, ...controlsOf(page), page, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
