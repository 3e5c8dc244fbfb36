import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import * as z from 'zod';
import { unique } from '../../core/text.ts';
import { filesIn, foldersBelow, holds } from '../folders.ts';
import type { Invocation } from '../invocation.ts';
import { qualified } from './reader.ts';
import { Report } from './report.ts';

const MAX_FILE_BYTES = 20_000_000;
const USUAL_FOLDERS = [
  'test-results',
  'test-reports',
  'TestResults',
  'reports',
  'build/test-results',
  'target/surefire-reports',
  'target/failsafe-reports',
  'target/nextest',
];

/** Notes the JUnit files that are there now. The function that it returns reads those written since. */
export function watchJunitFiles({ folders, calls, shorten, isTestFile }: Invocation): () => Report[] {
  const stampOf = (file: string): string => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? `${stats.ino} ${stats.mtimeMs} ${stats.size}` : '';
  };
  const named = calls
    .flatMap((call) => call.args)
    .flatMap((word) => /(?:^|[=:])([^=:;*]{1,200}\.xml)$/.exec(word)?.[1] ?? []);
  const candidates = (): string[] =>
    unique(folders.flatMap((folder) => [...named.map((file) => resolve(folder, file)), ...usualFiles(folder)]));
  const before = new Map(candidates().map((file) => [file, stampOf(file)]));
  return () =>
    candidates()
      .filter((file) => ![before.get(file), ''].includes(stampOf(file)))
      .flatMap((file) => reportOf(shorten(readFileSync(file, 'utf8')), isTestFile) ?? []);
}

function usualFiles(folder: string): string[] {
  const hasModules = holds(folder, 'pom.xml', 'settings.gradle', 'settings.gradle.kts');
  const modules = (hasModules ? foldersBelow(folder, 3) : []).filter((below) => holds(below, 'target', 'build'));
  const pathsIn = (below: string, pattern: RegExp): string[] =>
    filesIn(below, pattern).map((file) => join(below, file));
  return [
    ...pathsIn(folder, /^(.*[jx]unit.*|test-?results?|report)\.xml$/i),
    ...[folder, ...modules]
      .flatMap((module) => USUAL_FOLDERS.map((usual) => join(module, usual)))
      .flatMap((usual) => [usual, ...foldersBelow(usual, 1)])
      .flatMap((below) => pathsIn(below, /\.xml$/)),
  ];
}

// An element with neither attributes nor children is parsed as its text.
const element = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T>[]> =>
  z.array(z.preprocess((value) => (typeof value === 'string' ? { '#text': value } : value), schema)).default([]);
const Problem = z.object({ '@_message': z.string().default(''), '#text': z.string().default('') });
const Case = z.object({
  '@_name': z.string().default(''),
  '@_classname': z.string().default(''),
  failure: element(Problem),
  error: element(Problem),
  skipped: element(Problem),
});
interface Suite {
  testcase: z.infer<typeof Case>[];
  testsuite: Suite[];
  testsuites: Suite[];
}
const Nested = element(z.lazy(() => Suite));
const Suite: z.ZodType<Suite> = z.object({ testcase: element(Case), testsuite: Nested, testsuites: Nested });

const parser = new XMLParser({
  ignoreAttributes: false,
  parseTagValue: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

function reportOf(xml: string, isTestFile: (name: string) => boolean): Report | undefined {
  const root = rootOf(xml);
  if (!root) return undefined;
  const report = new Report('JUnit XML');
  for (const test of casesOf(root)) {
    const name = qualified(...unique([test['@_classname'], test['@_name']]));
    const [problem] = test.skipped.length > 0 ? [] : [...test.failure, ...test.error];
    if (problem) report.explain(`✖ ${name}`, ...(problem['#text'] || problem['@_message']).split(/\r?\n/));
    if (!isTestFile(test['@_name']))
      report.add(problem ? 'failed' : test.skipped.length > 0 ? 'skipped' : 'passed', name);
    else if (problem) report.add('unloaded', test['@_name']);
  }
  return report;
}

function rootOf(xml: string): Suite | undefined {
  try {
    return xml.includes('<testsuite') ? Suite.parse(parser.parse(xml)) : undefined;
  } catch {
    return undefined; // Its writer was cut off, so the exit code decides.
  }
}

function casesOf(suite: Suite): Suite['testcase'] {
  return [...suite.testcase, ...[...suite.testsuites, ...suite.testsuite].flatMap(casesOf)];
}
