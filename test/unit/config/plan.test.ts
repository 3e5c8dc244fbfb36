import assert from 'node:assert/strict';
import { readPlan, tickPlan } from '../../../src/config/plan.ts';

const PLAN = `# Checkout

Let people pay.

## Tasks

- [x] Add the cart
- [ ] Add tax in \`src/tax.ts\`
  with \`rate()\`

  See \`__tests__/tax.ts:12\`, then run \`npm test\`.
  - round down
- [ ] Payments
  - by card only
  - [ ] Charge
  - [X] Choose a provider
  - [ ] Refund

## Later

1. [ ] Write the **docs**
`;
const TITLES = ['Add tax in `src/tax.ts` with `rate()`', 'Charge', 'Refund', 'Write the **docs**'];
const titlesOf = (text: string) => readPlan(text).tasks.map(({ title }) => title);

describe('a plan', () => {
  it('gives its goal and its unticked boxes', () => {
    assert.deepEqual(readPlan(PLAN), {
      goal: 'Checkout\n\nLet people pay.',
      tasks: [
        {
          title: TITLES[0],
          detail: 'See `__tests__/tax.ts:12`, then run `npm test`.\n- round down',
          files: ['src/tax.ts', '__tests__/tax.ts'],
        },
        { title: 'Charge', detail: 'Part of: Payments\n- by card only\n- [X] Choose a provider', files: [] },
        { title: 'Refund', detail: 'This completes: Payments\n- by card only\n- [X] Choose a provider', files: [] },
        { title: TITLES[3], detail: 'Part of: Later', files: [] },
      ],
    });
  });

  const forms = {
    'a BOM and CRLF': `\ufeff${PLAN.replaceAll('\n', '\r\n')}`,
    'a stray control character': PLAN.replace('pay.', 'pay.\0'),
    'CR alone': PLAN.replaceAll('\n', '\r'),
    'front matter': `---\ntodo:\n- [ ] no\n---\n${PLAN}`,
    'no-break spaces': PLAN.replaceAll(' ', '\u00a0'),
    'boxes in a comment and a fence': `${PLAN}\n## Notes\n<!--\n- [ ] no\n-->\n\n~~~\n- [ ] no\n~~~\n\n- [a link](x)\n- \`[ ]\` no\n`,
  };
  for (const [name, text] of Object.entries(forms)) {
    it(`reads and ticks the same with ${name}`, () => {
      assert.deepEqual(readPlan(text), readPlan(PLAN));
      assert.equal(tickPlan(text, TITLES), text.replace(/\[\s\](?=\s[A-Z])/g, '[x]'));
    });
  }

  for (const text of [
    '* [ ] A\n+ [ ] B',
    '1) [ ] A\n2) [ ] B',
    '[ ] A\n[ ] B',
    '-[ ] A\n- []B',
    '- [ ] A\n````md\n```js\n```\n- [ ] no\n````\n- [ ] B',
    '- [ ] A\n- [-] dropped\n- [ ] B\n```\nnever closed',
    '> - [ ] A\n> - [ ] B',
    '# T\n\t- [ ] A\n\t- [ ] B',
    '<details>\n- [ ] A\n- [ ] B\n</details>',
    '- Phase\n  - [ ] A\n- [x] Done\n  - [ ] B',
    '## [ ] A\ntext\n## [ ] B',
  ]) {
    it(`finds the boxes of ${JSON.stringify(text)}`, () => {
      assert.deepEqual(titlesOf(text), ['A', 'B']);
      assert.deepEqual(titlesOf(tickPlan(text, ['A'])), ['B']);
    });
  }

  const goals: [string, string][] = [
    ['# Title\nIntro\n## Goal\nThe *real* one.\n## Steps\n- [ ] A', 'The *real* one.'],
    ['Speed it up.\n\nTasks:\n- [ ] A', 'Speed it up.'],
    ['# Speed\n## Goals\n- [ ] A', 'Speed'],
    ['## 1. Setup\n- [ ] A\n## 2. Tax\n- [ ] B', 'Do these tasks: A, B'],
    ['## 1. Implementation\n- [ ] A', 'Do these tasks: A'],
    ['# 税\n## One\nOnly for A.\n- [ ] A\n## Two\n- [ ] B', '税'],
    ['# TODO\n- [ ] A\n- [ ] B', 'Do these tasks: A, B'],
  ];
  for (const [text, goal] of goals) it(`has the goal ${goal}`, () => assert.equal(readPlan(text).goal, goal));

  const details: [text: string, ...details: string[]][] = [
    ['- [ ] A\n\nLike this:\n\n```\nx\n```\n\n- [ ] B\n## Notes\nMore.', 'Like this:\n```\nx\n```', ''],
    ['- [x] Old\n\nOf the old one.\n\n- [ ] A', ''],
    [
      '# T\n## API\nIn Go.\n### Read\n- [ ] A\n## Web\n- [ ] B',
      'Part of: Read\n\nPart of: API\nIn Go.',
      'Part of: Web',
    ],
    ['API:\n- [ ] A\n\n**Web**\n- [ ] B', 'Part of: API:', 'Part of: **Web**'],
    ['- API\n  - [ ] A\n- Web\n  - [ ] B', 'Part of: API', 'Part of: Web'],
  ];
  for (const [text, ...expected] of details) {
    it(`gives each task of ${JSON.stringify(text)} the text that is about it`, () => {
      assert.deepEqual(
        readPlan(text).tasks.map(({ detail }) => detail),
        expected,
      );
    });
  }

  it('ticks a parent only with its last part', () => {
    assert.equal(tickPlan(PLAN, ['Charge', 'gone']), PLAN.replace('[ ] Charge', '[x] Charge'));
  });

  it('ticks a repeated title as often as it is given', () => {
    assert.equal(tickPlan('- [ ] A\n- [ ] A\n- [ ] A', ['A', 'A']), '- [x] A\n- [x] A\n- [ ] A');
  });

  it('keeps its lines straight in a long file', () => {
    const done = '- [x] old\n  - [x] older\n'.repeat(2000);
    assert.equal(tickPlan(`${done}- [ ] A\n${done}`, ['A']), `${done}- [x] A\n${done}`);
  });

  const refusals: [string, RegExp][] = [
    ['# Plan\n- a bullet', /no tasks/],
    ['- [x] A', /Every box/],
    ['- [ ] A\n'.repeat(201), /201 unticked boxes, and the limit is 200/],
    ['- [ ] A\n```md\n```js\n```\n```\n- [ ] B', /box at line 6 .* fence at line 2/],
    ['- [ ] A\n```\nx\n- [ ] B', /box at line 4 .* fence at line 2/],
    ['- [ ] A\n```sh\n- [ ] B\n```sh\nx\n```', /box at line 3 .* fence at line 2/],
    ['- [ ] A\n\n~~~\n- [ ] B\n~~~\nx\n~~~', /box at line 4 .* fence at line 7/],
    ['- [ ] A\n<!-- note\n- [ ] B', /box at line 3 .* comment/],
    ['- [ ] A\n\nThen:\n\n    - [ ] B', /box at line 5 .* indentation/],
    ['- [ ] A\n- **[ ] B**', /box at line 2 .* Write it as/],
    ['- [ ] A\n- ☐ B', /box at line 2 /],
    ['- [ ] A\n\n### 1.2 [ ] B', /box at line 3 /],
  ];
  for (const [text, message] of refusals) {
    it(`is refused: ${message.source}`, () => assert.throws(() => readPlan(text), { kind: 'input', message }));
  }
});
