import { join } from 'node:path';
import * as vscode from 'vscode';
import { openIssues } from '../core/issues.ts';
import { printable } from '../core/text.ts';
import { fileWithin, sourcesOf } from './run-files.ts';
import type { Runs } from './runs.ts';
import { throttled } from './throttled.ts';

const SEVERITIES = {
  P0: vscode.DiagnosticSeverity.Error,
  P1: vscode.DiagnosticSeverity.Warning,
  P2: vscode.DiagnosticSeverity.Information,
};

/** The reviewer's open issues of the current run, in Problems. One that names no file that exists is put at the review. */
export function showProblems(runs: Runs): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('loop-review');
  const update = (): void => {
    const run = runs.current;
    collection.clear();
    if (!run || run.state.taken?.how === 'discarded') return;
    const entries = openIssues(run.state, 'review').flatMap(({ severity, description, files }) => {
      const found = files.flatMap((path) => fileWithin(sourcesOf(run), path) ?? []);
      const diagnostic = new vscode.Diagnostic(
        new vscode.Range(0, 0, 0, 0),
        printable(description),
        SEVERITIES[severity],
      );
      Object.assign(diagnostic, { source: 'Loop review', code: severity });
      return (found.length > 0 ? found : [join(run.folder.path, 'artifacts', 'review.md')]).map(
        (file): [vscode.Uri, vscode.Diagnostic[]] => [vscode.Uri.file(file), [diagnostic]],
      );
    });
    collection.set(entries);
  };
  return vscode.Disposable.from(runs.onDidChange(throttled(200, update)), collection);
}
