import semver from 'semver';

const HEADER = /^(?<type>\w+)(\([^)]*\))?: /;

/** The version that follows `current` after these commit messages, or null if none calls for a release. */
export function nextVersion(current, messages) {
  const types = messages.map((message) => HEADER.exec(message)?.groups.type);
  if (types.includes('feat')) return semver.inc(current, 'minor');
  if (types.includes('fix')) return semver.inc(current, 'patch');
  return null;
}
