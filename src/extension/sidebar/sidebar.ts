import * as vscode from 'vscode';
import { messageOf } from '../../core/errors.ts';
import type { RunEvent } from '../../core/event.ts';
import { plural } from '../../core/text.ts';
import type { CountedChange } from '../../workspace/diffs.ts';
import { changesIn } from '../documents.ts';
import { whichCheckout } from '../folders.ts';
import type { Loop } from '../loop.ts';
import { SIDEBAR_VIEW } from '../names.ts';
import { FromSidebar, type ToSidebar, type View } from '../protocol.ts';
import { MAX_FEED, type Run } from '../run.ts';
import { throttled } from '../throttled.ts';
import { askViewOf } from '../view/ask-view.ts';
import { inEditorWords } from '../view/editor-words.ts';
import { headlineOf } from '../view/headline.ts';
import { fitted, type Room } from '../view/room.ts';
import { nameOf } from '../view/run-name.ts';
import { runViewOf, withIntent } from '../view/run-view.ts';
import { TRAITS } from '../view/traits.ts';
import { fillPage } from './page.ts';
import { serveRequest } from './requests.ts';
import { StartForm } from './start-form.ts';

const REDRAW_MS = 50;

/** Keeps the sidebar's page in step with the current run, or with the form for a new goal. */
export class Sidebar implements vscode.Disposable {
  readonly form: StartForm;
  /** The form stays, whatever runs come and go. */
  isComposing = false;
  /** The names of the drafts that are on their way to a run. */
  readonly sending = new Set<string>();
  readonly #loop: Loop;
  readonly #redraw = throttled(REDRAW_MS, () => this.#draw());
  #view: vscode.WebviewView | undefined;
  /** What the page has been told. Undefined while there is no page to listen: the editor drops a hidden one. */
  #told: { parts: Map<string, string>; run?: Run; lastEvent?: RunEvent } | undefined;
  #changes: { range: string; files?: CountedChange[] } | undefined;
  #wantsFocus = false;

  constructor(loop: Loop) {
    this.#loop = loop;
    this.form = new StartForm(loop, this.#redraw);
    loop.runs.onDidChange(this.#redraw);
    loop.runs.onDidLog(this.#redraw);
  }

  open(view: vscode.WebviewView): void {
    this.#view = view;
    view.webview.onDidReceiveMessage((message: unknown) => this.#loop.attempt(() => this.#receive(message)));
    view.onDidChangeVisibility(() => {
      if (!view.visible) this.#told = undefined;
    });
    view.onDidDispose(() => (this.#view = this.#told = undefined));
    fillPage(view.webview, this.#loop.context.extensionUri);
  }

  /** Shows a run, or else the form, without taking the focus or opening the sidebar. */
  turnTo(run: Run | undefined): void {
    this.isComposing = !run;
    if (run) this.#loop.runs.select(run);
    else this.form.reset();
    this.#redraw();
  }

  /** Opens the sidebar, with the keyboard at what it asks. */
  async focus(): Promise<void> {
    await vscode.commands.executeCommand(`${SIDEBAR_VIEW}.focus`);
    this.#wantsFocus = true;
    this.#redraw();
  }

  post(message: ToSidebar): void {
    void this.#view?.webview.postMessage(message);
  }

  dispose(): void {
    this.form.dispose();
  }

  async #receive(message: unknown): Promise<unknown> {
    const request = FromSidebar.parse(message);
    if (request.kind !== 'ready') return serveRequest(this.#loop, request);
    await this.#loop.runs.ready;
    this.#told = { parts: new Map() };
    this.form.reset();
    return this.#draw();
  }

  #draw(): void {
    const { current, live } = this.#loop.runs;
    const asking = live.reduce((count, { state }) => count + state.asks.length, 0);
    // The editor hides a badge of 0, but keeps the last one when it is given none.
    if (this.#view) this.#view.badge = { value: asking, tooltip: plural(asking, 'question') };
    if (!this.#told) return;

    const run = this.isComposing ? undefined : current;
    const others = live.filter((other) => other !== run);
    const files = run && this.#changesOf(run);
    this.#tell(
      'others',
      fitted((room) =>
        room.some(others, 20, ({ id, state }) => ({
          id,
          goal: room.text(nameOf(state, 200), 200),
          headline: headlineOf(state),
        })),
      ),
    );
    this.#tell('ask', run ? fitted((room) => askViewOf(run.state, room)) : null);
    this.#tell(
      'changes',
      files ? fitted((room) => room.some(files, 100, (file) => ({ ...file, path: room.text(file.path, 1000) }))) : null,
    );
    this.#tellFeed(run);
    const page = fitted((room) => (run ? this.#viewOf(run, room) : this.form.view(room)) ?? null);
    if (!page) return;
    this.#tell('page', page);
    if (this.#wantsFocus) this.post({ kind: 'focus' });
    this.#wantsFocus = false;
  }

  #viewOf(run: Run, room: Room): View['page'] {
    const view = withIntent(runViewOf(run.state, room), run.intent);
    const isOwn = this.#loop.ownership.owns(run);
    return {
      ...view,
      id: run.id,
      spent: view.spent + whichCheckout(run.folder.checkout),
      tools: view.tools.filter((name) => name !== 'background' || isOwn),
    };
  }

  #tell<Name extends keyof View>(name: Name, part: View[Name]): void {
    const json = JSON.stringify(part);
    if (this.#told?.parts.get(name) === json) return;
    this.#told?.parts.set(name, json);
    this.post({ kind: 'view', part: { [name]: part }, now: Date.now() });
  }

  #tellFeed(run: Run | undefined): void {
    const told = this.#told;
    const feed = run?.feed ?? [];
    if (!told || (told.run === run && told.lastEvent === feed.at(-1))) return;
    const known = told.run === run && told.lastEvent ? feed.lastIndexOf(told.lastEvent) : -1;
    const newestFirst = feed.slice(known + 1).toReversed();
    const events = fitted((room) =>
      room.some(newestFirst, MAX_FEED, (event) => ({
        ...event,
        text: room.text(event.kind === 'end' ? inEditorWords(event.text) : event.text, 500),
      })),
    );
    this.post({ kind: 'feed', events: events.items.toReversed(), isWhole: known < 0 });
    Object.assign(told, { run, lastEvent: feed.at(-1) });
  }

  /** Undefined until git has answered, and while the run is still changing things. */
  #changesOf(run: Run): CountedChange[] | undefined {
    const { state } = run;
    if (!TRAITS.changed(state) || (!state.ending && state.step !== 'approveResult')) return undefined;
    const range = `${state.base.commit} ${state.head.commit}`;
    if (this.#changes?.range !== range) {
      const wanted: { range: string; files?: CountedChange[] } = (this.#changes = { range });
      changesIn(run)
        .then(async (changes) => (wanted.files = await changes.files()))
        .then(this.#redraw, (error: unknown) => this.#loop.log.warn(messageOf(error)));
    }
    return this.#changes.files;
  }
}
