import { basename, dirname } from 'node:path';
import type { Check } from '../../core/check.ts';
import { programsOnPath } from '../../system/environment.ts';
import { holds } from '../folders.ts';

export interface Place {
  /** The folder that may hold a project. */
  folder: string;
  /** Where commands start. */
  cwd: string;
  top: string;
}

/** A command and the folder that it must run in. */
export interface Step {
  folder: string;
  command: string;
}

export interface Project {
  setup: Step[];
  checks: (Step & Pick<Check, 'kind'>)[];
}

/** Recognises one kind of project. */
export type Toolchain = (place: Place) => Project | undefined;

/** Where a program is installed for every project, if it is. */
export function installedProgram(name: string): string | undefined {
  return programsOnPath(name).find((path) => !belongsToOneProject(dirname(path)));
}

/** Whether an entry of PATH is a virtual environment's, or a package's. */
export function belongsToOneProject(bin: string): boolean {
  return holds(dirname(bin), 'pyvenv.cfg') || basename(dirname(bin)) === 'node_modules';
}
