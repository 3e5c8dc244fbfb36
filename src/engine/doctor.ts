import { CommandAgent } from '../agents/command/agent.ts';
import { findNode } from '../agents/cursor/node.ts';
import { readProjectHooks } from '../agents/cursor/project-hooks.ts';
import { agentShell } from '../agents/cursor/shell.ts';
import { projectEnvironment } from '../checks/environment.ts';
import { findSetup } from '../checks/setup.ts';
import { LoopError, messageOf } from '../core/errors.ts';
import { Settings } from '../core/settings.ts';
import { listSome, plural, unique } from '../core/text.ts';
import { findBash, runShell } from '../system/shell.ts';
import { gitVersion } from '../workspace/installation.ts';
import { Repository } from '../workspace/repository.ts';
import { type Agents, withAgents } from './agents.ts';
import { crashedRuns } from './cleanup.ts';
import { type Host, type Project, projectAt } from './host.ts';
import { probeLive } from './live-probe.ts';
import { checksFor, settingsFor } from './project.ts';

export interface Diagnosis {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  /** For a warning or a failure, it ends with the fix. */
  detail: string;
  /** Set when it failed for want of a working key. */
  needsKey?: true;
}

/** A string is a pass, and a rejection a failure. */
type Found = string | { warning: string };
type Examination = () => Found | Promise<Found>;

const LOOKUP_LIMIT_MS = 10_000;

/** @param depth `offline` uses no network; `live` makes one small call on the user's account. */
export async function doctor(host: Host, depth: 'offline' | 'online' | 'live'): Promise<Diagnosis[]> {
  let settings = Settings.parse({});
  const diagnoses: Diagnosis[] = [];
  const examine = async (name: string, examination: Examination): Promise<boolean> => {
    try {
      const found = await examination();
      diagnoses.push(
        typeof found === 'string'
          ? { name, status: 'ok', detail: found }
          : { name, status: 'warning', detail: found.warning },
      );
      return true;
    } catch (error) {
      const needsKey = error instanceof LoopError && error.kind === 'auth';
      diagnoses.push({ name, status: 'failed', detail: messageOf(error), ...(needsKey && { needsKey }) });
      return false;
    }
  };

  await examine('settings', () => {
    const resolved = settingsFor(host);
    settings = resolved.settings;
    const keys = listSome(resolved.withheld.map(({ key }) => key));
    return keys
      ? { warning: `The repository sets ${keys}, which waits for your consent. Run: loop-cursor trust` }
      : `${settings.mode} mode`;
  });
  const hasGit = await examine('git', gitVersion);
  await examine('shell', () => `checks run in ${findBash()}, the agent's commands in ${agentShell().env.SHELL}`);
  const hasNode = await examine('node', async () => {
    const { version, path } = await findNode(settings.node_path);
    return `${version} (${path})`;
  });
  await withAgents(host.key, settings, async (agents) => {
    for (const name of agents.names.filter((one) => one !== 'cursor')) {
      const check = new CommandAgent(name, settings).check();
      if (!(await examine('agent', () => check.then(() => `${name} is ready`)))) return;
    }
    if (!hasNode || !(await examine('sdk', () => examineSdk(agents, settings))) || depth === 'offline') return;
    if (agents.names.includes('cursor') && !(await examine('key', () => examineKey(agents)))) return;
    const hasModel = await examine('model', async () => {
      await agents.check({ afresh: true });
      return `${agents.choose('implement', 0).model ?? 'the default'}, through ${agents.names.join(' and ')}`;
    });
    if (hasModel && hasGit && depth === 'live') await examine('live call', () => probeLive(agents));
  });

  const hasProject =
    hasGit &&
    (await examine('repository', async () => (await Repository.open(projectAt(host.cwd).checkout, 'doctor')).root));
  if (!hasProject) return diagnoses;
  const project = projectAt(host.cwd);
  const { checkout, cwd } = project;
  await examine('hooks', () => {
    const { hooks, problems } = readProjectHooks(checkout);
    if (problems.length > 0) return { warning: `${problems.join(' ')} Correct .cursor/hooks.json.` };
    return `the project has ${plural(Object.values(hooks).flat().length, 'hook')} of its own`;
  });
  await examine('setup', () => {
    const { commands } = findSetup(cwd, checkout, settings.setup);
    return commands.length > 0 ? examineCommands(project, commands) : 'none is needed';
  });
  await examine('checks', () => {
    const commands = checksFor(settings.verify, cwd, checkout).map(({ command }) => command);
    return commands.length > 0
      ? examineCommands(project, commands)
      : { warning: 'Loop finds none. Set "verify", or let the design step propose some.' };
  });
  await examine('leftovers', async () => {
    const crashed = listSome((await crashedRuns(checkout)).map(({ runId }) => runId));
    return crashed ? { warning: `Interrupted: ${crashed}. Resume each, or run: loop-cursor reset` } : 'none';
  });
  return diagnoses;
}

/** Looks for the program with which each command starts, and runs none. Only a warning, since setup may install it. */
async function examineCommands({ checkout, cwd }: Project, commands: string[]): Promise<Found> {
  const missing: string[] = [];
  for (const program of unique(commands.flatMap((command) => /^\w[\w.+-]*(?= |$)/.exec(command) ?? []))) {
    const { exitCode } = await runShell(`command -v ${program}`, {
      runId: 'doctor',
      cwd,
      env: projectEnvironment({ cwd, top: checkout, userCheckout: checkout }),
      timeoutMs: LOOKUP_LIMIT_MS,
      signal: new AbortController().signal,
      onOutput: () => {},
    });
    if (exitCode !== 0) missing.push(program);
  }
  const all = commands.join('; ');
  if (missing.length === 0) return all;
  return { warning: `${all}. Not on PATH: ${listSome(missing)}. Install what setup does not, or change the setting.` };
}

async function examineSdk(agents: Agents, { sdk_version }: Settings): Promise<Found> {
  const { version, platformPackage } = await agents.cursor.sdk();
  return sdk_version && sdk_version !== version
    ? {
        warning: `This Loop has SDK ${version}, and sdk_version expects ${sdk_version}. Change the setting, or install another Loop.`,
      }
    : `${version} with ${platformPackage}`;
}

async function examineKey(agents: Agents): Promise<string> {
  const { userEmail, apiKeyName } = await agents.cursor.whoami();
  return userEmail ? `${userEmail} (${apiKeyName})` : apiKeyName;
}
