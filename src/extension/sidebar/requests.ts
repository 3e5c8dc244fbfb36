import * as vscode from 'vscode';
import { LoopError } from '../../core/errors.ts';
import type { Loop } from '../loop.ts';
import { execute } from '../messages.ts';
import type { FromSidebar } from '../protocol.ts';
import type { Run } from '../run.ts';
import { sourcesOf } from '../run-files.ts';

/** Does what the sidebar asks. The request has been parsed, but the paths in it are still only claims. */
export async function serveRequest(loop: Loop, request: Exclude<FromSidebar, { kind: 'ready' }>): Promise<unknown> {
  const { sidebar, documents } = loop;
  const runOf = (id: string): Run => {
    const run = loop.runs.get(id);
    if (!run) throw new LoopError('input', 'That run is no longer stored.');
    return run;
  };
  switch (request.kind) {
    case 'command':
      return execute(request.name, request.run);
    case 'open-folder':
      return vscode.commands.executeCommand('vscode.openFolder');
    case 'composing':
      return (sidebar.isComposing = true);
    case 'folder':
      return sidebar.form.moveTo(request.index);
    case 'attach':
      return sidebar.form.attachFiles();
    case 'paste':
      return sidebar.form.attachImage(request.type, Buffer.from(request.base64, 'base64'));
    case 'detach':
      return sidebar.form.detach(request.index);
    case 'start':
      return (await sidebar.form.start(request.goal, request.flags)) && sidebar.post({ kind: 'taken', draft: 'goal' });
    case 'answer':
      return runOf(request.run).send({ kind: 'answer', id: request.id, answer: request.answer });
    case 'steer':
    case 'continue': {
      // The text stays in its box until it is taken, so a second Enter would send it again.
      if (sidebar.sending.has(request.draft)) return;
      sidebar.sending.add(request.draft);
      const isTaken = await execute(request.kind, { runId: request.run, text: request.text });
      sidebar.sending.delete(request.draft);
      return isTaken && sidebar.post({ kind: 'taken', draft: request.draft });
    }
    case 'open': {
      const run = runOf(request.run);
      if (request.what === 'change') return documents.showChanges(run, request.path);
      return documents.openFile(request.what === 'record' ? run.folder.path : sourcesOf(run), request.path);
    }
  }
}
