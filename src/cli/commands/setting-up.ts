import { type Command, Option } from 'commander';
import { paragraphs } from '../../core/markdown.ts';
import { withAccount } from '../../engine/account.ts';
import { doctor } from '../../engine/doctor.ts';
import type { Host } from '../../engine/host.ts';
import { initialize } from '../../engine/project.ts';
import { trustProject, UNGATED } from '../../engine/trust.ts';
import { askBeforeStart, describeWithheld } from '../consent.ts';
import { type Common, subcommand } from '../options.ts';
import { print, printJson, remark, table } from '../output.ts';
import { hostOf, withSettingFlags } from '../setting-flags.ts';

/** What a command found: as data, and as text. */
type Outcome = [data: object, text: string];

export function register(program: Command): void {
  const command = <Options extends Common>(
    name: string,
    description: string,
    act: (host: Host, options: Options) => Outcome | Promise<Outcome>,
  ): Command =>
    subcommand(program, name, description).action(async (options: Options) => {
      const [data, text] = await act(hostOf(options), options);
      return options.json ? printJson(data) : print(text);
    });

  withSettingFlags(command('init', 'write config.json with the setup and checks that Loop finds', init));
  withSettingFlags(
    command('trust', "consent to the repository's powerful settings, and to a command-line agent", trust),
  );
  withSettingFlags(
    command('doctor', 'check everything that a run needs', examine)
      .addOption(new Option('--offline', 'use no network').conflicts('live'))
      .option('--live', 'also make one small call, to prove that rules load and a gate denies'),
  );
  command('models', "list your account's models", async (host) => {
    const models = await withAccount(host, (account) => account.models());
    const rows = models.map(({ id, displayName, parameters = [] }) => [
      id,
      displayName,
      parameters
        .map((parameter) => `${parameter.id}=${parameter.values.map(({ value }) => value).join('|')}`)
        .join(' '),
    ]);
    return [{ models }, table(rows)];
  });
  command('whoami', 'show whose key Loop would use', async (host) => {
    const user = await withAccount(host, (account) => account.whoami());
    return [
      user,
      `${user.userEmail ?? 'A service account'}, with the key "${user.apiKeyName}" from ${host.key ? 'CURSOR_API_KEY' : 'your sign-in'}`,
    ];
  });
  command('login', 'sign in to Cursor in a browser', async (host) => {
    const session = await withAccount(host, (account) =>
      account.login((url) => remark(`Open this address to sign in:\n${url}`)),
    );
    return [
      session,
      `Signed in${session.email ? ` as ${session.email}` : ''}, until ${new Date(session.expiresAt).toDateString()}.`,
    ];
  });
  command('logout', 'forget the sign-in', async (host) => {
    await withAccount(host, (account) => account.logout());
    return [{}, `Signed out.${host.key ? ' CURSOR_API_KEY is still set.' : ''}`];
  });
}

async function init(host: Host): Promise<Outcome> {
  await askBeforeStart(host);
  const written = initialize(host);
  const rows = [...written.setup.map((one) => ['Setup', one]), ...written.verify.map((one) => ['Check', one])];
  const done =
    written.added.length > 0
      ? `Wrote ${written.added.join(', ')} to ${written.path}`
      : `${written.path} has all that it needs.`;
  return [written, `${done}\n${table(rows) || 'Loop found no setup and no checks.'}`];
}

function trust(host: Host): Outcome {
  const trusted = trustProject(host);
  const text = paragraphs(
    trusted.settings.length > 0 && `These now take effect:\n${describeWithheld(trusted.settings)}`,
    ...trusted.agents.map((agent) => `The agent "${agent}" may be used here. ${UNGATED}`),
  );
  return [trusted, text || 'Nothing waits for your consent.'];
}

async function examine(
  host: Host,
  { offline, live }: Common & { offline?: boolean; live?: boolean },
): Promise<Outcome> {
  const checks = await doctor(host, offline ? 'offline' : live ? 'live' : 'online');
  const failed = checks.filter(({ status }) => status === 'failed');
  if (failed.length > 0) process.exitCode = failed.some(({ needsKey }) => needsKey) ? 3 : 1;
  return [{ ok: failed.length === 0, checks }, table(checks.map(({ name, status, detail }) => [status, name, detail]))];
}
