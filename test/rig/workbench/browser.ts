import { type Browser, chromium } from 'playwright-core';
import { isProgram, programsOnPath } from '../../../src/system/environment.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const MAC_APPS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/** Headless, and able to reach nothing but loopback. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: findBrowser(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

export function findBrowser(): string {
  const browser = process.env.CHROMIUM ?? [...NAMES.flatMap(programsOnPath), ...MAC_APPS].find(isProgram);
  if (!browser) throw new Error('There is no Chromium or Chrome. Install one, or name it in CHROMIUM.');
  return browser;
}
