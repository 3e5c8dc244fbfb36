import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { readSpec } from '../../config/spec/read.ts';
import { LoopError, messageOf } from '../../core/errors.ts';
import { plural, unique } from '../../core/text.ts';
import { estimate } from '../../engine/estimate.ts';
import { installSpecSkill, saveDraft, startDraft } from '../../engine/specs/drafting.ts';
import { passesOf, runSpecPass } from '../../engine/specs/passes.ts';
import { readinessOf } from '../../engine/specs/readiness.ts';
import { requireSpec, SPEC_FILE } from '../../engine/specs/reading.ts';
import { readUserFile } from '../../system/files.ts';
import { findCheckout } from '../../system/paths.ts';
import { askBeforeStart } from '../consent.ts';
import { conclude, runToEnd } from '../follow.ts';
import { type Common, collect, subcommand, wholeNumber } from '../options.ts';
import { print, printJson, table } from '../output.ts';
import { hostOf, withSettingFlags } from '../setting-flags.ts';

export function register(program: Command): void {
  const spec = program.command('spec').description('work with a LOOP_SPEC.md');
  const onFile = (name: string, description: string): Command =>
    subcommand(spec, name, description).argument('[file]', 'the spec', SPEC_FILE);

  onFile('verify', 'print what Loop understands, or each problem with its line').action(verify);
  withSettingFlags(
    subcommand(spec, 'new', 'draft a spec from the design step, or fill the gaps in one')
      .argument('[goal]')
      .option('--file <file>', 'the spec', SPEC_FILE)
      .action(draft),
  );
  onFile('run', 'verify once, with no agent, and print JSON: success (exit 0), continue (1) or stop-escalate (2)')
    .option('--reset', 'count iterations from 1 again')
    .action(pass);
  onFile('status', 'show the history of "spec run"').action(status);
  onFile('cost', 'estimate the tokens of a run')
    .option('--edit-tokens <count>', 'tokens for one implement call', wholeNumber)
    .action(cost);
  onFile('audit', 'score how ready the project is, from 0 to 100')
    .option('--badge', 'print a Markdown badge')
    .action(audit);
  subcommand(spec, 'install', "teach this project's agents to write and run specs")
    .option('--tool <name>', 'a tool, or "all"; repeatable (default: the tools whose folder is here)', collect)
    .option('--global', 'install in your home folder')
    .action(install);
}

function verify(file: string, { json }: Common): void {
  const { understood, problems } = readSpec(textOf(file));
  const { allowed, forbidden, maxCycles = null, noProgress = null, goal, checks, rubric, budget } = understood;
  if (problems.length > 0) process.exitCode = 1;
  const scope = {
    allowed: unique([...allowed.paths, ...allowed.prose]),
    forbidden: unique([...forbidden.paths, ...forbidden.prose]),
  };
  if (json)
    return printJson({
      ...understood,
      maxCycles,
      noProgress,
      ...scope,
      enforced: { allowed: allowed.paths, forbidden: forbidden.paths },
      problems,
    });
  if (problems.length > 0)
    return print(problems.map(({ line, message }) => `${file}:${line}: ${message}`).join('\n'), 'red');

  const rows = (label: string, values: string[], remark = ''): string[][] =>
    values.map((value) => [label, value.replace(/\s*\n\s*/g, ' ') + remark]);
  print(
    table([
      ...rows('Goal', [goal]),
      ...rows('Check', checks),
      ...rows('Rubric', rubric, ' (judged by a model)'),
      ...rows('Cap', [`${maxCycles} iterations, or ${noProgress} in a row without progress`]),
      ...rows(
        'Budget',
        Object.entries(budget).map(([unit, amount]) => `${amount} ${unit}`),
      ),
      ...rows('Allowed', allowed.paths, ' (enforced)'),
      ...rows('Allowed', allowed.prose),
      ...rows('Forbidden', forbidden.paths, ' (enforced)'),
      ...rows('Forbidden', forbidden.prose),
      ...rows('Escalation', [understood.escalation]),
    ]),
  );
}

async function draft(goal: string | undefined, options: Common & { file: string }): Promise<void> {
  const host = hostOf(options);
  await askBeforeStart(host);
  const handle = await startDraft(host, options.file, goal);
  const state = await runToEnd(handle, options);
  if (!saveDraft(state, options.file)) return conclude(handle, state, options);
  if (!options.json) print(`Wrote ${options.file}. Read it, then: loop-cursor run --spec ${options.file}\n`);
  verify(options.file, options);
}

async function pass(file: string, options: { reset?: boolean }): Promise<void> {
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort(new LoopError('failure', 'The pass was stopped.')));
  try {
    const spec = requireSpec(textOf(file), file);
    const {
      pass: { status, iteration, reason },
      results,
    } = await runSpecPass(hostOf({}), { file, spec, reset: options.reset ?? false, signal: stop.signal });
    const checks = results.map(({ command, outcome, exitCode, excerpt }) => ({
      command,
      outcome,
      exitCode,
      output: excerpt,
    }));
    const escalation = status === 'stop-escalate' ? spec.escalation : undefined;
    printJson({ status, iteration, maxIterations: spec.maxCycles, reason, checks, rubric: spec.rubric, escalation });
    process.exitCode = ['success', 'continue', 'stop-escalate'].indexOf(status);
  } catch (error) {
    // The tool that drives the loop reads only this, and exit code 1 would tell it to go on.
    printJson({ status: 'stop-escalate', reason: messageOf(error) });
    process.exitCode = 2;
  }
}

function status(file: string, { json }: Common): void {
  textOf(file);
  const passes = passesOf(hostOf({}), file).map(({ at, iteration, status, reason }) => ({
    at: new Date(at).toISOString(),
    iteration,
    status,
    reason,
  }));
  if (json) printJson({ passes });
  else
    print(
      table(passes.map((one) => [one.at, `#${one.iteration}`, one.status, one.reason])) ||
        'This spec has not been run yet.',
    );
}

function cost(file: string, { json, editTokens }: Common & { editTokens?: number }): void {
  const { maxCycles } = requireSpec(textOf(file), file);
  const estimated = estimate(findCheckout(process.cwd()), { isSpec: true, maxCycles, editTokens });
  const row = (label: string, { calls, tokens }: { calls: number; tokens: number }): string[] => [
    label,
    plural(calls, 'call'),
    `about ${plural(tokens, 'token')}`,
  ];
  return json
    ? printJson(estimated)
    : print(`${table([row('Best', estimated.best), row('Worst', estimated.worst)])}\n${estimated.basis}`);
}

function audit(file: string, { json, badge }: Common & { badge?: boolean }): void {
  const readiness = readinessOf(process.cwd(), resolve(file));
  if (json) return printJson(readiness);
  const rows = readiness.items.map(({ name, points, met, fix }) => [
    `${met ? points : 0}/${points}`,
    name,
    met ? '' : fix,
  ]);
  print(badge ? readiness.badge : `Readiness: ${readiness.score}/100\n${table(rows)}`);
}

function install({ tool, global = false, json }: Common & { tool?: string[]; global?: boolean }): void {
  const folder = findCheckout(process.cwd()) ?? process.cwd();
  const names = tool?.flatMap((list) => list.toLowerCase().split(/\s*,\s*/));
  const files = installSpecSkill({ folder, global, tools: names?.includes('all') ? 'all' : names });
  const outcomes = {
    created: 'created',
    updated: 'updated',
    unchanged: 'up to date',
    edited: 'kept: you edited it',
    linked: 'skipped: behind a link',
  };
  return json
    ? printJson({ files })
    : print(table(files.map((file) => [file.tool, file.path, outcomes[file.outcome]])));
}

function textOf(file: string): string {
  if (existsSync(file)) return readUserFile(file);
  throw new LoopError('input', `There is no file ${file}. To draft a spec: loop-cursor spec new "goal"`);
}
