// Builds into dist/, or into the folder given. Plain JavaScript, since an install from git runs it on any Node.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';

const root = import.meta.dirname;
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));

const forNode = {
  platform: 'node',
  target: 'node20',
  loader: { '.md': 'text' },
  // Its default build hides its imports from bundlers.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};

const asCommonJs = {
  ...forNode,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename', 'import.meta.url': '__fileUrl' },
  banner: { js: "'use strict';\nconst __fileUrl = require('node:url').pathToFileURL(__filename).href;" },
};

// Importing a module of Node's evaluates all its exports, such as the whole of Web Crypto. Requiring it does not.
const requireBuiltins = {
  name: 'require-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({ contents: `module.exports = require('${path}');` }));
  },
};

const bundles = [
  {
    ...forNode,
    entryPoints: { cli: 'src/cli/main.ts' },
    // Each command loads only its own chunks.
    format: 'esm',
    splitting: true,
    chunkNames: '[name]-[hash].chunk',
    plugins: [requireBuiltins],
    // What CommonJS libraries expect to find.
    define: {
      __dirname: 'import.meta.dirname',
      __filename: 'import.meta.filename',
      LOOP_VERSION: JSON.stringify(version),
    },
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module';\nconst require = __createRequire(import.meta.url);",
    },
  },
  // Activation must not pay for parsing the rest, so that is a file of its own.
  {
    ...asCommonJs,
    entryPoints: { extension: 'src/extension/extension.ts', loop: 'src/extension/loop.ts' },
    external: ['vscode'],
    supported: { 'dynamic-import': false },
    plugins: [
      {
        name: 'load-later',
        setup: ({ onResolve }) =>
          onResolve({ filter: /^\.\/loop\.ts$/ }, () => ({ path: './loop.cjs', external: true })),
      },
    ],
  },
  { ...asCommonJs, entryPoints: { 'sdk-process': 'src/agents/cursor/sdk-process.ts' }, external: ['@cursor/sdk'] },
  { ...asCommonJs, entryPoints: { 'hook-client': 'src/agents/cursor/hook-client.ts' } },
  {
    entryPoints: ['webview/main.ts', 'webview/styles.css'].map((path) => ({ in: path, out: 'webview' })),
    target: 'chrome130',
    minify: true,
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  },
];

const common = { absWorkingDir: root, outdir, bundle: true, write: false, metafile: true, logLevel: 'warning' };
const results = await Promise.all(bundles.map((options) => build({ ...common, ...options }))).catch((error) => {
  // esbuild has printed its own errors.
  if (error.errors) process.exit(1);
  throw error;
});

const files = new Map(
  results.flatMap((result) => result.outputFiles).map((file) => [basename(file.path), file.contents]),
);
files.set('cli.js', `#!/usr/bin/env node\n${Buffer.from(files.get('cli.js')).toString()}`);
files.set('package.json', '{ "type": "module" }\n');
files.set('THIRD-PARTY-NOTICES.txt', notices(results.map((result) => result.metafile)));

// Something may be running from this folder. New chunks arrive before whatever names them, and old ones leave last.
const isChunk = (name) => name.endsWith('.chunk.js');
mkdirSync(outdir, { recursive: true });
for (const [name, contents] of files) if (isChunk(name)) replace(name, contents);
for (const [name, contents] of files) if (!isChunk(name)) replace(name, contents);
for (const name of readdirSync(outdir))
  if (isChunk(name) && !files.has(name)) rmSync(join(outdir, name), { force: true });

/** Leaves a file that is already right alone, and never shows half of one. */
function replace(name, contents) {
  const path = join(outdir, name);
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(contents))) return;
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, contents, { mode: name === 'cli.js' ? 0o755 : 0o644 });
  renameSync(draft, path);
}

/** The licence of every package that has a file in a bundle. */
function notices(metafiles) {
  const outputs = metafiles.flatMap((metafile) => Object.values(metafile.outputs));
  const inputs = outputs.flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const entries = [...folders].map((folder) => {
    const read = (name) => readFileSync(resolve(root, folder, name), 'utf8').trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(resolve(root, folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  return `${['Loop bundles these packages.', ...entries.sort()].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
