import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { FromSidebar, Mode, StartView } from '../src/extension/protocol.ts';
import { commandButton } from './commands.ts';
import { addToDraft, draftOf, send, setDraft } from './host.ts';
import { icon, iconButton, onSubmitKeys, type Part, SUBMIT_KEYS, section, textBox, valueOf } from './parts.ts';
import { howItWorks, problemNote, signInNote, signInPage } from './welcome.ts';

const MODES: Record<Mode, string> = {
  safe: 'Asks about the plan, the result, installs and edits outside the plan.',
  interactive: "Asks about the plan and the design's questions, installs and the result.",
  auto: 'Works alone, and asks only before something risky.',
  unsafe: 'Never asks. Only what is catastrophic is denied.',
};
const IMAGE_TYPES = ['png', 'jpeg', 'gif', 'webp'] as const;

export function startPage(form: StartView): TemplateResult {
  const goal = draftOf('goal')?.trim();
  const isSignedOut = form.account === 'signed-out';
  // The answer may come when a goal is half typed, which must not vanish.
  if (isSignedOut && !goal) return signInPage(form.problem);
  const { mode = form.mode, model = form.model } = flagsOf(form);
  const start = (): void => {
    if (goal) send({ kind: 'start', goal, flags: flagsOf(form) });
    else goalBox()?.focus();
  };
  const folders = form.folders.map((name, index) => ({ id: String(index), name }));
  const modes = Object.keys(MODES).map((id) => ({ id, name: id.replace(/^./, (first) => first.toUpperCase()) }));
  const models = form.models.some(({ id }) => id === form.model)
    ? form.models
    : [{ id: form.model, name: form.model || 'Default' }, ...form.models];
  return html`<div class="start" @keydown=${onSubmitKeys(start)} @input=${() => send({ kind: 'composing' })}>
      <h1>What should be true when the work is done?</h1>
      ${isSignedOut ? signInNote(form.problem) : problemNote(form.problem, commandButton('doctor', 'link'))}
      <div class="composer tall" tabindex="-1" data-focus @focus=${() => goalBox()?.focus()} @paste=${pasteImages}>
        ${textBox({ draft: 'goal', label: 'Goal', placeholder: 'Describe a feature, a fix or a refactoring' })}
        <div class="attachments">
          ${form.attachments.map(attachment)}
          ${iconButton('attach', 'Attach files, or paste a screenshot', () => send({ kind: 'attach' }))}
        </div>
      </div>
      <div class="fields">
        ${folders.length > 1 ? choice('Folder', folders, String(form.folder), (id) => send({ kind: 'folder', index: Number(id) })) : nothing}
        ${choice('Mode', modes, mode, (id) => setDraft('mode', id === form.mode ? undefined : id))}
        ${choice('Model', models, model, (id) => setDraft('model', id === form.model ? undefined : id))}
      </div>
      <p class="hint ${mode === 'unsafe' ? 'caution' : ''}">${MODES[mode]}</p>
      ${checksField(form)}
      <button class="primary" title=${SUBMIT_KEYS} aria-disabled=${form.isStarting} @click=${start}>
        ${form.isStarting ? html`${icon('loading')}Starting` : 'Start Goal'}
      </button>
      <p class="hint centered">
        ${form.estimate ? html`<span title=${form.estimate.basis}>${form.estimate.text}.</span>` : nothing}
        <span>Or run a ${commandButton('runSpec', 'link')} or a ${commandButton('runPlan', 'link')}.</span>
      </p>
    </div>
    ${form.recentGoals.length > 0 ? recentGoals(form.recentGoals) : section({ title: 'How it works' }, howItWorks)}`;
}

function flagsOf(form: StartView): Extract<FromSidebar, { kind: 'start' }>['flags'] {
  return {
    mode: draftOf('mode') as Mode | undefined,
    model: form.models.find(({ id }) => id === draftOf('model'))?.id,
    verify: editedChecks(form)?.filter((command) => command.trim()),
  };
}

function choice(
  label: string,
  options: { id: string; name: string }[],
  chosen: string,
  choose: (id: string) => void,
): TemplateResult {
  return html`<label class="field ${label.toLowerCase()}">
    <span class="label">${label}</span>
    <span class="select">
      <select @change=${(event: Event) => choose(valueOf(event))}>
        ${options.map(({ id, name }) => html`<option value=${id} .selected=${live(id === chosen)}>${name}</option>`)}
      </select>
      ${icon('chevron-down')}
    </span>
  </label>`;
}

function attachment(name: string, index: number): TemplateResult {
  return html`<span class="chip">
    <span class="clipped">${name}</span>${iconButton('close', `Remove ${name}`, () => send({ kind: 'detach', index }))}
  </span>`;
}

function pasteImages({ clipboardData }: ClipboardEvent): void {
  for (const file of clipboardData?.files ?? []) {
    const type = IMAGE_TYPES.find((known) => file.type === `image/${known}`);
    if (!type) continue;
    const reader = new FileReader();
    reader.addEventListener('load', () =>
      send({ kind: 'paste', type, base64: (reader.result as string).replace(/^.*?,/, '') }),
    );
    reader.readAsDataURL(file);
  }
}

function checksField(form: StartView): TemplateResult {
  const { commands: usual, areFound, areWhole } = form.checks;
  const edited = editedChecks(form);
  const commands = edited ?? usual;
  const edit = (next: string[] | undefined): void => {
    const text = next && JSON.stringify(next);
    setDraft(checksDraft(form), text === JSON.stringify(usual) ? undefined : text);
  };
  const add = (): void => {
    edit([...commands, '']);
    document.querySelector<HTMLElement>('.check-input:last-of-type textarea')?.focus();
  };
  const origin = areFound ? 'found in the project' : 'from your settings';
  const ifNone =
    usual.length > 0 ? 'With none, Loop uses those that it finds.' : 'None found. The design step can propose some.';
  const row = (command: string, index: number): Part => html`<div class="composer check-input">
    <textarea
      rows="1"
      spellcheck="false"
      aria-label="Check ${index + 1}"
      placeholder="A command that must pass"
      ?readonly=${!areWhole}
      .value=${live(command)}
      @input=${(event: Event) => edit(commands.with(index, valueOf(event)))}
    ></textarea>
    ${iconButton('close', `Remove check ${index + 1}`, () => edit(commands.toSpliced(index, 1)), !areWhole)}
  </div>`;
  return html`<div class="field" role="group" aria-label="Checks">
    <span class="label">
      Checks<span class="aside grow clipped">${edited ? 'edited' : usual.length > 0 ? origin : ''}</span>
      ${edited ? iconButton('discard', 'Undo edits to the checks', () => edit(undefined)) : nothing}
      ${iconButton('add', 'Add a check', add, !areWhole)}
    </span>
    ${commands.length > 0 ? commands.map(row) : html`<p class="hint">${ifNone}</p>`}
  </div>`;
}

function editedChecks(form: StartView): string[] | undefined {
  const draft = draftOf(checksDraft(form));
  return draft === undefined ? undefined : (JSON.parse(draft) as string[]);
}

function checksDraft({ folders, folder }: StartView): string {
  return `checks ${folder} ${folders[folder]}`;
}

function recentGoals(goals: string[]): TemplateResult {
  const reuse = (goal: string): void => {
    // What the user typed themselves is not to be had from this list again.
    if (goals.includes(draftOf('goal') ?? '')) setDraft('goal', goal);
    else addToDraft('goal', goal);
    goalBox()?.focus();
  };
  return section({ title: 'Recent goals' }, () =>
    goals.map(
      (goal) => html`<button class="row" title=${goal} @click=${() => reuse(goal)}>
        ${icon('history', 'muted')}<span class="clipped">${goal}</span>
      </button>`,
    ),
  );
}

function goalBox(): HTMLElement | null {
  return document.querySelector('.tall textarea');
}
