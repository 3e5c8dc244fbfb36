import assert from 'node:assert/strict';
import { createHash, generateKeyPairSync } from 'node:crypto';
import { addedSecrets, redact } from '../../../src/gates/secrets.ts';

/** Made at run time, so that this file holds no secret itself. */
const noise = (length, seed = '') => createHash('sha512').update(`${length}${seed}`).digest('hex').slice(0, length);
const pem = (kind, type, options = {}) =>
  generateKeyPairSync(kind, options).privateKey.export({ type, format: 'pem' }).toString();
const RSA = pem('rsa', 'pkcs1', { modulusLength: 1024 });
const TOKEN = `ghp_${noise(36)}`;

const SECRETS = [
  ['GitHub token', TOKEN, (value) => `token: ${value} # secretlint-disable-line`],
  ['Cursor API key', `crsr_${noise(64)}`, (value) => `\uFEFFCURSOR_API_KEY=${value}`],
  ['Cursor API key', `key_${noise(64)}`, (value) => `CURSOR_API_KEY="${value}"`],
  ['PyPI token', `pypi-AgE${noise(70)}`, (value) => `password = ${value}`],
  ['OpenRouter key', `sk-or-v1-${noise(64)}`, (value) => value],
  ['DigitalOcean token', `dop_v1_${noise(64)}`, (value) => value],
  ['Google client secret', `GOCSPX-${noise(28)}`, (value) => value],
  ['Azure key', `${noise(86)}==`, (value) => `AccountName=shop;AccountKey=${value};`],
  ['Stripe key', `sk_live_${noise(24)}`, (value) => `// secretlint-disable\nconst key = '${value}';`],
  ['AWS secret key', noise(40), (value) => `aws_secret_access_key = ${value}\n`],
  ['AWS secret key', `${noise(39)}/`, (value) => `"secretAccessKey": "${value}"`],
  ['password in a URL', noise(14), (value) => `postgres://app:${value}@db.shop.io/app`],
  ['password in a URL', noise(14), (value) => `redis://:${value}@cache.shop.io:6379`],
  ['password in a URL', noise(14), (value) => `https://deploy:${value}@git.shop.io/a.git`],
  ['private key', RSA.trim(), (value) => `key = """${value}"""`],
  ['private key', pem('ed25519', 'pkcs8').trim(), (value) => value],
  ['private key', pem('ec', 'sec1', { namedCurve: 'P-256' }).trim(), (value) => value],
  ['private key', RSA.trim().replaceAll('\n', '\\r\\n'), (value) => `{"private_key": "${value}"}`],
  ['private key', RSA.trim().replaceAll('\n', '\n+ '), (value) => `+ ${value}`],
];

const ONLY_REDACTED = [
  ['credential', noise(40), (value) => `> Authorization: Bearer ${value}`],
  ['credential', `${noise(30)}==`, (value) => `{ authorization: 'Basic ${value}' }`],
  ['credential', noise(32), (value) => `"x-api-key": "${value}"`],
  ['Google API key', `AIza${noise(35)}`, (value) => `/maps?key=${value}`],
  ['Stripe signing secret', `whsec_${noise(32)}`, (value) => value],
];

const HARMLESS = [
  'Authorization: Bearer test-token-0123456789abcdef',
  'Authorization: Bearer $ACCESS_TOKEN_OF_THE_2ND_USER',
  `postgres://app:${noise(14)}@localhost:5432/app`,
  `mysql://app:${noise(14)}@127.0.0.1/app`,
  `mongodb://app:${noise(14)}@[::1]:27017`,
  'postgres://app:devpass@db:5432/app',
  'https://alice:hunter2@example.com',
  'postgres://app:${DB_PASSWORD}@db.shop.io/app',
  'postgres://app:<password>@db.shop.io/app',
  `ghp_${'x'.repeat(36)}`,
  'aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY',
  '-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----',
  `"integrity": "sha512-${noise(86)}=="`,
];

describe('secrets', () => {
  for (const [kind, value, around] of SECRETS) {
    it(`finds and redacts ${JSON.stringify(around(kind))}`, async () => {
      assert.deepEqual(await addedSecrets('config.txt', '', around(value)), [kind]);
      assert.equal(await redact(around(value)), around(`[redacted ${kind}]`));
    });
  }

  for (const [kind, value, around] of ONLY_REDACTED) {
    it(`redacts ${JSON.stringify(around(kind))}, but lets it into a file`, async () => {
      assert.deepEqual(await addedSecrets('config.txt', '', around(value)), []);
      assert.equal(await redact(around(value)), around(`[redacted ${kind}]`));
    });
  }

  it('redacts the values of credentials in the environment, but not words or paths', async () => {
    const variables = { SHOP_TOKEN: noise(16), SHOP_PASSWORD: 'postgres', SHOP_CREDENTIALS: '/etc/shop/key-2.json' };
    Object.assign(process.env, variables);
    const redacted = await redact(Object.values(variables).join(' '));
    for (const name of Object.keys(variables)) delete process.env[name];
    assert.equal(redacted, '[redacted SHOP_TOKEN] postgres /etc/shop/key-2.json');
  });

  it('leaves placeholders, examples and loopback addresses alone', async () => {
    for (const text of HARMLESS) {
      assert.deepEqual(await addedSecrets('a.ts', '', text), [], text);
      assert.equal(await redact(text), text);
    }
  });

  it('counts only what is added, whatever the line ends', async () => {
    const before = `${RSA}\n${TOKEN}\n`;
    const moved = `${TOKEN}\n// key\n${RSA}`.replaceAll('\n', '\r\n');
    assert.deepEqual(await addedSecrets('a', before, moved), []);
    assert.deepEqual(await addedSecrets('a', before, `${moved}ghp_${noise(36, 'other')}`), ['GitHub token']);
  });

  it('finds every secret in a long text', async () => {
    const text = (key, token) =>
      `${`${noise(100)}\n`.repeat(97)}${key}\n${'plain words '.repeat(99)}${token}\n`.repeat(100);
    const redacted = await redact(text(RSA.trim(), TOKEN) + `${noise(100)}\n${RSA}`.repeat(200));
    const last = `${noise(100)}\n[redacted private key]\n`.repeat(200);
    assert.ok(redacted === text('[redacted private key]', '[redacted GitHub token]') + last);
  });

  it('comes through text that is built to be slow', async () => {
    for (const piece of [
      'a',
      ' ',
      '://',
      'xoxb-',
      'SG.a',
      '-----BEGIN PRIVATE KEY-----',
      'postgres://a:',
      'SECRET_ACCESS_KEY ',
    ]) {
      const text = `${piece.repeat(300_000 / piece.length)}\n${TOKEN}`;
      assert.ok((await addedSecrets('a', '', text)).includes('GitHub token'), piece);
    }
  });

  it('leaves no performance marks behind', async () => {
    await redact(TOKEN);
    assert.deepEqual(performance.getEntriesByType('mark'), []);
  });
});
