import { digest } from '../core/digest.ts';
import type { FileChange, Scope } from '../core/scope.ts';
import type { Finding } from '../core/state.ts';
import { listSome } from '../core/text.ts';
import { addedDependencies } from './manifests.ts';
import { ruleOn } from './scope.ts';
import { addedSecrets } from './secrets.ts';

export interface FileAudit {
  path: string;
  /** Why the change must be put back. A `secret` is dropped; anything else is pinned first. */
  refusal?: { reason: string; secret: boolean };
  findings: Finding[];
  /** Stands for the text that the change replaced. */
  replaced?: string;
}

/**
 * Audits A1, A2 and the undone fix of A5, on one file that a call changed.
 * @param replaced What earlier calls replaced.
 */
export async function auditChange(change: FileChange, scope: Scope, replaced: string[]): Promise<FileAudit> {
  const { path, before, after } = change;
  const secrets = await secretsAddedBy(change);
  if (secrets.length > 0) {
    const reason = `It added a secret (${listSome(secrets)}). Read that from the environment.`;
    return { path, refusal: { reason, secret: true }, findings: [] };
  }
  const ruling = ruleOn(change, scope);
  if (ruling.kind === 'refused') {
    return { path, refusal: { reason: `${ruling.reason} ${ruling.advice}`, secret: false }, findings: [] };
  }

  const versionOf = (text: FileChange['after']): string | undefined => (text ? digest(`${path}\0${text}`) : undefined);
  const findings: Finding[] = addedDependencies(path, before ?? '', after ?? '').map((text) => ({
    kind: 'dependency',
    text,
  }));
  if (ruling.kind === 'unplanned') findings.push({ kind: 'A2', text: path });
  if (ruling.kind === 'guarded') {
    findings.push({
      kind: 'guarded',
      text: `${path}, ${after === null ? 'deleted' : 'edited'} in the ${scope.step} step`,
    });
  }
  if (replaced.includes(versionOf(after) ?? '')) {
    findings.push({ kind: 'A5', text: `${path} is back to what it was before an earlier change` });
  }
  return { path, findings, replaced: versionOf(before) };
}

/** Whether a file's new text must be kept out of git. */
export async function holdsSecret(
  path: string,
  before: FileChange['before'],
  after: FileChange['after'],
): Promise<boolean> {
  return (await secretsAddedBy({ path, before, after })).length > 0;
}

async function secretsAddedBy({ path, before, after }: FileChange): Promise<string[]> {
  return after ? addedSecrets(path, before ?? '', after) : [];
}
