import { realpathSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unique } from '../core/text.ts';
import { gitPath } from '../system/paths.ts';
import { type Call, callsIn } from './calls.ts';
import { holds } from './folders.ts';
import { scriptsCalledBy, scriptsRunBy } from './scripts.ts';
import { readPackage } from './toolchains/package-json.ts';

/** What can be known about a command before it runs, for making sense of its output. */
export interface Invocation {
  command: string;
  /** The command, and the package scripts that it runs. */
  sources: string[];
  calls: Call[];
  /** Where it starts, and where it goes with `cd`. */
  folders: string[];
  /** Whether a path that the command names is there. */
  exists: (path: string) => boolean;
  isTestFile: (name: string) => boolean;
  /** Makes the checkout's paths relative, so that the text is the same in every checkout. */
  shorten: (text: string) => string;
}

export function invocationOf(command: string, cwd: string, top: string): Invocation {
  const sources = [command];
  const folders = [cwd];
  // The loop goes on through the scripts that it adds.
  for (const source of sources) {
    for (const call of callsIn(source)) {
      const here = folders.at(-1) ?? cwd;
      if (call.program === 'cd') folders.push(resolve(here, call.args[0] ?? '.'));
      const scripts = source === command ? (readPackage(here)?.scripts ?? {}) : {};
      const names = scriptsCalledBy(call, scripts).flatMap((name) => scriptsRunBy(name, scripts));
      sources.push(...names.map((name) => scripts[name] ?? '').filter((script) => !sources.includes(script)));
    }
  }

  const calls = sources.flatMap(callsIn);
  const exists = (path: string): boolean => folders.some((folder) => holds(isAbsolute(path) ? '' : folder, path));
  const givenToNode = calls.filter(({ args }) => args.includes('--test')).flatMap(({ args }) => args);
  const isTestFile = (name: string): boolean => {
    if (givenToNode.some((arg) => arg.replace(/^\.\/|\/$/g, '') === name) && exists(name)) return true;
    if (!/\.[cm]?[jt]sx?$/.test(name) || name.length > 250) return false;
    // In a workspace the path starts from a folder that the output does not name.
    const looksLikeOne = /^\S*(\btests?[/\\.-]|[._-](test|spec)\.)\S*$/.test(name);
    return looksLikeOne || (exists(name) && !/^(src|lib)\//.test(name));
  };
  return { command, sources, calls, folders, exists, isTestFile, shorten: shortener(cwd, top) };
}

function shortener(cwd: string, top: string): (text: string) => string {
  const spellings = (folder: string): string[] =>
    unique([realpathSync.native(folder), folder]).flatMap((path) => [`${pathToFileURL(path).href}/`, path + sep]);
  const up = gitPath(cwd, top);
  const replacements = [
    ...spellings(cwd).map((path) => [path, ''] as const),
    ...(up === '' ? [] : spellings(top).map((path) => [path, `${up}/`] as const)),
  ];
  return (text) => replacements.reduce((shorter, [path, relative]) => shorter.replaceAll(path, relative), text);
}
