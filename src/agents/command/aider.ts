import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { coerce, lt } from 'semver';
import { LoopError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { readIfPresent } from '../../system/files.ts';
import { runShell } from '../../system/shell.ts';
import { Tail } from '../tail.ts';
import type { Preset } from './preset.ts';
import { commandLine, modelFlags } from './program.ts';

const OLDEST = '0.77.0';
const INSTALL = `Install Aider ${OLDEST} or later: https://aider.chat/docs/install.html`;
/** With no key, Aider takes "yes" for a sign-up at OpenRouter, and waits minutes for a browser. */
const SIGNING_UP = /finish in the browser/;
const NO_KEY = 'Aider has no API key for a model. Set one: https://aider.chat/docs/config/api-keys.html';

const FLAGS = [
  // It agrees to edit files. With this flag Aider still runs none of the model's shell commands.
  ['--yes-always', '--no-suggest-shell-commands', '--no-auto-lint', '--no-auto-test', '--no-detect-urls'],
  ['--no-auto-commits', '--no-dirty-commits', '--no-gitignore', '--no-restore-chat-history', '--no-watch-files'],
  // Each of these would ask something, and take "yes" for the user's answer.
  ['--no-analytics', '--no-check-update', '--no-show-release-notes', '--no-show-model-warnings'],
  ['--no-pretty', '--no-fancy-input', '--stream', '--encoding=utf-8'],
].flat();

export const aider: Preset = {
  async check() {
    const output = new Tail(2000);
    await runShell(commandLine('aider', ['--version'], INSTALL), {
      runId: 'aider-version',
      cwd: homedir(),
      timeoutMs: 60_000,
      signal: new AbortController().signal,
      onOutput: (text) => output.add(text),
    });
    const version = coerce(/^\S+ v?(\d\S*)\s*$/m.exec(output.text)?.[1]);
    if (!version) throw new LoopError('input', `\`aider --version\` printed "${oneLine(output.text)}". ${INSTALL}`);
    if (lt(version, OLDEST)) throw new LoopError('input', `Aider ${version.version} is too old. ${INSTALL}`);
  },

  caches: ['.aider.tags.cache.v3', '.aider.tags.cache.v4'],

  advice: [
    'You cannot run commands here. That does not block you: Loop runs the checks, and tells you what fails.',
    "To see a file, name it by its path from the repository's top, and it is added to the chat.",
    'Edits in such a reply are dropped, so send them again afterwards. The report follows your last edit.',
  ].join(' '),

  launch({ call, folder, promptFile, fail }) {
    const exchanges = join(folder, 'llm-history.txt');
    const args = [
      ...FLAGS,
      ...modelFlags(call, new Map([['effort', '--reasoning-effort']])),
      ...(call.step === 'design' || call.step === 'review' ? ['--chat-mode=ask'] : []),
      `--chat-history-file=${join(folder, 'chat-history.md')}`,
      `--input-history-file=${join(folder, 'input-history.txt')}`,
      `--llm-history-file=${exchanges}`,
      `--message-file=${promptFile}`,
    ];
    return {
      command: commandLine('aider', args, INSTALL),
      // Aider would open every address that an error names in the user's browser.
      env: { BROWSER: 'true', PYTHONUNBUFFERED: '1', PYTHONUTF8: '1', ...gitIdentity() },
      read(stdout) {
        if (SIGNING_UP.test(stdout) && !existsSync(exchanges)) fail({ kind: 'auth', message: NO_KEY });
        return stdout;
      },
      reply: () => modelReplies(readIfPresent(exchanges) ?? ''),
    };
  },
};

/** Aider exits with 0 after a limit or a refused key. Its log of exchanges shows whether the model answered. */
function modelReplies(log: string): string | undefined {
  const replies = log
    .split(/^(?=(?:TO LLM|LLM RESPONSE) \S+$)/m)
    .filter((entry) => entry.startsWith('LLM RESPONSE'))
    .map((entry) => [...entry.matchAll(/^ASSISTANT ?(.*)$/gm)].map(([, line]) => line).join('\n'));
  return replies.at(-1) ? replies.filter(Boolean).join('\n\n') : undefined;
}

/** Finding no identity, Aider writes a made-up one to the git config that the worktree shares with the user. */
function gitIdentity(): Record<string, string> {
  const next = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: String(next + 2),
    [`GIT_CONFIG_KEY_${next}`]: 'user.name',
    [`GIT_CONFIG_VALUE_${next}`]: 'Loop',
    [`GIT_CONFIG_KEY_${next + 1}`]: 'user.email',
    [`GIT_CONFIG_VALUE_${next + 1}`]: 'loop@localhost',
  };
}
