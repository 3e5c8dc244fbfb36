import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { findConfigFile } from '../../config/config-file.ts';
import { plural, unique } from '../../core/text.ts';
import { type Diagnosis, doctor } from '../../engine/doctor.ts';
import { initialize, settingsFor } from '../../engine/project.ts';
import { findCheckout } from '../../system/paths.ts';
import { installTool } from '../command-line-tool.ts';
import { buttonsFor, type Remedy } from '../failures.ts';
import { chooseFolder, openFolders } from '../folders.ts';
import type { Loop } from '../loop.ts';
import { confirm, notify, pick, whileShowing } from '../messages.ts';
import { inEditorWords } from '../view/editor-words.ts';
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
    notify('info', 'New runs use these settings. Loop asks again if they change.');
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
  openSettings,
  getStarted,
};

async function getStarted({ context }: Loop): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`);
  // The editor registers walkthroughs only as its Welcome page first opens. In a new profile it then shows its own,
  // whose title the tab would keep.
  await open();
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  if (tab && !tab.input) await vscode.window.tabGroups.close(tab);
  await open();
}

async function openSettings({ context }: Loop): Promise<unknown> {
  const files = openFolders().flatMap(
    ({ uri: { fsPath } }) => findConfigFile(fsPath, findCheckout(fsPath) ?? fsPath) ?? [],
  );
  const places = unique(files).map((file) => ({
    file,
    label: `$(json) ${plain(vscode.workspace.asRelativePath(file))}`,
    description: "outranks the editor's settings",
  }));
  const editors = { file: undefined, label: "$(gear) The editor's settings" };
  const { file } = places.length > 0 ? await pick('Which settings?', [...places, editors]) : editors;
  return file
    ? vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false })
    : vscode.commands.executeCommand('workbench.action.openSettings', `@ext:${context.extension.id}`);
}

const ICONS = { ok: '$(pass)', warning: '$(warning)', failed: '$(error)' };

const REMEDIES: Partial<Record<`${string} ${Diagnosis['status']}`, Remedy>> = {
  'settings failed': 'settings',
  'settings warning': 'trust',
  'git failed': 'git',
  'node failed': 'node',
  'sdk warning': 'settings',
  'model failed': 'model',
  'setup warning': 'settings',
  'checks warning': 'settings',
  'leftovers warning': 'reset',
};

async function examine(loop: Loop, depth: Parameters<typeof doctor>[1]): Promise<void> {
  const host = openFolders().length > 0 ? await loop.hosts.at(await chooseFolder()) : await loop.hosts.anywhere();
  const diagnoses = await whileShowing('examining', () => doctor(host, depth));
  for (const { status, name, detail } of diagnoses) loop.log.info(`doctor: ${status} ${name}: ${plain(detail, 2000)}`);
  const troubles = diagnoses.filter(({ status }) => status !== 'ok');
  const items = [...troubles, ...diagnoses.filter(({ status }) => status === 'ok')].map((diagnosis) => ({
    diagnosis,
    label: `${ICONS[diagnosis.status]} ${diagnosis.name}`,
    [diagnosis.status === 'ok' ? 'description' : 'detail']: plain(inEditorWords(diagnosis.detail), 300),
  }));
  const placeHolder =
    troubles.length > 0 ? `${plural(troubles.length, 'finding')}. Choose one for its fix.` : 'All is in order.';
  void vscode.window
    .showQuickPick(items, { title: 'Loop: Doctor', placeHolder })
    .then((item) => item && offerFix(item.diagnosis));

  function offerFix({ name, status, detail, needsKey }: Diagnosis): void {
    if (status === 'ok') return;
    const remedy = needsKey ? 'key' : REMEDIES[`${name} ${status}`];
    const buttons = buttonsFor(remedy, () => loop.attempt(() => examine(loop, depth)));
    notify(status === 'failed' ? 'error' : 'warning', inEditorWords(detail), buttons);
  }
}
