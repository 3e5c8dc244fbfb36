import type { Command } from 'commander';
import type { RunEvent } from '../../core/event.ts';
import type { RunState } from '../../core/state.ts';
import { savepointLabel, summaryOf } from '../../core/summary.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { currentState } from '../../engine/handle.ts';
import { projectAt } from '../../engine/host.ts';
import { allEvents, recentEvents } from '../../store/events.ts';
import type { RunFolder } from '../../store/run-folder.ts';
import { loadIfReadable, storedRuns } from '../../store/runs.ts';
import { savepointsOf } from '../../store/savepoints.ts';
import { describeEvent, printRun } from '../describe.ts';
import { type Common, runCommand, subcommand, wholeNumber } from '../options.ts';
import { print, printJson, remark, table } from '../output.ts';

export function register(program: Command): void {
  runCommand(program, 'status', 'show where a run stands', async (folder, { json }) =>
    printRun(folder, await currentState(folder), json),
  );
  subcommand(program, 'list', "list this repository's runs, newest first")
    .option('-n, --limit <count>', 'how many', wholeNumber, 20)
    .action(list);
  runCommand(program, 'logs', "print a run's events", logs).option(
    '-n, --last <count>',
    'only the latest ones',
    wholeNumber,
  );
  runCommand(program, 'savepoints', 'list the points that a run can be unwound to', savepoints);
}

async function list({ limit, json }: Common & { limit: number }): Promise<void> {
  const states: RunState[] = [];
  const unreadable: string[] = [];
  for (const folder of storedRuns(projectAt(process.cwd()).checkout)) {
    if (states.length + unreadable.length >= limit) break;
    const state = loadIfReadable(folder);
    if (state) states.push(state.ending ? state : await currentState(folder));
    else unreadable.push(folder.runId);
  }
  if (unreadable.length > 0)
    remark(`Cannot read ${listSome(unreadable)}. See why with: loop-cursor status RUN`, 'yellow');
  const runs = states.map((state) => ({ ...summaryOf(state), goal: state.goal, taken: state.taken?.how ?? null }));
  if (json) return printJson({ runs });
  const rows = runs.map(({ runId, status, verdict, taken, goal }) => [
    runId,
    `${verdict ?? status}${taken ? `, ${taken}` : ''}`,
    oneLine(goal, 70),
  ]);
  if (rows.length > 0) print(table(rows));
  else if (unreadable.length === 0) print('This repository has no runs yet.');
}

async function logs(folder: RunFolder, options: Common & { last?: number }): Promise<void> {
  const events: RunEvent[] = [];
  for await (const event of options.last === undefined ? allEvents(folder) : recentEvents(folder, options.last)) {
    const line = describeEvent(event, options);
    if (options.json) events.push(event);
    else if (line) print(...line);
  }
  if (options.json) printJson({ events });
}

function savepoints(folder: RunFolder, { json }: Common): void {
  const points = savepointsOf(folder).map(({ id, state }) => ({
    id,
    commit: state.head.commit,
    label: savepointLabel(state),
  }));
  if (json) printJson({ savepoints: points });
  else
    print(
      table(points.map(({ id, commit, label }) => [String(id), commit.slice(0, 10), label])) ||
        'This run has no savepoints yet.',
    );
}
