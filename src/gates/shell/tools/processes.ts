import { isAmong, parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { unknown } from '../unknown.ts';

/** What `ps` prints. */
export const PROCESSES = unknown('(processes)');
const LOOPS_PROCESS = unknown('(Loop)');
const USERS_PROCESS = unknown('(a shared program)');

/** Loop runs under these names, or inside these editors. */
const LOOPS_NAMES = ['node', 'nodejs', 'loop-cursor', 'cursor', 'code', 'electron', 'sdk-process', 'cli.js'];
/** Programs of which the user is likely to have copies running. */
const SHARED_NAMES =
  'python python3 java ruby php dotnet bash zsh sh ssh tmux chrome chromium firefox postgres mysqld mongod redis-server nginx docker dockerd npm deno bun explorer powershell pwsh';

/** Where databases and brokers listen, which a run does not start. */
const SHARED_PORT = /(^|:)(22|1433|3306|5432|5672|6379|9092|9200|27017)(\/tcp)?$/;

export const PROCESS_TOOLS: Tools = {
  lsof: (call) => {
    call.output = processesListening(call);
  },
  'fuser kill-port': (call) => {
    call.output = processesListening(call);
    if (call.name === 'kill-port' || parseArguments(call.args).has('-k')) end(call, call.output);
  },
  wmic: (call) => {
    const name = /\bname\s?=\s?'?([\w.-]+)/i.exec(call.args.join(' '))?.[1] ?? '';
    if (/^process .*\b(delete|terminate)$/i.test(call.args.join(' ')) && name)
      end(call, processesMatching(name, false));
  },
  'ps tasklist': (call) => {
    call.output = [PROCESSES];
  },
  'pgrep pidof get-process gps': (call) => {
    call.output = processesNamedBy(call);
  },
  'pkill killall': (call) => end(call, processesNamedBy(call)),
  kill: (call) => {
    if (call.args[0] === '-0' || call.args[0] === '-l') return;
    end(call, call.args.length > 1 && call.args[0]?.startsWith('-') ? call.args.slice(1) : call.args);
  },
  'stop-process spps taskkill': (call) => {
    const names = call.args.filter((_, index) => /^(-(process)?name|\/+im)$/i.test(call.args[index - 1] ?? ''));
    end(call, [...call.args, ...call.input, ...names.flatMap((name) => processesMatching(name, false))]);
  },
};

/** Stand-ins for the ids of the processes that a name, or a pattern for whole command lines, finds. */
export function processesMatching(pattern: string, inCommandLine: boolean): string[] {
  return pattern.split('|').map((choice) => {
    const name = choice
      .toLowerCase()
      .replace(/\.exe$|\.?\*|[[\]^$()\\]/g, '')
      .trim();
    if (LOOPS_NAMES.some((own) => own.startsWith(name)) || name.includes('loop-cursor')) return LOOPS_PROCESS;
    return isAmong(SHARED_NAMES, name) || (!inCommandLine && isAmong('finder dock', name)) ? USERS_PROCESS : unknown();
  });
}

function processesNamedBy(call: Call): string[] {
  const args = parseArguments(
    call.args.filter((arg) => !/^-([A-Z]{3,}|name)$/i.test(arg)),
    '-u -U -P -g -s -F --signal',
  );
  if (args.has('-P -F -g -0')) return [unknown()];
  return (args.operands.length > 0 ? args.operands : ['']).flatMap((name) => processesMatching(name, args.has('-f')));
}

function processesListening({ args }: Call): string[] {
  return [args.some((arg) => SHARED_PORT.test(arg)) ? USERS_PROCESS : unknown()];
}

function end(call: Call, ids: string[]): void {
  const loops = [LOOPS_PROCESS, PROCESSES, unknown('$PPID'), '-1', String(process.pid), String(process.ppid)];
  if (ids.some((id) => loops.includes(id))) call.risk('killsLoop');
  else if (ids.includes(USERS_PROCESS) || ids.includes('1')) call.risk('processes');
}
