import { html, type TemplateResult } from 'lit';
import type { SidebarCommand } from '../src/extension/protocol.ts';
import { send } from './host.ts';
import { iconButton } from './parts.ts';

/** A tool is shown as an icon, or as one word of its label. */
const COMMANDS: Record<SidebarCommand, [label: string, short?: { icon: string } | { word: string }]> = {
  showRun: ['Show'],
  stop: ['Stop', { icon: 'debug-stop' }],
  windDown: ['Pause After This Step', { icon: 'debug-pause' }],
  background: ['Continue in Background', { icon: 'server-process' }],
  retry: ['Retry Now'],
  resume: ['Resume'],
  resumeWithModel: ['Change Model'],
  continue: ['Give Feedback'],
  diff: ['Review Changes'],
  apply: ['Apply'],
  merge: ['Merge'],
  discard: ['Discard'],
  openWorktree: ['Open Worktree in New Window', { word: 'Window' }],
  openTerminal: ['Open Terminal in Worktree', { word: 'Terminal' }],
  openPlan: ['Open Plan'],
  openReport: ['Open Report', { word: 'Report' }],
  showLog: ['Open the log'],
  showQuestion: ['Read it in full'],
  newGoal: ['New Goal'],
  runSpec: ['spec'],
  runPlan: ['plan'],
  login: ['Sign In'],
  setApiKey: ['Use an API Key'],
  doctor: ['Run Doctor'],
  openSettings: ['Open Settings'],
};

export function commandButton(
  name: SidebarCommand,
  look: 'primary' | 'secondary' | 'link',
  run?: string,
): TemplateResult {
  return html`<button class=${look} @click=${() => invoke(name, run)}>${COMMANDS[name][0]}</button>`;
}

export function commandTool(name: SidebarCommand, run: string): TemplateResult {
  const [label, short = { word: label }] = COMMANDS[name];
  const act = (): void => invoke(name, run);
  if ('icon' in short) return iconButton(short.icon, label, act);
  return html`<button class="link" title=${label} aria-label=${label} @click=${act}>${short.word}</button>`;
}

function invoke(name: SidebarCommand, run: string | undefined): void {
  // Feedback has a box of its own.
  if (name === 'continue') document.querySelector<HTMLElement>('footer textarea')?.focus();
  else send({ kind: 'command', name, run });
}
