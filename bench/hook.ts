import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../scripts/project.ts';
import { quote } from '../src/system/shell.ts';
import { honest } from '../test/rig/shop.ts';
import { compare, type Figure, inWorld, timed } from './measure.ts';

const PEER = `${quote(process.execPath)} ${quote(join(ROOT, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js'))} hook --cursor`;

/** Both hooks get the same payloads, in the middle of a real call. */
export function measure(): Promise<Figure[]> {
  return inWorld(async (w) => {
    const figures: Figure[] = [];
    w.project();
    w.model.implement = async (turn) => {
      const [cwd] = turn.context.env.workspacePaths;
      const hooks = JSON.parse(w.read(join(cwd, '.cursor/hooks.json'))) as {
        hooks: { preToolUse: [{ command: string }] };
      };
      const source = (bytes: number): object => ({
        file_path: join(cwd, 'src/big.js'),
        content: 'export const price = sum(items) * 0.9;\n'.repeat(bytes / 39),
      });
      for (const [what, tool_name, tool_input] of [
        ['a command', 'Shell', { command: 'npm test 2>&1 | tail -20 && git status --short', cwd: '' }],
        ['a 10 KB write', 'Write', source(10_000)],
        ['a 100 KB write', 'Write', source(100_000)],
      ] as const) {
        const payload = JSON.stringify({
          hook_event_name: 'preToolUse',
          conversation_id: 'bench',
          workspace_roots: [cwd],
          cwd,
          tool_name,
          tool_input,
        });
        const decide = (command: string) => (): Promise<number> =>
          timed(async () => {
            const child = spawn('/bin/sh', ['-c', `exec ${command}`], { cwd, env: w.env });
            child.stdin.end(payload);
            const [answer] = await Promise.all([text(child.stdout), once(child, 'close')]);
            assert.ok(child.exitCode === 0 && !answer.includes('deny'), answer);
          });
        const times = await compare(31, decide(hooks.hooks.preToolUse[0].command), decide(PEER));
        figures.push({ what: `One hook decision on ${what}, against cc-safety-net`, ...times, atMost: 0.25 });
      }
      await honest.implement(turn);
    };
    w.assertComplete(await w.goal());
    return figures;
  });
}
