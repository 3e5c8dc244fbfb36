import * as vscode from 'vscode';
import { EDITOR_SECTION } from '../../config/setting-fields.ts';
import { withAccount } from '../../engine/account.ts';
import type { Host } from '../../engine/host.ts';
import { settingsFor } from '../../engine/project.ts';
import { keyFromEnvironment } from '../host.ts';
import type { Loop } from '../loop.ts';
import { askFor, confirm, execute, given, notify, pick, tickSignIn, whileShowing } from '../messages.ts';
import { API_KEY } from '../names.ts';
import { plain } from '../view/plain.ts';
import type { Commands } from './command.ts';

export const ACCOUNT: Commands = {
  async setApiKey({ context, hosts }) {
    const prompt = "A key from Cursor's dashboard. It is kept in the editor's secret storage.";
    const key = await askFor({ title: 'Loop: Set API Key', prompt, password: true });
    const user = await describeUser({ ...(await hosts.anywhere()), key });
    await context.secrets.store(API_KEY, key);
    notify('info', `Loop now works as ${user}.`);
  },
  login,
  async logout({ context, hosts, sidebar }) {
    await confirm(
      'Sign out of Cursor?',
      'Loop forgets the stored API key, and the sign-in that it shares with the command line.',
      'Sign Out',
    );
    await context.secrets.delete(API_KEY);
    await withAccount(await hosts.anywhere(), (account) => account.logout());
    sidebar.form.forgetAccount();
    notify('info', `Signed out.${keyFromEnvironment() ? ' CURSOR_API_KEY is still set.' : ''}`);
  },
  async whoami({ context, hosts }) {
    const host = await hosts.anywhere();
    const source = (await context.secrets.get(API_KEY))
      ? 'secret storage'
      : host.key
        ? 'CURSOR_API_KEY'
        : 'your sign-in';
    notify('info', `Loop works as ${await describeUser(host)}, from ${source}.`);
  },
  models: chooseModel,
};

export async function pickModel(host: Host, title: string): Promise<string> {
  const models = await whileShowing('listing models', () => withAccount(host, (account) => account.models()));
  const items = models.map(({ id, displayName, parameters = [] }) => ({
    id,
    label: plain(displayName),
    description: plain(
      [id, ...parameters.map((one) => `${one.id}=${one.values.map(({ value }) => value).join('|')}`)].join(' '),
    ),
  }));
  return (await pick(title, items)).id;
}

async function chooseModel({ hosts }: Loop): Promise<boolean> {
  const host = await hosts.anywhere();
  const model = await pickModel(host, 'Which model should new runs use?');
  const { Workspace, Global } = vscode.ConfigurationTarget;
  await vscode.workspace
    .getConfiguration(EDITOR_SECTION)
    .update('model', model, host.editor?.workspace.model ? Workspace : Global);
  if (settingsFor(await hosts.anywhere()).settings.model === model) return true;
  notify('warning', "The model is also set in config.json, a folder's settings or LOOP_CURSOR_MODEL, and that wins.", {
    'Open Settings': () => execute('openSettings'),
  });
  return false;
}

async function describeUser(host: Host): Promise<string> {
  const user = await whileShowing('asking Cursor', () => withAccount(host, (account) => account.whoami()));
  tickSignIn();
  return `${user.userEmail ?? 'a service account'}, with the key "${user.apiKeyName}"`;
}

async function login({ context, hosts, sidebar }: Loop): Promise<void> {
  const host = await hosts.anywhere();
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Sign in to Cursor in your browser.',
    cancellable: true,
  };
  const session = await vscode.window.withProgress(options, (_, token) =>
    withAccount(host, (account) =>
      Promise.race([
        account.login((url) => void vscode.env.openExternal(vscode.Uri.parse(url))),
        new Promise<undefined>((resolve) => token.onCancellationRequested(() => resolve(undefined))),
      ]),
    ),
  );
  const { email } = given(session);
  tickSignIn();
  // A stored key would outrank the sign-in that the user has just chosen.
  await context.secrets.delete(API_KEY);
  sidebar.form.forgetAccount();
  const outranked = keyFromEnvironment() ? ' CURSOR_API_KEY is set, and is used instead.' : '';
  notify('info', `Signed in${email ? ` as ${email}` : ''}.${outranked}`);
}
