import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Gives each test of the enclosing suite an empty project and an empty home folder. */
export function useFolders() {
  const folders = { root: '', project: '', home: '' };
  const names = ['HOME', 'USERPROFILE', 'XDG_DATA_HOME'];
  let saved: (string | undefined)[] = [];
  beforeEach(() => {
    const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'loop-config-')));
    Object.assign(folders, { root, project: join(root, 'project'), home: join(root, 'home') });
    for (const folder of [folders.project, folders.home]) mkdirSync(folder);
    saved = names.map((name) => process.env[name]);
    for (const name of names) process.env[name] = folders.home;
  });
  afterEach(() => {
    for (const [index, name] of names.entries()) {
      if (saved[index] === undefined) delete process.env[name];
      else process.env[name] = saved[index];
    }
    rmSync(folders.root, { recursive: true });
  });
  return folders;
}

export function put(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}
