// The names that the code shares with the manifest and with the editor's storage.

export const COMMAND_PREFIX = 'loopCursor.';
export const SIDEBAR_VIEW = 'loopCursor.sidebar';
export const RUNS_VIEW = 'loopCursor.runs';
export const DOCUMENT_SCHEME = 'loop-cursor';
export const SPEC_FILES = { scheme: 'file', pattern: '**/*LOOP_SPEC*.md' };

/** A context key, which ticks the walkthrough's first step. */
export const IS_SIGNED_IN = 'loopCursor.isSignedIn';
/** In secret storage. */
export const API_KEY = 'apiKey';
/** In the workspace's state: the ids of the runs that this window is running. */
export const OWNED_RUNS = 'ownedRuns';
/** In the global state: the `toolTarget` for which the command-line tool was written. */
export const INSTALLED_TOOL = 'installedTool';

/** What the command-line tool points to. An update of Loop or of the editor moves it. */
export function toolTarget({ extensionPath }: { extensionPath: string }): string {
  return `${process.execPath} ${extensionPath}`;
}
