import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { writeSpec } from '../../../src/config/spec/draft.ts';
import { readSpec } from '../../../src/config/spec/read.ts';
import { CLEAN, fence, SPEC, specWith } from './specs.ts';

const DRAFT = {
  goal: 'Round prices down.',
  checks: ['cd web && npm test', 'pytest'],
  criteria: ['`npm start` shows 9.99'],
  allowed: ['web/', '__tests__'],
  forbidden: ['docs/**', 'new dependencies'],
  maxCycles: 7,
};
const DRAFTED = {
  goal: DRAFT.goal,
  checks: DRAFT.checks,
  rubric: DRAFT.criteria,
  maxCycles: 7,
  noProgress: 2,
  allowed: { paths: DRAFT.allowed, prose: [] },
  forbidden: { paths: ['docs/**'], prose: ['new dependencies'] },
};

function filled(existing?: string, draft = DRAFT) {
  const text = writeSpec(draft, existing);
  const { spec, problems } = readSpec(text);
  assert.deepEqual(problems, [], text);
  return { text, spec: spec! };
}

describe('drafting a spec', () => {
  it('writes one that reads back as the draft', () => {
    const { spec } = filled();
    assert.deepEqual(spec, { ...spec, ...DRAFTED });
  });

  it('leaves a whole spec as it is', () => assert.equal(filled(SPEC).text, SPEC));

  it('fills a template', () => {
    const { spec, text } = filled(
      specWith({
        Goal: '<goal>',
        Verification: fence('<command>'),
        Termination: '- Success: TODO\n- Max iterations: <N>\n- No-progress: <N> equal results\n- Budget: [tokens]',
        Scope: '- Allowed: <paths>\n- Forbidden:\n  - <paths>',
        Escalation: 'TBD',
      }),
    );
    assert.deepEqual(spec, { ...spec, ...DRAFTED });
    assert.doesNotMatch(text, /[<[]|TODO|TBD|```bash\n```/);
  });

  const gaps: [name: string, existing: string, differences: object][] = [
    ['a missing section', SPEC.replace(/## Verification[^#]*/, ''), { checks: DRAFT.checks, rubric: DRAFT.criteria }],
    ['a missing cap', SPEC.replace('- Max iterations: 4\n', ''), { maxCycles: 7 }],
    ['a cap with no value', SPEC.replace(': 4', ':'), { maxCycles: 7 }],
    ['nothing forbidden', SPEC.replace('README.md', 'none'), { forbidden: DRAFTED.forbidden }],
    ['bold headings', SPEC.replace(/## Goal[^#]*/, '').replace(/## (.*)/g, '**$1**'), { goal: DRAFT.goal }],
  ];
  for (const [name, existing, differences] of gaps) {
    it(`keeps every line and fills ${name}`, () => {
      const { spec, text } = filled(existing);
      assert.deepEqual(spec, { ...CLEAN, ...differences });
      for (const line of existing.split('\n')) assert.ok(text.split('\n').includes(line), line);
    });
  }

  it('fills a slot in place, and keeps the BOM and line endings', () => {
    const saved = (cap: string) => `\ufeff${SPEC.replace(': 4', `: ${cap} (be generous)`).replaceAll('\n', '\r\n')}`;
    assert.equal(filled(saved('<N>')).text, saved('7'));
  });

  it('does not choose within a range that the user wrote', () => {
    const ranged = SPEC.replace(': 4', ': 3-5');
    assert.equal(writeSpec(DRAFT, ranged), ranged);
  });

  it('reads back clean, whatever the model wrote', async () => {
    const pieces = [
      ['\n', '\n\n', '\r\n', ' ', '    ', '\t', '\u00a0', '\ufeff', '\u2028', '\u001b[31m'],
      ['- ', '> ', '| ', '# ', '```', '~~~', '`', '**', '---', '<!--', '-->', '<N>', 'TODO', '[ ] '],
      ['$ ', '\\', ':', '"', "'", '<<E', '&', ';', '(', ')', ','],
      ['## Scope', '**Termination**', 'Goal:', 'Notes', 'Max iterations: 99', 'Allowed: ', 'Forbidden:', 'none'],
      ['npm test', '`make other`', 'cd x', 'src/', 'do not touch ', ' except ', 'The page loads'],
    ].flat();
    const text = fc
      .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, { weight: 1, arbitrary: fc.string() }), {
        maxLength: 7,
      })
      .map((parts) => parts.join(''));
    const texts = fc.array(text, { maxLength: 3 });
    const drafts = fc.record({
      goal: text.filter((goal) => /[a-z]/i.test(goal)),
      checks: texts,
      criteria: texts,
      allowed: texts,
      forbidden: texts,
      maxCycles: fc.integer({ min: 1, max: 50 }),
    });
    const starts = fc.constantFrom(
      '',
      '# Tax\n',
      '**Escalation**\nAsk.\n',
      '### Goal\nTODO\n### Scope\n- Allowed: lib/',
    );
    const letters = (words: string) => words.replace(/[^!-~]/g, '');
    const property = fc.property(drafts, starts, (draft, existing) => {
      const { spec } = filled(existing, draft);
      assert.equal(letters(spec.goal), letters(draft.goal));
      assert.equal(spec.maxCycles, draft.maxCycles);
      if (draft.checks.length === 0) assert.deepEqual(spec.checks, []);
    });
    await fc.assert(property, { seed: 7, numRuns: 150 });
  });
});
