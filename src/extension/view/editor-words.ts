/** The engine's advice is written for a terminal. Each of its phrases, and what to say in the editor instead. */
const PHRASES: [RegExp, string][] = [
  // Here Resume asks for the new limit.
  [/ \(--max-[\w-]+\)/g, ''],
  [/Wound down at your request; report\.md/g, 'Paused at your request. Its report'],
  [/another --model/g, 'another model'],
  [/Run it with --agent cursor/g, 'Set the agent to "cursor" first'],
  [/(?<=[Rr]un):? "?loop-cursor trust"?/g, ' "Loop: Trust Repository Settings"'],
  [/(?<=run): loop-cursor reset/g, ' "Loop: Reset After a Crash"'],
  [/Set CURSOR_API_KEY, .*`loop-cursor login`/g, 'Sign in, or set an API key'],
];

/** For Loop's own messages only: a command that an agent asks to run must be shown as it is. */
export function inEditorWords(message: string): string {
  return PHRASES.reduce((text, [phrase, words]) => text.replace(phrase, words), message);
}
