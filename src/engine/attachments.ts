import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { LoopError } from '../core/errors.ts';
import { code, fenced, section } from '../core/markdown.ts';
import type { RunState } from '../core/state.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { readIfPresent, readUserFile } from '../system/files.ts';

const IMAGE = /\.(png|jpe?g|gif|webp)$/i;
const MAX_FILES = 10;
const MAX_IMAGE_BYTES = 5_000_000;
/** Every call carries all of it. */
const MAX_TEXT = 50_000;

/** Reads the files that the user attached to a goal, and refuses what a prompt cannot hold. */
export async function readAttachments(
  paths: string[],
  redact: (text: string) => Promise<string>,
): Promise<{ name: string; content: string | Buffer }[]> {
  if (paths.length > MAX_FILES) throw new LoopError('input', `A goal can have at most ${MAX_FILES} attachments.`);
  const read = async (path: string): Promise<string | Buffer> => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || !IMAGE.test(path)) return redact(readUserFile(path));
    if (stats.size > MAX_IMAGE_BYTES)
      throw new LoopError('input', `${path} is too large: the limit for an image is 5 MB.`);
    return readFileSync(path);
  };
  const files = await Promise.all(
    paths.map(async (path, index) => ({ name: `${index + 1}-${basename(path)}`, content: await read(path) })),
  );
  const length = files.reduce((sum, { content }) => sum + (typeof content === 'string' ? content.length : 0), 0);
  if (length > MAX_TEXT) {
    throw new LoopError(
      'input',
      'The attached text is over 50,000 characters. Put the files in the project and name them in the goal.',
    );
  }
  return files;
}

/** The attachments as a call gets them: text in the prompt, and the paths of the images. */
export function attachmentsOf(folder: RunFolder, state: RunState): { text: string; images: string[] } {
  const pathOf = (name: string): string => folder.file(`attachments/${basename(name)}`);
  const texts = state.attachments
    .filter((name) => !IMAGE.test(name))
    .map((name) => `${code(name.replace(/^\d+-/, ''))}\n${fenced(readIfPresent(pathOf(name)) ?? '')}`);
  return {
    text: section('Attached files', ...texts),
    images: state.attachments.filter((name) => IMAGE.test(name)).map(pathOf),
  };
}
