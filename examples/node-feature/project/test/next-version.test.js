import assert from 'node:assert/strict';
import test from 'node:test';
import { nextVersion } from '../src/next-version.js';

test('a fix bumps the patch version', () => {
  assert.equal(nextVersion('1.4.2', ['fix(parser): accept tabs']), '1.4.3');
});

test('a feature outranks a fix', () => {
  assert.equal(nextVersion('1.4.2', ['fix: accept tabs', 'feat: add --quiet']), '1.5.0');
});

test('other commits call for no release', () => {
  assert.equal(nextVersion('1.4.2', ['docs: fix a typo', 'Merge branch main']), null);
});
