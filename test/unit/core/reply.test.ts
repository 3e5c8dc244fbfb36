import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { code, fenced, literal } from '../../../src/core/markdown.ts';
import { designSections, readReply } from '../../../src/core/reply.ts';
import { DesignReport, ImplementReport, reviewReport, testsReport } from '../../../src/core/reports.ts';

const block = (text) =>
  `<<<LOOP_STATE>>>\n${typeof text === 'string' ? text : JSON.stringify(text)}\n<<<END_LOOP_STATE>>>`;
const CRITERIA = [{ id: 'C1', text: 'Works', proof: 'new-test' }];
const MET = [{ id: 'C1', met: true }];

describe('reading a reply', () => {
  for (const [name, reply] of Object.entries({
    plain: block({ summary: 'ok' }),
    'on one line': 'Done. <<<LOOP_STATE>>> {"summary": "ok"} <<<END_LOOP_STATE>>>',
    'with a fence inside': block('```json\n{"summary": "ok"}\n```'),
    'with a fence around': `\`\`\`\n${block({ summary: 'ok' })}\n\`\`\``,
    'with bold markers': '**<<<LOOP_STATE>>>**\n{"summary": "ok"}\n**<<<END_LOOP_STATE>>>**',
    'with CRLF': block({ summary: 'ok' }).replaceAll('\n', '\r\n'),
    'with slips': block("{ // all done\n summary: 'ok', }"),
    'with other case, nulls and unknown keys': block({ Summary: 'ok', dispute: null, blocked: null, mood: 'fine' }),
    'with empty optional fields': block({ summary: 'ok', dispute: {}, blocked: false }),
    'after an earlier block': `${block({ blocked: 'no idea' })}\nOn second thought:\n${block({ summary: 'ok' })}`,
    'before a mention of the marker': `${block({ summary: 'ok' })}\nThe <<<LOOP_STATE>>> block is above.`,
    'with the marker in a string': block({
      summary: 'ok',
      note: 'prints <<<LOOP_STATE>>>\n{"a": 1}<<<END_LOOP_STATE>>>',
    }),
    'with no dispute, in words': block({ summary: 'ok', dispute: 'None' }),
    'with a comment after the object': block('{"summary": "ok"} // done'),
    'before talk of both markers': `${block({ summary: 'ok' })}\nIt ends at <<<END_LOOP_STATE>>>, after \`<<<LOOP_STATE>>>\`\n`,
    'without its end marker': '<<<LOOP_STATE>>>\n{"summary": "ok"}',
  })) {
    it(name, () => {
      const { report } = readReply(reply, ImplementReport);
      assert.deepEqual([report?.summary, report?.dispute], ['ok', undefined]);
    });
  }

  for (const [name, reply, schema, problem] of [
    ['no block', 'Looks good! <<<LOOP_STATE>>> complete', ImplementReport, /no <<<LOOP_STATE>>> block/],
    ['a bad last block', `${block({ summary: 'ok' })}\n${block('complete')}`, ImplementReport, /not one JSON object/],
    [
      'a review cut short',
      '<<<LOOP_STATE>>>\n{"criteria": [{"id": "C1", "met": true}], "issues": [',
      reviewReport(CRITERIA),
      /not one JSON/,
    ],
    ['a review without issues', block({ criteria: MET }), reviewReport(CRITERIA), /issues/],
    ['an unjudged criterion', block({ criteria: [], issues: [] }), reviewReport(CRITERIA), /Missing: C1/],
    [
      'a vague judgement',
      block({ criteria: [{ id: 'C1', met: 'partly' }], issues: [] }),
      reviewReport(CRITERIA),
      /true or false/,
    ],
    [
      'an unknown severity',
      block({ criteria: MET, issues: [{ severity: 'high', description: 'x' }] }),
      reviewReport(CRITERIA),
      /severity/,
    ],
    ['no criteria', block({ summary: 'ok' }), DesignReport, /at least one criterion/],
    [
      'a circle of tasks',
      block({
        criteria: CRITERIA,
        tasks: [
          { id: 'A', title: 'a', after: 'B' },
          { id: 'B', title: 'b', after: 'A' },
        ],
      }),
      DesignReport,
      /circle/,
    ],
    [
      'a test of an unknown criterion',
      block({ tests: [{ criteria: ['C9'], command: 'x' }] }),
      testsReport(CRITERIA),
      /C1/,
    ],
  ]) {
    it(`refuses ${name}`, () => assert.match(readReply(reply, schema).problem, problem));
  }

  it('hears "blocked" in place of the other fields', () => {
    assert.deepEqual(readReply(block({ Blocked: 'No tax table' }), DesignReport), {
      kind: 'blocked',
      reason: 'No tax table',
    });
  });

  it('puts tasks in dependency order, and understands untidy values', () => {
    const tasks = [
      { id: 1, title: 'a', after: [3] },
      { id: 2, title: 'b', files: 'b.js' },
      { id: 3, title: 'c', after: ['gone'] },
    ];
    const { report } = readReply(
      block({ criteria: [{ ID: 'C1', text: 'x', proof: 'New_Test' }], tasks }),
      DesignReport,
    );
    assert.deepEqual(
      report.tasks.map(({ id, files }) => [id, files]),
      [
        ['2', ['b.js']],
        ['3', []],
        ['1', []],
      ],
    );
    assert.equal(report.criteria[0].proof, 'new-test');
  });

  it("finds the design's sections", () => {
    const prose = 'I read the code.## Requirements\nR\n### Edge cases\nE\n\n**Directions**\nD\n# 3. Solution:\nS\n';
    assert.deepEqual(designSections(prose), { requirements: 'R\n### Edge cases\nE', directions: 'D', solution: 'S' });
  });
});

describe('text in Markdown', () => {
  it('stays text', async () => {
    const pieces = fc.constantFrom(
      '`',
      '```',
      '<b>',
      '![a](b)',
      '[a](b)',
      '\n',
      '# ',
      '*',
      '\\',
      'a',
      ' ',
      '> ',
      '1. ',
      '---',
    );
    const parser = new MarkdownIt('commonmark');
    const kinds = (token) => [token.type, ...(token.children ?? []).flatMap(kinds)];
    const property = fc.property(fc.array(pieces), (parts) => {
      const text = parts.join('');
      const found = [literal(text), code(`a${text}`), fenced(text)].flatMap((markdown) =>
        parser.parse(markdown, {}).flatMap(kinds),
      );
      assert.deepEqual(
        found.filter((kind) => !/^(paragraph_\w+|inline|text|softbreak|code_inline|fence)$/.test(kind)),
        [],
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
