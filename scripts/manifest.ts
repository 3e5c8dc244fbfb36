// `npm run manifest` writes what comes from the settings schema: the editor's settings, and the schema of config.json.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { configJsonSchema, editorConfiguration } from '../src/config/setting-schemas.ts';
import { ROOT } from './project.ts';

const files = {
  'package.json': { ...manifest, contributes: { ...manifest.contributes, configuration: editorConfiguration() } },
  'media/config.schema.json': configJsonSchema(),
};
for (const [path, content] of Object.entries(files))
  writeFileSync(join(ROOT, path), `${JSON.stringify(content, null, 2)}\n`);
