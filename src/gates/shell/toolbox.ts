import { isLoopback } from '../hosts.ts';
import { parseArguments } from './arguments.ts';
import type { Call, Tool } from './call.ts';
import { matchesPhrase, type RiskTable } from './phrases.ts';
import { ARCHIVE_TOOLS } from './tools/archives.ts';
import { BUILD_INSTALL_TOOLS } from './tools/build-installs.ts';
import { BUILTIN_TOOLS } from './tools/builtins.ts';
import { CONTAINER_RISKS, CONTAINER_TOOLS } from './tools/containers.ts';
import { riskData } from './tools/database-address.ts';
import { DATABASE_RISKS, DATABASE_TOOLS } from './tools/databases.ts';
import { FILE_TOOLS } from './tools/files.ts';
import { GIT_RISKS, GIT_TOOLS } from './tools/git.ts';
import { INFRASTRUCTURE_RISKS } from './tools/infrastructure.ts';
import { INTERPRETER_TOOLS, runScriptFile } from './tools/interpreters.ts';
import { NETWORK_RISKS, NETWORK_TOOLS } from './tools/network.ts';
import { NODE_PACKAGE_TOOLS } from './tools/node-packages.ts';
import { PACKAGE_RISKS, PACKAGE_TOOLS } from './tools/packages.ts';
import { PROCESS_TOOLS } from './tools/processes.ts';
import { PUBLISHING_RISKS } from './tools/publishing.ts';
import { PYTHON_PACKAGE_TOOLS } from './tools/python-packages.ts';
import { SEARCH_TOOLS } from './tools/searches.ts';
import { SYSTEM_RISKS } from './tools/system.ts';
import { TASK_TOOLS } from './tools/tasks.ts';
import { TEXT_TOOLS } from './tools/text.ts';
import { judgeByArguments, judgeUnknownProgram } from './tools/unknown-programs.ts';
import { CMDLET_TOOLS, WINDOWS_ALIASES, WINDOWS_RISKS } from './tools/windows.ts';
import { WRAPPER_TOOLS } from './tools/wrappers.ts';

const TOOLS = byName(
  [
    ARCHIVE_TOOLS,
    BUILD_INSTALL_TOOLS,
    BUILTIN_TOOLS,
    CMDLET_TOOLS,
    CONTAINER_TOOLS,
    DATABASE_TOOLS,
    FILE_TOOLS,
    GIT_TOOLS,
    INTERPRETER_TOOLS,
    NETWORK_TOOLS,
    NODE_PACKAGE_TOOLS,
    PACKAGE_TOOLS,
    PROCESS_TOOLS,
    PYTHON_PACKAGE_TOOLS,
    SEARCH_TOOLS,
    TASK_TOOLS,
    TEXT_TOOLS,
    WRAPPER_TOOLS,
  ].flatMap((tools) => Object.entries(tools)),
);

const ALIASES = byName(Object.entries(WINDOWS_ALIASES));

const RISKS = byName(
  [
    CONTAINER_RISKS,
    DATABASE_RISKS,
    GIT_RISKS,
    INFRASTRUCTURE_RISKS,
    NETWORK_RISKS,
    PACKAGE_RISKS,
    PUBLISHING_RISKS,
    SYSTEM_RISKS,
    WINDOWS_RISKS,
  ].flatMap(toolsOfTable),
);

const ONLY_ASKS = /^(--help|--dry-?run(=(true|client|server))?|\/\?)$/i;

/** Notes what one program would do, from the tables in `tools/`. */
export function runTool(call: Call): void {
  if (call.args.length === 1 && /^--(help|version)$/.test(call.args[0] ?? '')) return;
  if (call.args.some((arg) => /^-whatif$/i.test(arg))) return;
  const name = TOOLS.has(call.name)
    ? call.name
    : call.name.replace(/(?<=^(python|pypy|pip|ruby|perl|php))[\d.]+$|(?<=^mkfs)\..*/, '');
  const tools = (call.hasWindowsAliases ? ALIASES.get(name) : undefined) ?? TOOLS.get(name);
  const risks = RISKS.get(name);
  const onlyAsks = call.args.some((arg) => ONLY_ASKS.test(arg)) || /^(-[hvV]|help|version)$/.test(call.args.join(' '));

  if (/[\\/]/.test(call.program)) runScriptFile(call, call.program, call.args);
  if (!onlyAsks && !aimsAtEmulator(call)) for (const judge of risks ?? []) judge(call);
  for (const tool of tools ?? []) tool(call);
  if (tools || onlyAsks) return;
  if (risks) judgeByArguments(call);
  else judgeUnknownProgram(call);
}

/** A cloud's command line, pointed at a stand-in on this machine. */
function aimsAtEmulator({ args }: Call): boolean {
  const endpoint = parseArguments(args, '--endpoint-url').value('--endpoint-url');
  return endpoint !== undefined && isLoopback(endpoint);
}

function toolsOfTable(table: RiskTable): [string, Tool][] {
  return (Object.keys(table) as (keyof RiskTable)[]).flatMap((risk) =>
    (table[risk] ?? []).map(([programs, ...phrases]): [string, Tool] => [
      programs,
      (call) => {
        if (phrases.length > 0 && !phrases.some((phrase) => matchesPhrase(phrase, call.args))) return;
        if (risk === 'machineInstall') call.install([], 'machine');
        else if (risk === 'database') riskData(call);
        else call.risk(risk);
      },
    ]),
  );
}

function byName(entries: [names: string, tool: Tool][]): Map<string, Tool[]> {
  const tools = new Map<string, Tool[]>();
  for (const [names, tool] of entries) {
    for (const name of names.split(' ')) tools.set(name, [...(tools.get(name) ?? []), tool]);
  }
  return tools;
}
