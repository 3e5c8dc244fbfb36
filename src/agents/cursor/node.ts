import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod';
import { LoopError } from '../../core/errors.ts';
import { unique } from '../../core/text.ts';
import { childEnvironment, programsOnPath } from '../../system/environment.ts';

const NodeRuntime = z.object({ path: z.string(), version: z.string(), electron: z.boolean() });
export type NodeRuntime = z.infer<typeof NodeRuntime>;

const NEEDED = 'The Cursor SDK needs Node.js 22.14 or later';

// Below N-API 10 the SDK's native parser crashes the process. Some builds of Electron leave SQLite out.
const PROBE = `
  const { napi, bun, electron, node } = process.versions;
  if (bun || Number(napi) < 10) process.exit(1);
  require('node:sqlite');
  console.log(JSON.stringify({ path: process.execPath, version: node, electron: Boolean(electron) }));
`.replace(/\s+/g, ' ');

/** A Node.js that can run the SDK: the `node_path` setting, else the host's own, else one from PATH. */
export async function findNode(setting: string | undefined): Promise<NodeRuntime> {
  if (setting !== undefined) {
    const chosen = await probe(setting);
    if (chosen) return chosen;
    throw new LoopError(
      'input',
      `${NEEDED}, and node_path (${setting}) is not one. Correct the setting or remove it.`,
      { fix: 'node' },
    );
  }
  for (const path of unique([process.execPath, ...programsOnPath('node')])) {
    const found = await probe(path);
    if (found) return found;
  }
  throw new LoopError(
    'input',
    `${NEEDED}. Loop runs on ${process.versions.node} and found no newer one on PATH. Install one, or name one in the node_path setting.`,
    { fix: 'node' },
  );
}

/** Asks the program itself, which also sees through a version manager's shim. */
async function probe(path: string): Promise<NodeRuntime | undefined> {
  const options = { env: childEnvironment({ ELECTRON_RUN_AS_NODE: '1' }), timeout: 20_000, windowsHide: true };
  try {
    const { stdout } = await promisify(execFile)(path, ['-e', PROBE], options);
    return NodeRuntime.parse(JSON.parse(stdout.trim().split('\n').at(-1) ?? ''));
  } catch {
    return undefined;
  }
}
