const DURATION = /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/;

/** The seconds in text such as "1h30m" or "45s". */
export function parseDuration(text) {
  const match = text === '' ? null : DURATION.exec(text);
  if (!match) throw new RangeError(`"${text}" is not a duration such as 1h30m or 45s.`);
  const [hours, minutes, seconds] = match.slice(1).map((digits) => Number(digits ?? 0));
  return hours * 3600 + minutes * 60 + seconds;
}
