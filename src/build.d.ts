/** The version in package.json, put in by the build. */
declare const LOOP_VERSION: string;
