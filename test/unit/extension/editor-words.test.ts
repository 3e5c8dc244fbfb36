import assert from 'node:assert/strict';
import { inEditorWords } from '../../../src/extension/view/editor-words.ts';

describe("the engine's advice in the editor", () => {
  for (const [advice, words] of Object.entries({
    'The budget of 2 calls is spent (--max-calls)': 'The budget of 2 calls is spent',
    'Wound down at your request; report.md is the handoff note':
      'Paused at your request. Its report is the handoff note',
    'Try again, or with another --model.': 'Try again, or with another model.',
    'It waits for your consent. Run: loop-cursor trust':
      'It waits for your consent. Run "Loop: Trust Repository Settings"',
    'Ignored until you run "loop-cursor trust": mode.':
      'Ignored until you run "Loop: Trust Repository Settings": mode.',
    'Resume each, or run: loop-cursor reset': 'Resume each, or run "Loop: Reset After a Crash"',
    'No key. Set CURSOR_API_KEY, run "Loop: Set API Key" in the editor, or run `loop-cursor login`.':
      'No key. Sign in, or set an API key.',
    'This cannot run: cargo test (--locked)': 'This cannot run: cargo test (--locked)',
  })) {
    it(words, () => assert.equal(inEditorWords(advice), words));
  }
});
