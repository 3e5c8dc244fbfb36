import type { FromSidebar } from '../src/extension/protocol.ts';

/** What must outlive the page, which the editor drops whenever the sidebar is hidden. */
interface Kept {
  drafts: Record<string, string>;
  unfolded: Record<string, boolean>;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromSidebar): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

const editor = acquireVsCodeApi();
const kept = editor.getState() ?? { drafts: {}, unfolded: {} };
let clockOffset = 0;

/** Dispatches `change` when what is kept has changed. */
export const memory = new EventTarget();

export function send(message: FromSidebar): void {
  editor.postMessage(message);
}

export function draftOf(name: string): string | undefined {
  return kept.drafts[name];
}

export function setDraft(name: string, text: string | undefined): void {
  if (text === undefined) delete kept.drafts[name];
  else kept.drafts[name] = text;
  keep();
}

export function draftNames(): string[] {
  return Object.keys(kept.drafts);
}

/** Adds a paragraph to what has been typed. */
export function addToDraft(name: string, text: string): void {
  setDraft(name, [draftOf(name)?.trimEnd(), text].filter(Boolean).join('\n\n'));
}

export function isUnfolded(name: string): boolean | undefined {
  return kept.unfolded[name];
}

export function setUnfolded(name: string, unfolded: boolean): void {
  kept.unfolded[name] = unfolded;
  keep();
}

/** The time on the host, by which all deadlines are set. */
export function now(): number {
  return Date.now() + clockOffset;
}

export function setClock(hostNow: number): void {
  clockOffset = hostNow - Date.now();
}

function keep(): void {
  editor.setState(kept);
  memory.dispatchEvent(new Event('change'));
}
