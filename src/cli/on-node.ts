import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { findNode } from '../agents/cursor/node.ts';
import { bundled } from '../system/bundle.ts';

/** Runs this command again on Node. Neither the SDK nor the way that Loop starts processes works on every Bun. */
export async function restartOnNode(args: string[]): Promise<void> {
  const { path } = await findNode(process.env.LOOP_CURSOR_NODE_PATH);
  const child = spawn(path, [bundled('cli.js'), ...args], { stdio: 'inherit' });
  // Ctrl+C reaches the child by itself too, which would take a second SIGINT for an order to quit at once.
  process.on('SIGINT', () => child.kill('SIGTERM'));
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const [code] = (await once(child, 'exit')) as [number | null];
  process.exitCode = code ?? 1;
}
