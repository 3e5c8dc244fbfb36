import assert from 'node:assert/strict';
import test from 'node:test';
import { nextVersion } from '../src/next-version.js';

test('a breaking change bumps the major version', () => {
  assert.equal(nextVersion('1.4.2', ['feat: add --quiet', 'feat!: drop Node 18']), '2.0.0');
});

test('any type and scope can be breaking', () => {
  assert.equal(nextVersion('1.4.2', ['refactor(api)!: rename parse()']), '2.0.0');
});

test('before 1.0.0 a breaking change bumps the minor version', () => {
  assert.equal(nextVersion('0.4.2', ['fix!: reject empty input']), '0.5.0');
});
