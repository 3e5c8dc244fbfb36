import { basename } from 'node:path';
import * as vscode from 'vscode';
import { LoopError } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import type { changesOf } from '../engine/result.ts';
import type { CountedChange } from '../workspace/diffs.ts';
import { DOCUMENT_SCHEME } from './names.ts';
import type { Run } from './run.ts';
import { fileWithin } from './run-files.ts';
import type { Runs } from './runs.ts';
import { nameOf } from './view/run-name.ts';

const MAX_KEPT_TEXTS = 20;

/** What Loop opens in the editor: a run's files, its changes, and read-only text of Loop's own. */
export class Documents {
  readonly #runs: Runs;
  readonly #texts = new Map<string, string>();

  constructor(runs: Runs) {
    this.#runs = runs;
  }

  /** As text, never in a preview, which would load the images that a model names. */
  async openFile(folder: string, path: string): Promise<void> {
    const file = fileWithin(folder, path);
    if (!file) throw new LoopError('input', `This run has no file ${path}.`);
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file));
  }

  async showText(name: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: DOCUMENT_SCHEME, path: `/${name}`, query: `text=${crypto.randomUUID()}` });
    this.#texts.set(uri.query, printable(text));
    for (const query of [...this.#texts.keys()].slice(0, -MAX_KEPT_TEXTS)) this.#texts.delete(query);
    await vscode.window.showTextDocument(uri);
  }

  /** The editor's own diff: of every file that the run changed, or of one of them. */
  async showChanges(run: Run, only?: string): Promise<void> {
    const changes = await changesIn(run);
    const files = (await changes.files()).filter(({ path }) => only === undefined || path === only);
    if (files.length === 0) throw new LoopError('input', `This run has not changed ${only ?? 'anything'}.`);
    const at = (commit: string, path: string): vscode.Uri =>
      vscode.Uri.from({ scheme: DOCUMENT_SCHEME, path: `/${path}`, query: `run=${run.id}&commit=${commit}` });
    const { base, head } = changes.range;
    if (only !== undefined) {
      await vscode.commands.executeCommand('vscode.diff', at(base, only), at(head, only), `${basename(only)} (Loop)`);
      return;
    }
    const sides = ({ path, status }: CountedChange): (vscode.Uri | undefined)[] => [
      at(head, path),
      status === 'added' ? undefined : at(base, path),
      status === 'deleted' ? undefined : at(head, path),
    ];
    await vscode.commands.executeCommand('vscode.changes', `Loop: ${nameOf(run.state, 40)}`, files.map(sides));
  }

  async read(uri: vscode.Uri): Promise<string> {
    await this.#runs.ready;
    const query = new URLSearchParams(uri.query);
    const run = this.#runs.get(query.get('run') ?? '');
    const commit = query.get('commit') ?? '';
    if (!run || !/^[\da-f]+$/.test(commit)) return this.#texts.get(uri.query) ?? 'This is gone. Run the command again.';
    const text = await (await changesIn(run)).read(commit, uri.path.slice(1));
    return text === undefined
      ? `This file is binary, over 5 MB or a submodule at ${commit.slice(0, 10)}.`
      : (text ?? '');
  }
}

export async function changesIn({ folder }: Run): ReturnType<typeof changesOf> {
  return (await import('../engine/result.ts')).changesOf(folder);
}
