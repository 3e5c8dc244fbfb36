import { clipMiddle } from '../../core/text.ts';

const OPENING = '<<<LOOP_STATE>>>';
const CLOSING = '<<<END_LOOP_STATE>>>';
const EARLIER_LIMIT = 60_000;

export interface Exchange {
  prompt: string;
  reply: string;
}

/** All that a command-line agent must be told: it has no rule files, and no memory of an earlier turn. */
export function fullPrompt(prompt: string, images: string[], rules: string, earlier: Exchange[]): string {
  const quoted = (text: string): string => clipMiddle(text, EARLIER_LIMIT / earlier.length);
  const history = earlier.flatMap((exchange) => [
    `## What you were asked earlier\n\n${quoted(exchange.prompt)}`,
    // Without its markers, an echo of the earlier report cannot pass for a new one.
    `## What you replied\n\n${quoted(exchange.reply.replace(/<<<\s*((?:END_|\/)?LOOP_STATE)\s*>>>/gi, '($1)'))}`,
  ]);
  const pictures = images.length > 0 ? [`## Images\n\n${images.map((path) => `- ${path}`).join('\n')}`] : [];
  const reminder = earlier.length > 0 ? ['Now do what the top of this message asks.'] : [];
  const sections = [prompt, ...pictures, `## Rules\n\n${rules}`, ...history, ...reminder];
  return `${sections.map((section) => section.trim()).join('\n\n')}\n`;
}

/** Removes an echo of the prompt. Its example reports go even if the echo was wrapped, indented or escaped. */
export function withoutEcho(output: string, prompt: string): string {
  const examples = new Set(prompt.split(OPENING).slice(1).map(blockKey));
  const [start = '', ...blocks] = output.replaceAll('\r\n', '\n').replaceAll(prompt.trim(), '').split(OPENING);
  const kept = blocks.map((block) => {
    const end = block.indexOf(CLOSING);
    return end >= 0 && examples.has(blockKey(block)) ? block.slice(end + CLOSING.length) : OPENING + block;
  });
  return start + kept.join('');
}

function blockKey(fromOpening: string): string {
  const [body = ''] = fromOpening.split(CLOSING, 1);
  return body.replace(/\\u[\da-f]{4}|\\[nrt]|[^a-z\d]/gi, '');
}
