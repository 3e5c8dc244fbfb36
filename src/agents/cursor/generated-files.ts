import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../core/settings.ts';
import type { Overlay } from '../overlay.ts';
import type { Call } from '../port.ts';
import { HOOKS_FILE, type Hook, readProjectHooks } from './project-hooks.ts';
import { sandboxOverlay } from './sandbox.ts';

export type CallFiles = Pick<Call, 'step' | 'rules' | 'worktree' | 'cwd'>;

const MCP_FILE = '.cursor/mcp.json';
/** An ask must time out before its hook does, so that the agent is told why. */
const HOOK_GRACE_SECONDS = 60;

/** The rules and hooks of one call. The SDK reads both from the top of the worktree, whatever its working folder. */
export async function generateFiles(
  call: CallFiles,
  settings: Settings,
  hookCommand: string,
): Promise<{ overlay: Overlay; warnings: string[] }> {
  const { hooks, problems } = readProjectHooks(call.worktree);
  const own = (timeout: number): Hook => ({ command: hookCommand, timeout, failClosed: true });
  const merged = {
    ...hooks,
    sessionStart: [own(HOOK_GRACE_SECONDS), ...(hooks.sessionStart ?? [])],
    // Every tool passes through this event, so one hook process for each tool call is enough.
    preToolUse: [own(settings.gate_timeout_seconds + HOOK_GRACE_SECONDS), ...(hooks.preToolUse ?? [])],
  };
  const sandbox = await sandboxOverlay(call, settings);
  const files = [
    { path: '.cursor/rules/loop-cursor-global.mdc', text: rule(call.rules.global, []) },
    { path: `.cursor/rules/loop-cursor-phase-${call.step}.mdc`, text: rule(call.rules.step, call.rules.globs) },
    { path: HOOKS_FILE, text: hooksJson(merged) },
    ...sandbox.files,
  ];
  // The setting source that loads rules and hooks would start these servers too, unasked.
  if (!settings.mcp && existsSync(join(call.worktree, MCP_FILE))) {
    files.push({ path: MCP_FILE, text: '{ "mcpServers": {} }\n' });
  }
  return { overlay: { files, folders: sandbox.folders }, warnings: [...problems, ...sandbox.problems] };
}

/** The SDK cuts `//` and `/*` out as comments, even inside a string. */
function hooksJson(hooks: Record<string, Hook[]>): string {
  return `${JSON.stringify({ version: 1, hooks }, null, 2).replace(/\/(?=[/*])/g, '\\u002f')}\n`;
}

/** The SDK's front matter has no escapes. If a glob cannot be written there, the rule applies everywhere. */
function rule(body: string, globs: string[]): string {
  const scoped = globs.length > 0 && globs.every(isPlainGlob);
  const frontMatter = scoped ? `globs: ${globs.join(',')}\nalwaysApply: false` : 'alwaysApply: true';
  return `---\n${frontMatter}\n---\n\n${body.trim()}\n`;
}

function isPlainGlob(glob: string): boolean {
  const outsideBraces = glob.replace(/\{[^{}]*\}/g, '');
  return !/[\p{Cc}\p{Zl}\p{Zp}"'#]|---|^\s|\s$|^(true|false)?$/u.test(glob) && !/[,{}]/.test(outsideBraces);
}
