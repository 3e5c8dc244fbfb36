import { join } from 'node:path';

/** A file of the build. Every bundle and chunk sits directly in `dist/`. */
export function bundled(name: 'cli.js' | 'sdk-process.cjs' | 'hook-client.cjs'): string {
  return join(import.meta.dirname, name);
}
