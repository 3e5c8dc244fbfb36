#!/usr/bin/env node
// Stands in for VS Code's executable, so that @vscode/test-electron can run a suite in code-server.
import { parseArgs } from 'node:util';
import { startWorkbench } from '../workbench.ts';

const SUITE_TIMEOUT_MS = 300_000;
const NOISE =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-grace|\[Service Worker|.* additional builtin extensions)/;

const { values, positionals } = parseArgs({ strict: false });
const exit = Promise.withResolvers<number>();
const workbench = await startWorkbench({
  folder: String(positionals[0]),
  developmentPath: String(values.extensionDevelopmentPath),
  testsPath: String(values.extensionTestsPath),
  async beforeOpen(page) {
    // The workbench calls these two globals during a run of extension tests.
    await page.exposeFunction('codeAutomationLog', (_level: string, parts: unknown[]) => {
      if (!NOISE.test(String(parts[0]))) console.log(...parts);
    });
    await page.exposeFunction('codeAutomationExit', exit.resolve);
  },
});
setTimeout(() => exit.reject(new Error('The suite did not end in time.')), SUITE_TIMEOUT_MS).unref();
process.exitCode = await exit.promise.finally(workbench.stop);
