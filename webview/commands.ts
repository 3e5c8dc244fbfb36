import { html, type TemplateResult } from 'lit';
import type { SidebarCommand } from '../src/extension/protocol.ts';
import { send } from './host.ts';
import { iconButton } from './parts.ts';

const COMMANDS: Record<SidebarCommand, [label: string, icon?: string]> = {
  showRun: ['Show'],
  stop: ['Stop', 'debug-stop'],
  windDown: ['Pause After This Step', 'debug-pause'],
  background: ['Continue in Background', 'server-process'],
  retry: ['Retry Now'],
  resume: ['Resume'],
  resumeWithModel: ['Change Model'],
  continue: ['Give Feedback'],
  diff: ['Review Changes'],
  apply: ['Apply'],
  merge: ['Merge'],
  discard: ['Discard', 'trash'],
  openWorktree: ['Open Worktree in New Window', 'empty-window'],
  openTerminal: ['Open Terminal in Worktree', 'terminal'],
  openReport: ['Open Report', 'preview'],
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

export function commandIcon(name: SidebarCommand, run: string): TemplateResult {
  const [label, icon = 'ellipsis'] = COMMANDS[name];
  return iconButton(icon, label, () => invoke(name, run));
}

function invoke(name: SidebarCommand, run: string | undefined): void {
  // Feedback has a box of its own.
  if (name === 'continue') document.querySelector<HTMLElement>('footer textarea')?.focus();
  else send({ kind: 'command', name, run });
}
