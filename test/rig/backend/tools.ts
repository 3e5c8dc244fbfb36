import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Stream } from './stream.ts';
import type { Transcript } from './transcript.ts';
import { type Context, type Reply, type RunRequest, structFields, type Tool, type ToolDefinition } from './wire.ts';

/** What a scripted model can have the real SDK do. Paths start at the workspace. */
export interface Tools {
  tools: ToolDefinition[];
  /** With no `timeoutMs` the SDK aborts the command after 30 s. */
  shell: (command: string, options?: { cwd?: string; timeoutMs?: number }) => Promise<ShellResult>;
  write: (path: string, text: string) => Promise<ToolResult>;
  read: (path: string) => Promise<ToolResult & { content?: string }>;
  delete: (path: string) => Promise<ToolResult>;
  /** Calls a custom tool, or a tool of an MCP server, by its bare name. */
  callTool: (name: string, input?: object) => Promise<ToolResult & { text?: string }>;
  /** Tells only whether the search was allowed. The SDK's caller sees no event. */
  grep: (pattern: string, path?: string) => Promise<ToolResult>;
  /** The subagent's turn reaches `onTurn` too. The SDK's caller sees no event. */
  subagent: (prompt: string, type?: string) => Promise<ToolResult>;
}

export interface ToolResult {
  ok: boolean;
  /** The case of the tool's result in agent.proto, or `thrown`. */
  outcome: string;
  /** What the model would be told of a refusal or an error. */
  message?: string;
  hookContext?: string[];
}

export interface ShellResult extends ToolResult {
  exitCode?: number;
  aborted?: boolean;
  stdout?: string;
  stderr?: string;
}

export function toolsFor(stream: Stream, run: RunRequest, context: Context, transcript: Transcript): Tools {
  const { conversationId } = run;
  const offered = [...(run.customTools?.tools ?? []), ...context.tools];
  const tools = [...new Map(offered.map((tool) => [tool.id, tool])).values()];
  const inWorkspace = (path: string): string => resolve(context.env.workspacePaths[0], path);

  async function use<Fields>(tool: Tool, args: object, callId: string = randomUUID()): Promise<Result<Fields>> {
    return resultOf<Fields>(tool, await execute(stream, { [tool]: { ...args, callId } }));
  }

  /** Runs `work` between the two events that the SDK's caller sees of a tool call. */
  async function showing<Done>(
    tool: string,
    args: object,
    work: (callId: string) => Promise<Done>,
    display: (result: Done) => object,
  ): Promise<Done> {
    const callId = `call_${randomUUID()}`;
    stream.send({ update: { started: { callId, modelCallId: callId, call: { [tool]: { args } } } } });
    const result = await work(callId);
    const call = { [tool]: { args, result: display(result) } };
    stream.send({ update: { completed: { callId, modelCallId: callId, call } } });
    transcript.add({ call });
    return result;
  }

  return {
    tools,
    shell(command, { cwd = '', timeoutMs = 0 } = {}) {
      // The real service parses the command. Here the whole line counts as one simple command.
      const [name] = command.trim().split(/\s+/);
      const parsed = { commands: [{ name, fullText: command }] };
      const args = { command, cwd, timeoutMs, conversationId, simpleCommands: [name], parsed };
      return showing(
        'shell',
        args,
        async (callId) => shellResult(await execute(stream, { shell: { ...args, callId } })),
        (result) => ({ [shellCase(result)]: { command, ...result } }),
      );
    },
    write(file, text) {
      const path = inWorkspace(file);
      return showing(
        'edit',
        { path },
        (callId) => use('write', { path, text }, callId),
        ({ ok, outcome, message }) =>
          ok
            ? { success: { path, content: text } }
            : { [outcome === 'rejected' ? outcome : 'error']: { path, message } },
      );
    },
    read(file) {
      const path = inWorkspace(file);
      return showing(
        'read',
        { path },
        (callId) => use<{ content: string }>('read', { path }, callId),
        ({ ok, outcome, message = outcome, content }) =>
          ok ? { success: { text: content } } : { error: { text: message } },
      );
    },
    delete(file) {
      const path = inWorkspace(file);
      return showing(
        'delete',
        { path },
        (callId) => use('delete', { path }, callId),
        ({ outcome, message }) => ({ [outcome === 'thrown' ? 'error' : outcome]: { path, message } }),
      );
    },
    callTool(name, input = {}) {
      const tool = tools.find((candidate) => candidate.name === name);
      const args = { id: tool?.id ?? name, provider: tool?.provider, name, args: structFields(input) };
      return showing(
        'mcp',
        args,
        async (callId) => {
          const { content, ...result } = await use<McpFields>('mcp', args, callId);
          const text = content?.map((item) => item.text?.text ?? '').join('');
          return { ...result, ok: result.ok && !result.isError, text };
        },
        ({ outcome, message = outcome, text, isError }) =>
          outcome === 'success' ? { success: { content: [{ text: { text } }], isError } } : { error: { message } },
      );
    },
    grep: (pattern, path = '.') => use('grep', { pattern, path: inWorkspace(path) }),
    subagent: (prompt, type = 'generalPurpose') =>
      use('subagent', { type, prompt, model: run.model?.id, parentConversationId: conversationId }),
  };
}

export function execute(stream: Stream, request: object): Promise<Reply[]> {
  return stream.ask('exec', { execId: randomUUID(), acceptHookContext: true, ...request });
}

type Result<Fields> = ToolResult & Partial<Fields>;
type McpFields = { content: { text?: { text: string } }[]; isError: boolean };

function resultOf<Fields>(tool: Tool, replies: Reply[]): Result<Fields> {
  const reply = replies.findLast((candidate) => candidate.thrown !== undefined || candidate[tool]?.outcome);
  const outcome = reply?.[tool]?.outcome;
  if (!outcome) return { ok: false, outcome: 'thrown', message: reply?.thrown ?? 'no reply' } as Result<Fields>;
  const hookContext = reply.hookContext?.length ? { hookContext: reply.hookContext.map((item) => item.content) } : {};
  return { ok: outcome === 'success', outcome, ...(reply[tool]?.[outcome] as Partial<Fields>), ...hookContext };
}

function shellResult(replies: Reply[]): ShellResult {
  const { code = 0, ...result } = resultOf<{ code: number; aborted: boolean }>('shell', replies);
  if (result.outcome !== 'exit') return result;
  const output = (pipe: string): string =>
    replies.map((reply) => (reply.shell?.[pipe] as { text?: string } | undefined)?.text ?? '').join('');
  // The wire's exit code is unsigned.
  const exitCode = code | 0;
  return { ...result, ok: code === 0 && !result.aborted, exitCode, stdout: output('stdout'), stderr: output('stderr') };
}

function shellCase({ ok, outcome }: ShellResult): string {
  if (outcome === 'exit') return ok ? 'success' : 'failure';
  return outcome === 'permissionDenied' ? outcome : 'rejected';
}
