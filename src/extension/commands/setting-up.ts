import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { findConfigFile } from '../../config/config-file.ts';
import { plural } from '../../core/text.ts';
import { type Diagnosis, doctor } from '../../engine/doctor.ts';
import { initialize, settingsFor } from '../../engine/project.ts';
import { findCheckout } from '../../system/paths.ts';
import { installTool } from '../command-line-tool.ts';
import { fixesFor } from '../failures.ts';
import { chooseFolder, openFolders } from '../folders.ts';
import type { Loop } from '../loop.ts';
import { confirm, notify, whileShowing } from '../messages.ts';
import { plain } from '../view/plain.ts';
import type { Commands } from './command.ts';
import { askToTrust, consentingHost } from './starting.ts';

export const SETTING_UP: Commands = {
  async init(loop) {
    const { path, added } = initialize(await consentingHost(loop, await chooseFolder()));
    loop.sidebar.form.reset();
    await vscode.window.showTextDocument(vscode.Uri.file(path));
    notify(
      'info',
      added.length > 0 ? `Wrote ${added.join(', ')} to config.json.` : 'config.json has all that it needs.',
    );
  },
  async trust(loop) {
    const host = await loop.hosts.at(await chooseFolder());
    const { withheld } = settingsFor(host);
    if (withheld.length === 0) return notify('info', 'No setting waits for your consent.');
    await askToTrust(host.cwd, withheld);
    loop.sidebar.form.reset();
  },
  doctor: (loop) => examine(loop, 'online'),
  doctorOffline: (loop) => examine(loop, 'offline'),
  async doctorLive(loop) {
    await confirm(
      'Make one small agent call on your account?',
      'It proves that rules load and that a gate denies.',
      'Make the Call',
    );
    await examine(loop, 'live');
  },
  async installTool({ context }) {
    const { path, isOnPath } = await installTool(context);
    const elsewhere = isOnPath ? '' : ` New terminals in the editor have it. For others, add ${dirname(path)} to PATH.`;
    notify('info', `Installed ${path}.${elsewhere}`);
  },
  /** config.json outranks the editor's settings, so where there is one it opens too. */
  async openSettings({ context }) {
    await vscode.commands.executeCommand('workbench.action.openSettings', `@ext:${context.extension.id}`);
    for (const { uri } of openFolders()) {
      const file = findConfigFile(uri.fsPath, findCheckout(uri.fsPath) ?? uri.fsPath);
      if (file) await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
    }
  },
  getStarted: ({ context }) =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`),
};

const ICONS = { ok: '$(pass)', warning: '$(warning)', failed: '$(error)' };

async function examine(loop: Loop, depth: Parameters<typeof doctor>[1]): Promise<void> {
  const host = openFolders().length > 0 ? await loop.hosts.at(await chooseFolder()) : await loop.hosts.anywhere();
  const diagnoses = await whileShowing('examining', () => doctor(host, depth));
  for (const { status, name, detail } of diagnoses) loop.log.info(`doctor: ${status} ${name}: ${plain(detail, 2000)}`);
  const troubles = diagnoses.filter(({ status }) => status !== 'ok');
  const items = [...troubles, ...diagnoses.filter(({ status }) => status === 'ok')].map((diagnosis) => ({
    diagnosis,
    label: `${ICONS[diagnosis.status]} ${diagnosis.name}`,
    [diagnosis.status === 'ok' ? 'description' : 'detail']: plain(diagnosis.detail, 300),
  }));
  const placeHolder =
    troubles.length > 0 ? `${plural(troubles.length, 'finding')}. Choose one for its fix.` : 'All is in order.';
  void vscode.window
    .showQuickPick(items, { title: 'Loop: Doctor', placeHolder })
    .then((item) => item && offerFix(item.diagnosis));

  function offerFix({ name, status, detail }: Diagnosis): void {
    const fixes = fixesFor({ kind: name === 'key' ? 'auth' : 'input', message: detail }, () =>
      loop.attempt(() => examine(loop, depth)),
    );
    if (status !== 'ok') notify(status === 'failed' ? 'error' : 'warning', detail, fixes);
  }
}
