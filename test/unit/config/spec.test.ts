import assert from 'node:assert/strict';
import { readSpec } from '../../../src/config/spec/read.ts';
import { CLEAN, fence, SECTIONS, SPEC, specWith } from './specs.ts';

function read(text: string) {
  const { spec, problems } = readSpec(text);
  assert.deepEqual(problems, []);
  assert.ok(spec);
  return spec;
}

function refuses(name: keyof typeof SECTIONS, cases: [body: string, cause: RegExp, lineInBody?: number][]) {
  for (const [body, cause, lineInBody = 1] of cases) {
    it(`refuses ${JSON.stringify(body).slice(0, 90)}`, () => {
      const text = specWith({ [name]: body });
      const { spec, problems } = readSpec(text);
      assert.equal(spec, undefined);
      assert.equal(problems.length, 1, JSON.stringify(problems));
      assert.match(problems[0]!.message, cause);
      assert.equal(problems[0]!.line, text.split('\n').indexOf(`## ${name}`) + 1 + lineInBody);
    });
  }
}

describe('a spec', () => {
  describe('reads the same when typed with', () => {
    const headings = (form: (name: string, index: number) => string) => {
      let index = 0;
      return SPEC.replace(/^## (.*)/gm, (_, name) => form(name, ++index));
    };
    const synonyms = ['', 'Objective', 'How to verify', 'Stop conditions', 'Boundaries', 'If stuck'];
    const forms = {
      'nothing unusual': SPEC,
      'a BOM and CRLF': `\ufeff${SPEC.replaceAll('\n', '\r\n')}`,
      'CR alone': SPEC.replaceAll('\n', '\r'),
      'no blank lines': SPEC.replace(/\n+/g, '\n').trim(),
      'trailing spaces': SPEC.replaceAll('\n', '  \n'),
      'no-break spaces': SPEC.replaceAll(' ', '\u00a0'),
      tabs: SPEC.replace(/^- ([\w -]+): /gm, '-\t$1:\t'),
      'tab-indented bullets': SPEC.replace(/^- /gm, '\t- '),
      'round bullets': SPEC.replace(/^- /gm, '• '),
      'numbered entries': SPEC.replace(/^- /gm, '1. '),
      'boxed entries': SPEC.replace(/^- /gm, '- [ ] '),
      'entries with no bullets': SPEC.replace(/^- /gm, ''),
      'quoted entries': SPEC.replace(/^- /gm, '> - '),
      'level 1 headings': headings((name) => `# ${name}`),
      'ever deeper headings': headings((name, index) => `${'#'.repeat(index)} ${name}`),
      'underlined headings': headings((name) => `${name}\n------`),
      'bold lines': headings((name) => `**${name}**`),
      'bold lines with colons': headings((name) => `**${name}:**`),
      'plain lines': headings((name) => `${name.toUpperCase()}:`),
      'no space after the hashes': headings((name) => `##${name}`),
      'numbered headings': headings((name, index) => `## ${index}. ${name}`),
      'numbered bold lines': headings((name, index) => `**${index}) ${name}**`),
      'emoji and emphasis': headings((name) => `## 🎯 **${name}** ##`),
      'lower case and colons': headings((name) => `## ${name.toLowerCase()}:`),
      subtitles: headings((name, index) => (index % 2 ? `## ${name} (required)` : `## ${name} — fill in with care`)),
      synonyms: headings((_, index) => `## ${synonyms[index]}`),
      'the goal on its heading': SPEC.replace('## Goal\n', '## Goal: '),
      'inline labels': headings((name) => `**${name}:**`).replace(/(Goal|Escalation):\*\*\n/g, '$1:** '),
      'a title that names a section': SPEC.replace('# Loop: tax', '# Scope: checkout'),
      'rules between sections': SPEC.replace(/\n\n## /g, '\n---\n## '),
      'bold labels': SPEC.replace(/^- ([\w -]+):/gm, '- **$1:**'),
      'bold labels before the colon': SPEC.replace(/^- ([\w -]+):/gm, '- __$1__:'),
      'bold labels alone': SPEC.replace(/^- ([\w -]+):/gm, '- **$1**'),
      'whole lines in bold': SPEC.replace(/^- (.*)/gm, '- **$1**'),
      'equals signs': SPEC.replace(/^(- [\w -]+):/gm, '$1 ='),
      dashes: SPEC.replace(/^(- [\w -]+):/gm, '$1 –'),
      'values as nested bullets': SPEC.replace(/^(- [\w -]+:) /gm, '$1\n  - '),
      'labels as sub-headings': SPEC.replace(/^- ([\w -]+): /gm, '### $1\n'),
      tables: SPEC.replace(/^- (Success|Allowed)/gm, '| Item | Value |\n|---|:-:|\n$&').replace(
        /^- ([\w -]+): (.*)/gm,
        '| **$1** | $2 |',
      ),
      'front matter': `---\ntitle: x\n# Goal\nmax_iterations: 9\n---\n${SPEC}`,
      comments: SPEC.replace(/^(## .*)/gm, '$1 <!-- x -->\n<!--\n## Goal\n\n- Max iterations: 9\n```\nrm x\n```\n-->'),
      'comments at line ends': SPEC.replace(/^(- .*|Add .*)/gm, '$1 <!-- 7 `make` -->'),
      'other sections': `${SPEC.replace('## Scope', '## Notes\nMax iterations: 9\n\n`make x`\n\n## Scope')}\n## History\nx`,
      'a long section before it': `## Notes\n${'- one\n  - two\n'.repeat(3000)}\n${fence('## Goal\n\n'.repeat(900))}\n${SPEC}`,
    };
    for (const [name, text] of Object.entries(forms)) it(name, () => assert.deepEqual(read(text), CLEAN));
  });

  describe('goal', () => {
    const goals = [
      'Make `__init__` and *all* of **/*.ts “work” &amp; keep <div> \\* intact.',
      'First.\n\n### Acceptance criteria\n- one\n  - two\n\nScope: only the cart.',
      `Support this:\n\n${fence('## Verification\n<!-- kept -->', 'md')}`,
    ];
    for (const goal of goals) {
      it(`keeps ${JSON.stringify(goal)}`, () => assert.deepEqual(read(specWith({ Goal: goal })), { ...CLEAN, goal }));
    }
    it('has a line', () => assert.equal(readSpec(`---\na: b\n---\n${SPEC}`).goalLine, 6));
    refuses('Goal', [
      ['', /Goal is empty/, 0],
      ['<!-- what to do -->', /Goal is empty/, 0],
      ['<goal>', /template/],
      ['_[Describe the outcome]_', /template/],
      ['TODO', /template/],
    ]);
  });

  it('names each missing section once, and keeps what it understood', () => {
    const { problems, understood } = readSpec('## Goal\nDo it.\n');
    assert.deepEqual(
      problems.map(({ message }) => /no (\w+) section/.exec(message)?.[1]),
      ['Verification', 'Termination', 'Scope', 'Escalation'],
    );
    assert.equal(understood.goal, 'Do it.');
  });

  it('refuses nesting that it cannot read', () => {
    assert.match(readSpec(`${SPEC}\n${'> '.repeat(100)}x`).problems[0]!.message, /too deeply nested/);
  });

  describe('verification', () => {
    const two = ['npm run lint', 'npm test'];
    const cases: [body: string, checks: string[], rubric?: number][] = [
      [fence('npm run lint\n\n# all of them\nnpm test  # slow'), two],
      [fence('npm run lint; npm test'), two],
      [fence('#!/bin/bash\nset -euo pipefail\nnpm run lint\nnpm test'), two],
      [`${fence('npm run lint', '')}\nThen:\n~~~text\nnpm test\n~~~`, two],
      ['    npm run lint\n    npm test', two],
      [fence('$ npm run lint\n> eslint .\nnpm warn old\n$ npm test\n12 passing', 'console'), two],
      [fence('npm run lint\n$ npm test'), two],
      [fence('me@box:~/shop$ npm run lint\nme@box:~/shop$ npm \\\n>   test', ''), two],
      [fence('PS C:\\shop> npm test', 'powershell'), ['npm test']],
      ['npm run lint\nnpm test', two],
      ['$ npm run lint\n$ npm test', two],
      ['`npm run lint`\n`npm test`', two],
      ['1. npm run lint\n2. Run npm test.', two],
      ['- [ ] `npm run lint` passes\n- [x] **`npm test`** must exit 0', two],
      ['- Lint: npm run lint\n- **Unit tests:** `npm test`', two],
      ['Run `npm run lint` and then `npm test`; both must pass.', two],
      ['- npm run lint must exit 0\n- npm test passes', two],
      ['All of these must pass:\n\n- Lint\n  ```sh\n  npm run lint\n  ```\n- `npm test`', two],
      ['### Lint\n`npm run lint`\n### Tests\n`npm test`', two],
      ['| Check | Command |\n|---|---|\n| Lint | npm run lint |\n| Tests | `npm test` |', two],
      ['| Command |\n|---|\n| `ls \\| wc -l` |', ['ls | wc -l']],
      ['pytest', ['pytest']],
      ['make check', ['make check']],
      ['go test ./...', ['go test ./...']],
      ['CI=1 npm test', ['CI=1 npm test']],
      ['npm run test:unit', ['npm run test:unit']],
      ['pytest __tests__/*_a.py -k “a and b”', ['pytest __tests__/*_a.py -k "a and b"']],
      ['./gradlew check', ['./gradlew check']],
      ['frob --strict', ['frob --strict']],
      ['- `frob`\n- `frob all` passes', ['frob', 'frob all']],
      ['Run `pytest` in `api/`.', ['cd api/ && pytest']],
      ['- `cd web`\n- `npm test`', ['cd web && npm test']],
      ['- `cd web && npm test`\n- `pytest`', ['cd web && npm test', 'pytest']],
      [fence('pytest \\\n  -q &&\n  echo ok'), ['pytest -q && echo ok']],
      [fence('for f in *.sh; do\n  sh -n "$f"\ndone\nls'), ['for f in *.sh; do\n  sh -n "$f"\ndone', 'ls']],
      [fence("python <<'E'\n# a\n$ b\nThe end\nE\nls"), ["python <<'E'\n# a\n$ b\nThe end\nE", 'ls']],
      [
        fence('cd web\nexport A=1\nnpm test\na || b'),
        ['cd web && export A=1 && npm test', 'cd web && export A=1 && { a || b; }'],
      ],
      [fence('cd web || exit 1\nN=$(ls)\ntest -n "$N"'), ['cd web && N=$(ls) && test -n "$N"']],
      [fence('cd web && npm ci\nnpm test'), ['cd web && npm ci', 'cd web && npm test']],
      [fence('cd web && npm test\ncd api && pytest'), ['cd web && npm test', 'cd api && pytest']],
      [fence('(cd web && npm test)\npytest'), ['(cd web && npm test)', 'pytest']],
      [fence('grep -r TODO src\ntest $? -eq 1'), ['grep -r TODO src\ntest $? -eq 1']],
      [fence('npm start &\nsleep 1\nnpm test'), ['set -e\nnpm start &\nsleep 1\nnpm test']],
      [fence('source check.sh'), ['source check.sh']],
      [`${fence('npm test')}\nExpected output:\n${fence('ok 12', '')}`, ['npm test'], 1],
      [`${fence('npm test')}\n${fence('{ "total": 90 }', 'json')}`, ['npm test'], 1],
      [`${fence('npm test')}\nNever run this:\n${fence('npm publish')}`, ['npm test'], 1],
      ['`npm test` passes and `total()` in `src/cart.js` rounds down', ['npm test'], 1],
      ['- `npm test`\n- Do not run `npm publish`\n- The README documents `npm start`', ['npm test'], 2],
      ['- make sure the page loads\n- go through the diff\n- test coverage stays high\n- find bugs', [], 4],
      ['- Uses `jest` mocks\n- `README.md` is updated\n- `isOpen` returns `true`\n- node names are unique', [], 4],
      ['The summary reads well to a new user of the library, who has never\nseen the code before.', [], 1],
      [fence('The page loads without errors.', ''), [], 1],
      ['- `rm -rf build` is never called\n- Running `npm publish` is forbidden', [], 2],
      ['Do not run these:\n- `npm publish`\n\nChecks include `npm test`.', ['npm test'], 1],
      ['Make sure not to break `npm test`', ['npm test'], 1],
      [`Run this to see the result:\n${fence('frob', '')}`, ['frob']],
      ['- docker image builds\n- python style guide applies\n- go fast\n- make tests pass', [], 4],
      [fence('1. Open the page\n2. Pay', ''), [], 1],
      ['Command: `npm test`\nExpected: exit 0', ['npm test']],
      [`${fence('npm test')}\nPass = exit code 0`, ['npm test']],
      ['- Builds without warnings (`cargo build`)', ['cargo build'], 1],
      ['- Don’t forget: `npm test`\n- Do not run: `npm publish` or `make deploy`', ['npm test'], 1],
      ['Open the page after `npm run dev`, and see the banner.', [], 1],
      ['The README must:\n- explain setup\n- list the flags', [], 3],
      ['Judged by a model:\n- `npm start` shows a banner', [], 1],
      ['- Do not finish until `npm run lint` passes\n- It is not done unless `npm test` is green', two, 2],
      ['- `npm run lint` passes, and `any` is not allowed\n- `npm test` (Docker is not needed)', two, 2],
      ['- `npm run e2e` is not needed\n- `npm publish` and `make deploy` are forbidden', [], 2],
      ['`tsc` reports no errors', ['tsc'], 1],
      ['- ~~`npm run old`~~\n- `npm test`', ['npm test']],
      [`In \`web/\`, run:\n${fence('npm test')}\nThen:\n${fence('ls')}`, ['cd web/ && npm test', 'ls']],
      [
        '- From `web`:\n  - `npm test`\n  - `cd web && ls`\n- `pytest`',
        ['cd web && npm test', 'cd web && ls', 'pytest'],
      ],
      ['- Backend (in `api/`): `pytest`', ['cd api/ && pytest']],
      ['Run the tests in `test/` with `npm test`', ['npm test']],
      ['`npm run lint`\n## Additional checks\n`npm test`', two],
    ];
    for (const [body, checks, rubric = 0] of cases) {
      it(JSON.stringify(body), () => {
        const spec = read(specWith({ Verification: body }));
        assert.deepEqual(spec.checks, checks);
        assert.equal(spec.rubric.length, rubric, JSON.stringify(spec.rubric));
      });
    }
    refuses('Verification', [
      ['', /Verification is empty/, 0],
      [fence('# soon'), /Verification is empty/, 0],
      [fence('<command>'), /template/, 2],
      ['- Tests: `<command>`', /template/],
      [fence('ls\npytest <test file>'), /template/, 3],
      [fence('ls\necho "a'), /not a whole shell command/, 3],
      [fence('cat <<E\nhi'), /never closed/, 2],
      [fence('npm test\nAll tests must pass'), /sentence/, 3],
      [fence('pytest -k “a”'), /typographic/, 2],
      [fence('$ npm run lint\nnpm test'), /command or output/, 3],
      ['None', /Verification is empty/, 0],
      [fence('npm test must pass'), /sentence/, 2],
      [fence('command: npm test', 'yaml'), /seems to hold a command/, 2],
      ['We run npm test on the branch before merging.', /backticks/],
      ['`grep -r TODO src` finds nothing', /exits 0/],
      ['`node bad.js` must fail', /exits 0/],
    ]);
  });

  describe('termination', () => {
    const stall = '- No-progress: 2';
    const cap = '- Max iterations: 3';
    const cases: [body: string, differences?: object][] = [
      ...[
        'Iteration cap = 3',
        'max_iterations: 3',
        '`maxCycles`: `3`',
        'Maximum attempts — three',
        'Max iterations (1-10): **3**',
        'Max iterations: three (3)',
        'Max iterations: 3 (each takes 2 minutes)',
        'Max iterations: 3, then escalate.',
        'Iteration budget: 3',
        'Max 3 iterations',
        'Max iterations 3',
        'At most three attempts.',
        'Give up after 3 failed tries',
        'Limit: 3 rounds',
      ].map((line): [string] => [`- ${line}\n${stall}`]),
      [`- Max iterations: twenty-five\n${stall}`, { maxCycles: 25 }],
      [`- Max iterations: half a dozen\n${stall}`, { maxCycles: 6 }],
      [`${cap}\n- No progress: the same failure four times`, { noProgress: 4 }],
      [`${cap}\n- Stall: exit 1 on the third identical run`, { noProgress: 3 }],
      [`${cap}\n- No-progress: stop if the same error repeats`],
      [`${cap}\n- Stop after 4 iterations without progress`, { noProgress: 4 }],
      [`${cap}\n- If nothing changes, stop after 4 iterations`, { noProgress: 4 }],
      [`${cap}\n${stall}\n- Success: passes 5 runs in a row in under 2 minutes`],
      [`${cap}\n${stall}\n- Timeout per test: 30s\n- Iteration timeout: 9 minutes\n- The suite takes 5 minutes`],
      [`${cap}\n- No-progress: 4 rounds with zero change`, { noProgress: 4 }],
      [`${cap}\n- No-progress: 4 rounds with under 1% gain`, { noProgress: 4 }],
      [`${cap}\n- No-progress: e2e is under 5% better for 4+ runs`, { noProgress: 4 }],
      ['Max iterations: 3\nStop early when the same test fails twice in a row.'],
      [`${cap}\n  - each may take 10 minutes\n${stall}\n  - then ask`],
      [
        '- The verifier passes.\n- Three iterations are used.\n- One check takes 90 seconds.\n- The same error repeats.',
      ],
      ['Stop when the tests pass, after 3 attempts, or if the same error shows twice.'],
      ['Success: green; max iterations: 3; no-progress: 2'],
      ['| Max iterations | No-progress |\n|---|---|\n| 3 | 2 |'],
      [fence('max_iterations: 3 # plenty\nno_progress: 2', 'yaml')],
      [`- Max iterations: 3 or $5\n${stall}`, { budget: { dollars: 5 } }],
      ...(
        [
          ['Budget: 200k tokens', { tokens: 200_000 }],
          ['Budget: 1.5M tokens or $2.50', { tokens: 1_500_000, dollars: 2.5 }],
          [
            'Budget (optional): 1,200,000 tokens, 30 minutes and 40 calls',
            { tokens: 1_200_000, hours: 0.5, calls: 40 },
          ],
          ['Token budget: 2M', { tokens: 2_000_000 }],
          ['Time limit: 1h 30m', { hours: 1.5 }],
          ['Budget: an hour and a half', { hours: 1.5 }],
          ['Budget: two and a half hours', { hours: 2.5 }],
          ['Max cost (USD): 5', { dollars: 5 }],
          ['Spend no more than five dollars', { dollars: 5 }],
          ['Budget:\n  - tokens: two hundred thousand\n  - time: an hour', { tokens: 200_000, hours: 1 }],
          ['Budget: ~50k tokens, < $5', { tokens: 50_000, dollars: 5 }],
          ['Budget: <optional>', {}],
          ['Budget: none', {}],
          ['Budget:', {}],
        ] as const
      ).map(([line, budget]): [string, object] => [`${cap}\n${stall}\n- ${line}`, { budget }]),
    ];
    for (const [body, differences] of cases) {
      it(JSON.stringify(body), () => {
        const { maxCycles, noProgress, budget } = read(specWith({ Termination: body }));
        assert.deepEqual(
          { maxCycles, noProgress, budget },
          { maxCycles: 3, noProgress: 2, budget: {}, ...differences },
        );
      });
    }
    it('passes on a budget that has no amount', () => {
      const { budget, forbidden } = read(specWith({ Termination: `${cap}\n${stall}\n- Budget: Reuse code, or ask` }));
      assert.deepEqual([budget, forbidden.prose], [{}, ['going against this budget: Reuse code, or ask']]);
    });
    refuses('Termination', [
      ...['<N>', '[5]', '{{max}}', 'N', 'TBD', '<N> (default 5)'].map((slot): [string, RegExp] => [
        `- Max iterations: ${slot}\n${stall}`,
        /Max iterations still has the template/,
      ]),
      ...[
        '3-5',
        '3 to 5',
        'three or four',
        '3, maybe 5',
        '~5',
        '5+',
        '0',
        '-1',
        '2.5',
        '1.000',
        'unlimited',
        'a few',
      ].map((value): [string, RegExp] => [`- Max iterations: ${value}\n${stall}`, /one whole number/]),
      [`- Max iterations:\n${stall}`, /no number for Max iterations/],
      [`- Max iterations: 3 (or 5)\n${stall}`, /5 here, but 3/],
      [stall, /no number for Max iterations/, 0],
      [cap, /no number for No-progress/, 0],
      [`${cap}\n${stall}\n- Stop after 5 attempts`, /5 here, but 3 on line/, 3],
      [`${cap}\n- No-progress: stop after <N> identical results`, /template/, 2],
      [`${cap}\n- No-progress: 2-3 rounds`, /one whole number/, 2],
      [`${cap}\n- No-progress: do not stop for lack of progress`, /one whole number/, 2],
      [`${cap}\n- No-progress: 10 minutes`, /one whole number/, 2],
      ...['200', '2M', '€5', '200.000 tokens', '$5-10', '50k tokens per iteration', 'a few dollars', '9000 hours'].map(
        (value): [string, RegExp, number] => [`${cap}\n${stall}\n- Budget: ${value}`, /limit on the whole run/, 3],
      ),
      [`${cap}\n${stall}\n- Budget: $5, $9`, /two different/, 3],
    ]);
  });

  describe('scope', () => {
    const entries: [entry: string, paths: string[], prose?: string[]][] = [
      ['__tests__/, **/*.ts, src/*, pkg/__init__.py', ['__tests__/', '**/*.ts', 'src/*', 'pkg/__init__.py']],
      ['**README.md**, _docs/_, \\_\\_mocks\\_\\_/, **/gen/**', ['README.md', 'docs/', '__mocks__/', '**/gen/**']],
      ['.\\src\\old\\, ./a.ts, /dist/, src\\*.ts', ['src/old/', 'a.ts', 'dist/', 'src/*.ts']],
      ['“README.md”, [the licence](LICENSE) and .env.', ['README.md', 'LICENSE', '.env']],
      ['src/**/*.{ts,tsx} `docs/my notes.md` Makefile', ['src/**/*.{ts,tsx}', 'docs/my notes.md', 'Makefile']],
      ['["*.lock", "docs/"]', ['**/*.lock', 'docs/']],
      ['do not touch README.md', ['README.md']],
      ['editing, moving or deleting anything under `test/`', ['test/']],
      ['`src/legacy/` (frozen)', ['src/legacy/']],
      ['yarn.lock — generated, see tools/x.sh', ['yarn.lock']],
      ['the `legacy` folder', ['legacy/']],
      ['lock files (yarn.lock, uv.lock)', ['yarn.lock', 'uv.lock']],
      ['CI config (`.github/`)', ['.github/']],
      ['go.mod/go.sum', ['go.mod', 'go.sum']],
      ['README.md, deleting, renaming or skipping tests', ['README.md'], ['deleting, renaming or skipping tests']],
      ['new dependencies and package.json', ['package.json'], ['new dependencies']],
      ['migrations', ['migrations'], ['migrations']],
      ...[
        'changing the public API in src/api.ts',
        'renaming exports of a.ts or b.ts',
        'package.json (dependencies only)',
        'deleting test/',
        'test/ except test/new/',
        'CI/CD changes, upgrading Node.js',
        '`git push origin/main`',
        '/etc/hosts',
      ].map((entry): [string, string[], string[]] => [entry, [], [entry]]),
    ];
    for (const [entry, paths, prose = []] of entries) {
      it(entry, () => assert.deepEqual(read(specWith({ Scope: `- Forbidden: ${entry}` })).forbidden, { paths, prose }));
    }

    const layouts = [
      '- Allowed\n  - src/\n  - lib/\n- Forbidden\n  - README.md\n  - docs/',
      '**May edit:**\n- src/\n- lib/\n\n**Off-limits:**\n- README.md\n- docs/',
      '- Allowed:\n- src/\n- lib/\n- Not allowed:\n- README.md\n- docs/',
      'Allowed: src/,\nlib/\nForbidden: README.md\ndocs/',
      `### In scope\n${fence('src/\nlib/', '')}\n### Out of scope\n#### Docs\n- README.md\n- docs/`,
      '## Allowed\n- src/\n- lib/\n## Forbidden\n- README.md\n- docs/',
      '| Allowed | Forbidden |\n|---|---|\n| src/ | README.md |\n| lib/ | docs/ |',
      '| Path | Access |\n|---|---|\n| src/, lib/ | ✅ |\n| README.md | read-only |\n| docs/ | forbidden |',
      '- ✅ src/, lib/\n- ❌ README.md, docs/',
      'Only edit src/ and lib/. Don’t touch README.md or docs/.',
      '- Allowed: src/, lib/, do not touch README.md or docs/',
      '- Allowed: src/ (not README.md)\n- Allowed: lib/ but never docs/',
      'Allowed: src/, lib/; Forbidden: README.md, docs/',
      '- Allowed: src/ and lib/, except README.md and docs/',
      '- Allowed: src/, lib/\n- Forbidden:\n  - Docs:\n    - README.md\n  - Site: docs/',
    ];
    for (const body of layouts) {
      it(JSON.stringify(body), () => {
        const { allowed, forbidden } = read(specWith({ Scope: body }));
        assert.deepEqual(allowed, { paths: ['src/', 'lib/'], prose: [] });
        assert.deepEqual(forbidden, { paths: ['README.md', 'docs/'], prose: [] });
      });
    }

    it('reads "anything outside" as what is allowed', () => {
      const { allowed, forbidden } = read(specWith({ Scope: '- Forbidden: anything outside src/' }));
      assert.deepEqual([allowed.paths, forbidden.paths], [['src/'], []]);
    });
    const opened: [allowed: string, paths: string[], prose: string][] = [
      ['`total`', [], '`total`'],
      ['React/Vite', [], 'React/Vite'],
      ['React/TypeScript/Vite', [], 'React/TypeScript/Vite'],
      ['lib/, the tax rule in src/tax.ts', ['lib/', 'src/tax.ts'], 'the tax rule in src/tax.ts'],
      ['lib/ and its documentation', ['lib/', 'docs/', '**/*.md'], 'its documentation'],
      ['lib/\n- See src/tax.ts for the style', ['lib/'], 'See src/tax.ts for the style'],
    ];
    for (const [entry, paths, prose] of opened) {
      it(`opens ${JSON.stringify(paths)} for ${JSON.stringify(entry)}`, () => {
        const { allowed } = read(specWith({ Scope: `- Allowed: ${entry}\n- Forbidden: .env` }));
        assert.deepEqual(allowed, { paths, prose: [prose] });
      });
    }
    refuses('Scope', [
      ['- Forbidden: x\n'.repeat(5000), /over 50,000 characters/, 0],
      ['- Allowed: src/', /at least one thing forbidden/, 0],
      ['- Allowed: src/\n- Forbidden: none', /at least one thing forbidden/, 0],
      ['- Allowed: src/\n- Forbidden: <paths>', /template/, 2],
      ['- src/\n- Forbidden: docs/', /allowed or forbidden/],
    ]);
  });
});
