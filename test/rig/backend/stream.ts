import type { ServerResponse } from 'node:http';
import { type ClientMessage, encode, frame, type Injection, type Reply, type RunRequest } from './wire.ts';

/** One attempt at one turn: the server's stream, and the messages that the SDK posts beside it. */
export class Stream {
  readonly #abort = new AbortController();
  readonly #run = Promise.withResolvers<RunRequest>();
  /** Posts can overtake each other, so they wait here for their turn. */
  readonly #early = new Map<number, ClientMessage>();
  readonly #questions = new Map<number, { replies: Reply[]; answer: (replies: Reply[]) => void }>();
  #nextPost = 0;
  #nextQuestion = 1;
  #response: ServerResponse | undefined;

  readonly signal = this.#abort.signal;
  readonly injections: Injection[] = [];
  readonly closed = new Promise<never>((_, reject) => {
    this.signal.addEventListener('abort', () => reject(new StreamClosed()));
  });

  constructor() {
    this.closed.catch(() => {});
  }

  /** Opens the response, and waits for what the SDK wants run. */
  attach(response: ServerResponse): Promise<RunRequest> {
    this.#response = response;
    response.writeHead(200, { 'content-type': 'application/connect+proto' }).flushHeaders();
    response.on('close', () => this.#abort.abort());
    return Promise.race([this.#run.promise, this.closed]);
  }

  append(position: number, message: ClientMessage): void {
    this.#early.set(position, message);
    for (let next; (next = this.#early.get(this.#nextPost)); this.#early.delete(this.#nextPost++)) this.#receive(next);
  }

  #receive({ run, exec, kv, execControl: { close, thrown } = {}, action }: ClientMessage): void {
    if (run) this.#run.resolve(run);
    if (exec) this.#questions.get(exec.id)?.replies.push(exec);
    if (kv) this.#questions.get(kv.id)?.answer([kv]);
    if (thrown) this.#questions.get(thrown.id)?.answer([{ thrown: thrown.error }]);
    const finished = close && this.#questions.get(close.id);
    finished?.answer(finished.replies);
    if (action?.inject) this.injections.push(action.inject);
    if (action?.cancel) this.end({ error: { code: 'canceled', message: 'cancelled' } });
  }

  send(message: object): void {
    if (this.signal.aborted) throw new StreamClosed();
    this.#response?.write(frame('message', encode('ServerMessage', message)));
  }

  /** Has the SDK run a tool (`exec`) or use its store (`kv`), and waits for all of its answer. */
  async ask(channel: 'exec' | 'kv', body: object): Promise<Reply[]> {
    const id = this.#nextQuestion++;
    const answered = new Promise<Reply[]>((answer) => this.#questions.set(id, { answer, replies: [] }));
    try {
      this.send({ [channel]: { id, ...body } });
      return await Promise.race([answered, this.closed]);
    } finally {
      this.#questions.delete(id);
    }
  }

  end(trailer: object = {}): void {
    if (!this.signal.aborted) this.#response?.end(frame('end', Buffer.from(JSON.stringify(trailer))));
    this.#abort.abort();
  }

  /** Cuts the connection once what was sent has left. */
  async drop(): Promise<void> {
    await new Promise((resolve) => this.#response?.write('', resolve));
    this.destroy();
  }

  destroy(): void {
    this.#response?.destroy();
    this.#abort.abort();
  }
}

/** Thrown into a script whose stream has ended, so that it stops at its next step. */
export class StreamClosed extends Error {}
