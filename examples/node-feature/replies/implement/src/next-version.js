import semver from 'semver';

const HEADER = /^(?<type>\w+)(\([^)]*\))?(?<breaking>!)?: /;

/** The version that follows `current` after these commit messages, or null if none calls for a release. */
export function nextVersion(current, messages) {
  const commits = messages.map((message) => HEADER.exec(message)?.groups ?? {});
  if (commits.some(({ breaking }) => breaking)) return semver.inc(current, 'major');
  if (commits.some(({ type }) => type === 'feat')) return semver.inc(current, 'minor');
  if (commits.some(({ type }) => type === 'fix')) return semver.inc(current, 'patch');
  return null;
}
