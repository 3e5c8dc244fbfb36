const FIRST_LINES = 60;
const LAST_LINES = 20;

/** Some lines of output that may explain a failure. A long passage keeps its start and its end. */
export class Passage {
  readonly #first: string[] = [];
  #last: string[] = [];

  constructor(lines: string[] = []) {
    for (const line of lines) this.add(line);
  }

  add(line: string): void {
    if (this.#first.length < FIRST_LINES) {
      if (isTelling(line)) this.#first.push(line);
    } else if (this.#last.push(line) > 20 * LAST_LINES) {
      this.#last = this.#last.slice(-10 * LAST_LINES);
    }
  }

  get lines(): string[] {
    const last = this.#last.filter(isTelling);
    return [...this.#first, ...(last.length > LAST_LINES ? ['…'] : []), ...last.slice(-LAST_LINES)];
  }
}

const NOISE = [
  // Blank lines, rules, and carets under a line of code.
  /^[\s|^~=_⎯.-]*$|^⎯+\[\d+\/\d+\]/,
  // Frames of Node, of dependencies, and of no file.
  /^\s*(at |❯ )?(async |new )?([\w$#.<>[\] ]+ \()?(node:|<anonymous>\)|index \d+\)|\S*node_modules[/\\])\S*( \{)?$/,
  /^Node\.js v\d|^\s*throw (err;|new ERR_)|triggerUncaughtException|^\s*(generatedMessage|diff): |'ERR_(ASSERTION|TEST_FAILURE)'/,
  // Frames of Python's and Go's own libraries, and Rust's backtrace.
  /^\s*(File ")?\S*[/\\][Ll]ib[/\\](python[\d.]+|site-packages|unittest|importlib)[/\\]|^\s*File "<frozen /,
  /^(created by )?(testing|runtime)\.|^panic\(|^\t\S*\/src\/(testing|runtime)\//,
  /^stack backtrace:|^ +\d+: (\S+::|<)|^ +at \/rustc\/|^note: .*RUST_BACKTRACE/,
  /^\s*at (org\.(junit|opentest4j|gradle|apache\.maven)|java\.base|jdk\.internal|sun\.reflect)[./]/,
  /^npm (error|ERR!) A complete log|^npm notice/,
];

export function isTelling(line: string): boolean {
  return !NOISE.some((pattern) => pattern.test(line));
}
