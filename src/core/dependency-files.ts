const DEPENDENCY_FILE =
  /(^|\/)(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm|Cargo)\.lock|requirements[^/]*\.txt|Cargo\.toml|go\.(mod|sum|work)|pom\.xml|build\.gradle(\.kts)?|[^/]+\.(cs|fs)proj)$/;

/** A manifest or lockfile. */
export function isDependencyFile(path: string): boolean {
  return DEPENDENCY_FILE.test(path);
}
