import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { LoopError, messageOf } from '../core/errors.ts';
import { FORMAT_VERSION, RunState } from '../core/state.ts';
import { summaryOf } from '../core/summary.ts';
import { oneLine } from '../core/text.ts';
import { namesIn, readIfPresent, writeWhole } from '../system/files.ts';
import { LOOP_FOLDER } from '../system/paths.ts';

const RUN_ID = /^\d{8}-\d{6}-[\da-f]{5}$/;

/** Where one run is stored, inside the user's checkout. */
export class RunFolder {
  readonly checkout: string;
  readonly runId: string;
  readonly path: string;

  constructor(checkout: string, runId: string) {
    this.checkout = checkout;
    this.runId = runId;
    this.path = join(runsFolder(checkout), runId);
  }

  /** The absolute path of a file of this run, such as `report.md` or a check's `log`. */
  file(name: string): string {
    return join(this.path, name);
  }

  has(name: string): boolean {
    return existsSync(this.file(name));
  }

  write(name: string, text: string | Buffer): void {
    // The user may have cleaned their checkout since the last write.
    makeLoopFolder(this.checkout);
    writeWhole(this.file(name), text);
  }

  /** The names in one of the run's subfolders. */
  list(folder: string): string[] {
    return namesIn(this.file(folder));
  }

  /** Falls back to the backup when `state.json` is damaged. */
  load(): RunState {
    try {
      return this.read('state.json');
    } catch (damage) {
      if (damage instanceof LoopError) throw damage;
      try {
        return this.read('state.json.bak');
      } catch {
        const cause = oneLine(damage instanceof z.ZodError ? z.prettifyError(damage) : messageOf(damage));
        throw new LoopError(
          'failure',
          `${this.file('state.json')} and its backup are damaged (${cause}). Copy the newest file in savepoints/ over it.`,
        );
      }
    }
  }

  read(name: string): RunState {
    const stored: unknown = JSON.parse(readIfPresent(this.file(name)) ?? 'null');
    const { data: version } = RunState.shape.serial.safeParse(Reflect.get(Object(stored), 'version'));
    if (version !== undefined && version > FORMAT_VERSION) {
      throw new LoopError('input', `Run ${this.runId} was stored by a newer Loop (format ${version}). Update Loop.`);
    }
    // Compiling a parser takes longer than one parse does.
    return RunState.parse(stored, { jitless: true });
  }

  /** The summary leads the file for the sake of `jq`; reading ignores it. */
  save(state: RunState): void {
    const text = `${JSON.stringify({ ...summaryOf(state), ...state }, null, 1)}\n`;
    this.write('state.json', text);
    // The backup is as new as the state, so that falling back to it repeats no step.
    writeWhole(this.file('state.json.bak'), text, { fsync: false });
    if (runIds(this.checkout)[0] === this.runId) {
      writeWhole(join(this.checkout, LOOP_FOLDER, 'state.json'), text, { fsync: false });
    }
  }
}

/** Makes Loop's folder, in which git sees nothing but the configuration. */
export function makeLoopFolder(project: string): void {
  const ignore = join(project, LOOP_FOLDER, '.gitignore');
  if (statSync(ignore, { throwIfNoEntry: false })?.size) return;
  mkdirSync(dirname(ignore), { recursive: true });
  writeFileSync(ignore, '*\n!/config.json\n');
}

function runsFolder(checkout: string): string {
  return join(checkout, LOOP_FOLDER, 'runs');
}

/** Newest first. Ids sort by time, so this opens no run. */
export function runIds(checkout: string): string[] {
  return namesIn(runsFolder(checkout))
    .filter((name) => RUN_ID.test(name))
    .toSorted()
    .toReversed();
}
