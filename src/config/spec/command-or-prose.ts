const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Programs whose names start no English sentence. */
const PROGRAMS = words(`
  npm npx pnpm pnpx yarn bun bunx deno node tsc tsx eslint oxlint biome prettier jest vitest mocha playwright cypress
  turbo nx ng python python3 py pytest tox nox uv uvx poetry pipenv pdm hatch pip ruff mypy pyright flake8 pylint
  cargo rustc gofmt golangci-lint staticcheck mvn mvnw gradle gradlew sbt java dotnet msbuild cmake ctest bazel meson
  gcc clang ruby rake rspec rubocop php phpunit phpstan composer xcodebuild flutter dart zig cabal ghc lein perl
  bash sh zsh pwsh powershell shellcheck bats docker docker-compose podman kubectl helm terraform git gh curl wget
  grep rg jq sed awk cmp ls cd mkdir rm cp mv wc xargs pushd popd pre-commit markdownlint actionlint hadolint true false
`);
/** Programs whose names are words too. */
const WORDS = words(`
  make go test just task find diff cat echo export source set sleep timeout time env black bundle mix swift stack
  rails coverage ninja sort head tail touch exit printf kill wait eval exec
`);
/** Words that no command has as a bare argument. */
const PROSE = words(`
  the an that this these it its is are was be been has have must should shall will would does sure and or but with without
  no not of to in on for from by as at when if than passes pass passing passed succeeds exits returns prints shows fails
  works stays remains reports green cleanly successfully through over there every each any above below under
  builds compiles runs uses follows matches
`);
const INTERPRETER = /^(node|python3?|ruby|perl|java|bash|sh|zsh)$/;
const ASSIGNMENTS = /^(?:!\s+|\(\s*|[A-Za-z_]\w*=(?:"[^"]*"|'[^']*'|[^\s"']*)\s+)*/;
const SHELL_OPENER = /^(\[\[? .* \]|(for|while|until) .*(;\s*do|\$)|if .*;\s*then|\{ .*; ?\})/;

/** Whether text that is not marked as code is a command line from its first word to its last. */
export function looksLikeCommand(text: string): boolean {
  if (SHELL_OPENER.test(text.slice(0, 1000)) || /^exit \d+$/.test(text)) return true;
  const [program = '', ...rest] = argumentsOf(text);
  const isShellLike = rest.some((word) => /^(--?[a-z]|&&$|\|\|?$|\d?>)/i.test(word));
  const prose = rest.filter(
    (word, index) => PROSE.has(word.toLowerCase().replace(/[.,]$/, '')) && !rest[index - 1]?.startsWith('-'),
  );
  if (prose.length > 0 && program !== 'echo') return false;
  const hasOperand = isShellLike || rest.some((word) => /[/=$"]|\.\w/.test(word));
  // An interpreter needs a file or a flag: "node names clash" is prose.
  if (startsWithProgram(text)) return hasOperand || !(rest.length > 0 && INTERPRETER.test(program));
  if (!WORDS.has(program)) return isShellLike && /^[a-z][\w.+-]*$/.test(program);
  // "make lint" and "go vet ./...", but not "test coverage" or "find bugs".
  const takesNames = /^(make|just|task|mix|swift|stack|bundle|rails|ninja|echo|sleep)$/.test(program);
  return (
    hasOperand || (takesNames && rest.length <= 4) || (program === 'go' && /^(test|vet|build)$/.test(rest[0] ?? ''))
  );
}

/** Whether the first word can only be a program: a well-known one, or a script. */
export function startsWithProgram(text: string): boolean {
  const [program = ''] = argumentsOf(text);
  return (
    PROGRAMS.has(program) ||
    /^python3\.\d+$|^\.{1,2}[/\\](?!\S*\.(md|json|txt|ya?ml)$)\S*[^/\s]$|^([\w.-]+\/)*(\.?bin|scripts?)\/[\w.-]+$|^[\w./-]+\.(sh|bash|bat|cmd|ps1)$/.test(
      program,
    )
  );
}

/** Whether a line that is marked as code is a sentence all the same. */
export function looksLikeProse(text: string): boolean {
  const [first = '', ...rest] = argumentsOf(text);
  if (!/^\p{L}+[,:]?$/u.test(first) || /^(if|for|while|until|case|select|function|echo|printf)$/.test(first))
    return false;
  if (PROGRAMS.has(first) || rest.some((word) => /^(--?[a-z]|&&$|\|)/i.test(word))) return false;
  const proseWords = [first, ...rest].filter((word) => PROSE.has(word.toLowerCase().replace(/[.,]$/, ''))).length;
  return (
    proseWords >= (WORDS.has(first) ? 2 : 1) ||
    (/^\p{Lu}\p{Ll}+$/u.test(first) && rest.length > 0 && !/[/.]\w/.test(text))
  );
}

function argumentsOf(text: string): string[] {
  const start = text.slice(0, 1000).replace(ASSIGNMENTS, '');
  return start
    .replace(/"[^"]*"|'[^']*'/g, '""')
    .replace(/\s#.*/, '')
    .trim()
    .split(/[\s;]+/);
}
