import { basename } from 'node:path';
import type { SecretLintCoreResultMessage } from '@secretlint/types';
import { isLoopback, isMadeUp } from './hosts.ts';

export interface Match {
  kind: string;
  start: number;
  end: number;
}

const PRIVATE_KEY = 'private key';
const URL_PASSWORD = 'password in a URL';

/** What the preset lacks: some vendors' keys, elliptic-curve and quoted private keys, and passwords for any protocol. */
const OWN_RULES: [kind: string, pattern: RegExp][] = [
  ['Cursor API key', /(?<![A-Za-z0-9])crsr_(?:[a-z]+_)?(?:[A-Za-z0-9]{20}|(?=[a-f]*\d)[\da-f]{16})[\w-]*/g],
  ['Cursor API key', /\bCURSOR_API_KEY\W{1,5}(key_[\da-f]{64})\b/dg],
  ['PyPI token', /\bpypi-AgE[\w-]{50,}/g],
  ['OpenRouter key', /\bsk-or-v1-[\da-f]{64}/g],
  ['DigitalOcean token', /\bdo[por]_v1_[\da-f]{64}/g],
  ['Google client secret', /\bGOCSPX-[\w-]{28}/g],
  ['Azure key', /\b(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{43,86}={1,2})/dg],
  ['Anthropic key', /\bsk-ant-[a-z]+\d\d-[\w-]{80,}/g],
  ['AWS secret key', /secret_?access_?key["']?\s{0,9}(?:=>|[:=])\s{0,9}["']?([A-Za-z0-9/+]{40})(?![\w/+])/dgi],
  [
    PRIVATE_KEY,
    /-----BEGIN [A-Z ]{0,12}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){0,120}?[A-Za-z0-9+/]{40,}={0,2})+(?:[^]{0,120}?-----END [A-Z ]{11,30}-----)?/g,
  ],
  [
    URL_PASSWORD,
    /\b(?:rediss?|amqps?|mssql|sqlserver|mariadb|smtps?|[a-z]{1,12}\+[a-z\d]{1,12}):\/\/[^\s/:@]{0,99}:[^\s/@]{4,200}@[^\s/]+/g,
  ],
];

/** By the last part of secretlint's rule id. Any other rule is named after its id. */
const KINDS: Record<string, string> = {
  aws: 'AWS secret key',
  anthropic: 'Anthropic key',
  openai: 'OpenAI key',
  github: 'GitHub token',
  gitlab: 'GitLab token',
  slack: 'Slack token',
  stripe: 'Stripe key',
  privatekey: PRIVATE_KEY,
  basicauth: URL_PASSWORD,
  'database-connection-string': URL_PASSWORD,
};

// One lets a comment switch the scan off. The other reads files from disk, for keys that the rest find anyway.
const UNWANTED_RULES = /-(filter-comments|gcp)$/;
const PLACEHOLDER =
  /example|placeholder|change_?-?(me|it)|redacted|dummy|sample|your[_-]|fake[_-]|[_-]here\b|x{6}|0{12}|\*{3}|\.{3}|^[$%<{[]|[$#]\{/i;
const PLACEHOLDER_PASSWORD =
  /^(my|test|dev|db|the|some|super|top)?[_-]?(pass(word|wd)?|pwd|secret|test|guest|token)\d{0,4}$/i;
/** The key in Stripe's documentation, and that of Azure's storage emulator. */
const DOCUMENTED = /4eC39HqLyjWDarjtT1zdp7dc$|^Eby8vdM02xNOcqFl/;

type Lint = (content: string, filePath: string) => Promise<SecretLintCoreResultMessage[]>;
let linter: Promise<Lint> | undefined;

/** Where `text` holds a secret that could be real. */
export async function matchSecrets(text: string, path: string): Promise<Match[]> {
  const lint = await (linter ??= loadSecretlint());
  // secretlint would drop a byte order mark, and count from after it.
  const messages = await lint(text.replace(/^\uFEFF/, ' '), basename(path) || 'text');
  const own = OWN_RULES.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map((match) => {
      const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
      return { kind, start, end };
    }),
  );
  return [...messages.map((message) => locate(message, text)), ...own].flatMap((match) => confirm(match, text) ?? []);
}

async function loadSecretlint(): Promise<Lint> {
  const [{ lintSource }, preset, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  // It is on by default, and keeps every mark for the life of the process.
  secretLintProfiler.setEnabled(false);
  const rules = preset.rules.map((rule) => ({ id: rule.meta.id, rule })).filter(({ id }) => !UNWANTED_RULES.test(id));
  return async (content, filePath) => {
    const source = { content, filePath, contentType: 'text' } as const;
    return (await lintSource({ source, options: { config: { rules }, noPhysicFilePath: true } })).messages;
  };
}

/** Some rules start their range at the name before the value, so the value is looked up from there. */
function locate({ ruleId, range, data }: SecretLintCoreResultMessage, text: string): Match {
  const rule = ruleId.replace('@secretlint/secretlint-rule-', '');
  const values = Object.values(data ?? {}).filter((value) => typeof value === 'string');
  const value = values.find(({ length }) => length === range[1] - range[0]) ?? '';
  const start = Math.max(range[0], text.indexOf(value, range[0]));
  return { kind: KINDS[rule] ?? `${rule} token`, start, end: start + range[1] - range[0] };
}

/** Drops placeholders, and narrows a URL to its password. */
function confirm(match: Match, text: string): Match | undefined {
  const value = text.slice(match.start, match.end);
  if (match.kind === PRIVATE_KEY) return /([A-Za-z0-9]{1,4})\1{24}/.test(value.replaceAll('A', '')) ? undefined : match;
  if (match.kind !== URL_PASSWORD) return PLACEHOLDER.test(value) || DOCUMENTED.test(value) ? undefined : match;

  const [, lead = '', password = '', rest = ''] = /^(.*?\/\/[^:]*:)([^@]*)@([\w.:[\]-]*)/.exec(value) ?? [];
  const looksGenerated = password.length >= 10 && /\d/.test(password) && /[a-z]/i.test(password);
  const harmless =
    (rest !== '' && isLoopback(rest)) ||
    PLACEHOLDER.test(password) ||
    PLACEHOLDER_PASSWORD.test(password) ||
    (isMadeUp(rest) && !looksGenerated);
  const start = match.start + lead.length;
  return harmless ? undefined : { kind: match.kind, start, end: start + password.length };
}
