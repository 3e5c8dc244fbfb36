// `npm run demo [-- [EXAMPLE] [--editor]]` runs a whole goal with no account.
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { EXAMPLES, openExample } from '../test/rig/example.ts';
import { startCodeServer, writeUserSettings } from '../test/rig/workbench/code-server.ts';
import { World } from '../test/rig/world.ts';
import { findEditor } from './editor.ts';
import { build } from './project.ts';
import { buildVsix, thisTarget } from './vsix.ts';

const WATCHABLE_PAUSE_MS = 1500;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { editor: { type: 'boolean' } } });
const [example = 'node-feature'] = positionals;
if (!EXAMPLES.includes(example)) {
  console.error(`There is no example "${example}". Choose one of ${EXAMPLES.join(', ')}.`);
  process.exit(2);
}

const world = await World.open();
const goal = openExample(world, example, { pauseMs: values.editor ? WATCHABLE_PAUSE_MS : 0 });
const interrupted = once(process, 'SIGINT');
try {
  await (values.editor ? showInEditor() : showInTerminal());
} finally {
  console.log(`\nThe project's copy is in ${world.repo}`);
  console.log('There, `git log --all --patch` shows the work, and .cursor/loop-cursor/runs holds the report.');
  console.log(`All that the demo made is in ${world.root}, which you can delete.`);
  await world.close({ keep: true });
}

function introduce(): void {
  console.log('\nOnly the model is scripted. Loop, the Cursor SDK, git and the tests are real.');
  console.log(`\nGoal: ${goal}\n`);
}

async function showInTerminal(): Promise<void> {
  await build();
  introduce();
  const [node, ...cli] = world.command;
  const { exitCode = 1 } = await execa(node, [...cli, 'run', '--goal', goal], {
    cwd: world.repo,
    env: { ...world.env, TERM: process.env.TERM, NO_COLOR: process.env.NO_COLOR },
    extendEnv: false,
    stdio: ['ignore', 'inherit', 'inherit'],
    reject: false,
  });
  process.exitCode = exitCode;
}

async function showInEditor(): Promise<void> {
  const vsix = await buildVsix(thisTarget(), world.root);
  const settings = { 'loopCursor.userRequest': goal };
  const editor = findEditor();
  const server = editor ? undefined : await startCodeServer({ folder: world.repo, vsix, settings, env: world.env });
  if (editor) await openDesktop(editor, vsix, settings);
  introduce();
  if (server) console.log(`Open ${server.url}`);
  console.log('In the editor, press F1, run "Loop: Start Goal" and give it that goal. Ctrl+C here ends the demo.');
  await interrupted;
  await server?.stop();
}

/** A second instance, which shares nothing with the user's own. */
async function openDesktop(editor: string, vsix: string, settings: object): Promise<void> {
  const userData = join(world.root, 'editor');
  writeUserSettings(userData, settings);
  const profile = [`--user-data-dir=${userData}`, `--extensions-dir=${join(world.root, 'extensions')}`];
  // X11 would look for its cookie in the throw-away home.
  const env = { ...world.env, XAUTHORITY: process.env.XAUTHORITY ?? join(homedir(), '.Xauthority') };
  const start = execa({ env, stdio: 'inherit' });
  await start(editor, [...profile, '--install-extension', vsix]);
  await start(editor, [...profile, '--use-inmemory-secretstorage', '--disable-workspace-trust', world.repo]);
}
