import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { LiveResult } from '../../../src/core/check.ts';
import { type CheckOptions, runCheck } from '../../../src/checks/run.ts';

/** An object is written as JSON, and a text that starts with `#!` as a program. */
export type Files = Record<string, string | object>;

const made: string[] = [];
const originalEnvironment = new Map<string, string | undefined>();

export function project(files: Files = {}): string {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'loop-checks-')));
  made.push(top);
  write(top, files);
  return top;
}

export function write(top: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

export function setEnvironment(variables: Record<string, string>): void {
  for (const name of Object.keys(variables)) {
    if (!originalEnvironment.has(name)) originalEnvironment.set(name, process.env[name]);
  }
  Object.assign(process.env, variables);
}

/** Leaves only these programs on PATH. */
export function install(programs: string[]): void {
  setEnvironment({ PATH: project(Object.fromEntries(programs.map((name) => [name, '#!/bin/sh\n']))) });
}

export function cleanUp(): void {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
  for (const [name, value] of originalEnvironment) {
    if (value === undefined) Reflect.deleteProperty(process.env, name);
    else process.env[name] = value;
  }
  originalEnvironment.clear();
}

export function run(top: string, command: string, options: Partial<CheckOptions> = {}): Promise<LiveResult> {
  return runCheck(command, {
    runId: 'checks-test',
    cwd: top,
    top,
    userCheckout: join(top, '..', 'user-checkout'),
    timeoutMs: 20_000,
    signal: new AbortController().signal,
    log: join(top, 'logs', 'check.log'),
    redact: (text) => Promise.resolve(text),
    ...options,
  });
}

/** "failed 1/2/0": the outcome, then how many tests passed, failed and were skipped. */
export function inShort({ outcome, tests }: LiveResult): string {
  return tests ? `${outcome} ${tests.passed}/${tests.failed}/${tests.skipped}` : outcome;
}
