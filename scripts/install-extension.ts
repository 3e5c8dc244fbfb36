// `npm run install-extension` builds the extension for this platform and installs it.
import { findEditor } from './editor.ts';
import { ROOT, run } from './project.ts';
import { buildVsix, thisTarget } from './vsix.ts';

const vsix = await buildVsix(thisTarget(), ROOT);
const editor = findEditor();
const result = editor ? await run(editor, ['--install-extension', vsix, '--force'], { reject: false }) : undefined;

if (result && !result.failed) {
  console.log('Loop is installed. Reload the editor, then run "Loop: Start Goal" from its command palette.');
} else {
  console.error(editor ? `${editor} could not install the extension.` : 'Neither `cursor` nor `code` is on PATH.');
  console.error(`In the editor, run "Extensions: Install from VSIX..." and choose ${vsix}`);
  process.exitCode = 1;
}
