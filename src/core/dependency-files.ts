const DEPENDENCY_FILE = new RegExp(
  `(^|/)(${[
    'package(-lock)?\\.json|npm-shrinkwrap\\.json|pnpm-(lock|workspace)\\.yaml|(yarn|bun)\\.lockb?|\\.(npm|yarn)rc(\\.yml)?',
    'pyproject\\.toml|setup\\.(py|cfg)|(uv|poetry|pdm)\\.lock|Pipfile(\\.lock)?|[^/]*requirements([^/]*|/[^/]+)\\.(txt|in)',
    'Cargo\\.(toml|lock)|go\\.(mod|sum|work)|Gemfile(\\.lock)?|composer\\.(json|lock)',
    'pom\\.xml|(build|settings)\\.gradle(\\.kts)?|libs\\.versions\\.toml|[^/]+\\.(cs|fs|vb)proj',
  ].join('|')})$`,
);

/** A manifest or lockfile. When one changes, setup must run again. */
export function isDependencyFile(path: string): boolean {
  return DEPENDENCY_FILE.test(path);
}
