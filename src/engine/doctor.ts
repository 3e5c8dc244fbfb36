import { findNode } from '../agents/cursor/node.ts';
import { readProjectHooks } from '../agents/cursor/project-hooks.ts';
import { agentShell } from '../agents/cursor/shell.ts';
import { findSetup } from '../checks/setup.ts';
import { messageOf } from '../core/errors.ts';
import { Settings } from '../core/settings.ts';
import { listSome, plural } from '../core/text.ts';
import { findBash } from '../system/shell.ts';
import { gitVersion } from '../workspace/installation.ts';
import { Repository } from '../workspace/repository.ts';
import { type Agents, withAgents } from './agents.ts';
import { crashedRuns } from './cleanup.ts';
import { type Host, projectAt } from './host.ts';
import { probeLive } from './live-probe.ts';
import { checksFor, settingsFor } from './project.ts';

export interface Diagnosis {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  /** For a warning or a failure, it ends with the fix. */
  detail: string;
}

/** A string is a pass, and a rejection a failure. */
type Examination = () => string | { warning: string } | Promise<string | { warning: string }>;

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
      diagnoses.push({ name, status: 'failed', detail: messageOf(error) });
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
    if (!hasNode || !(await examine('sdk', () => examineSdk(agents, settings))) || depth === 'offline') return;
    const needsKey = agents.names.includes('cursor');
    if (needsKey && !(await examine('key', () => examineKey(agents)))) return;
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
  const { checkout, cwd } = projectAt(host.cwd);
  await examine('hooks', () => {
    const { hooks, problems } = readProjectHooks(checkout);
    if (problems.length > 0) return { warning: `${problems.join(' ')} Correct .cursor/hooks.json.` };
    return `the project has ${plural(Object.values(hooks).flat().length, 'hook')} of its own`;
  });
  await examine('setup', () => findSetup(cwd, checkout, settings.setup).commands.join('; ') || 'none is needed');
  await examine('checks', () => {
    const commands = checksFor(settings.verify, cwd, checkout).map(({ command }) => command);
    return commands.join('; ') || { warning: 'Loop finds none. Set "verify", or let the design step propose some.' };
  });
  await examine('leftovers', async () => {
    const crashed = listSome((await crashedRuns(checkout)).map(({ runId }) => runId));
    return crashed ? { warning: `Interrupted: ${crashed}. Resume each, or run: loop-cursor reset` } : 'none';
  });
  return diagnoses;
}

async function examineSdk(agents: Agents, { sdk_version }: Settings): Promise<string | { warning: string }> {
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
