import * as vscode from 'vscode';
import type { SpecReading } from '../config/spec/read.ts';
import { plural } from '../core/text.ts';
import { COMMAND_PREFIX, SPEC_FILES } from './names.ts';
import { throttled } from './throttled.ts';

const MAX_SPEC_BYTES = 1_000_000;

/** Diagnostics and code lenses for every open LOOP_SPEC.md, as it is typed. */
export function assistWithSpecs(): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('loop-spec');
  const isSpec = (document: vscode.TextDocument): boolean => vscode.languages.match(SPEC_FILES, document) > 0;
  const diagnose = async (document: vscode.TextDocument): Promise<void> => {
    const { problems } = await read(document);
    const diagnostics = problems.map(({ line, message }) =>
      Object.assign(new vscode.Diagnostic(lineOf(document, line), message), { source: 'Loop' }),
    );
    if (!document.isClosed) collection.set(document.uri, diagnostics);
  };
  const diagnoseAll = throttled(250, () => {
    for (const document of vscode.workspace.textDocuments.filter(isSpec)) void diagnose(document);
  });
  diagnoseAll();
  return vscode.Disposable.from(
    collection,
    vscode.workspace.onDidOpenTextDocument((document) => isSpec(document) && diagnoseAll()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isSpec(document) && diagnoseAll()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => collection.delete(uri)),
    vscode.languages.registerCodeLensProvider(SPEC_FILES, { provideCodeLenses }),
  );
}

async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const { spec, problems, goalLine } = await read(document);
  const lenses: Record<string, string> = spec
    ? { runSpec: '$(play)\u00a0Run with Loop', checkSpec: 'Check once', estimateSpec: 'Estimate' }
    : { verifySpec: plural(problems.length, 'problem'), draftSpec: '$(sparkle)\u00a0Fill the gaps' };
  return Object.entries(lenses).map(
    ([name, title]) =>
      new vscode.CodeLens(lineOf(document, goalLine), {
        title,
        command: COMMAND_PREFIX + name,
        arguments: [document.uri],
      }),
  );
}

async function read(document: vscode.TextDocument): Promise<Pick<SpecReading, 'spec' | 'problems' | 'goalLine'>> {
  const text = document.getText();
  if (Buffer.byteLength(text) <= MAX_SPEC_BYTES) return (await import('../config/spec/read.ts')).readSpec(text);
  return {
    spec: undefined,
    problems: [{ line: 1, message: 'This spec is too large: the limit is 1 MB.' }],
    goalLine: 1,
  };
}

function lineOf(document: vscode.TextDocument, line: number): vscode.Range {
  return document.lineAt(Math.min(line, document.lineCount) - 1).range;
}
