import { homedir } from 'node:os';
import { join } from 'node:path';
import { isProgram, programsOnPath } from '../src/system/environment.ts';

/** The command line of Cursor, else that of VS Code. On macOS neither is on PATH until the user asks for it. */
export function findEditor(): string | undefined {
  const candidates = Object.entries({ cursor: 'Cursor.app', code: 'Visual Studio Code.app' }).flatMap(([name, app]) => [
    ...programsOnPath(name),
    ...['/', homedir()].map((top) => join(top, 'Applications', app, 'Contents/Resources/app/bin', name)),
  ]);
  return candidates.find(isProgram);
}
