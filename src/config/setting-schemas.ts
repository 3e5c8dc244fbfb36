import { EDITOR_SECTION, SETTING_FIELDS, type SettingField } from './setting-fields.ts';

/** The JSON schema of config.json. */
export function configJsonSchema(): object {
  const properties = Object.fromEntries(SETTING_FIELDS.map((field) => [field.key, nullable(field)]));
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Loop settings',
    type: 'object',
    properties: { $schema: { type: 'string' }, ...properties },
    additionalProperties: false,
    // The editor's JSON language service reads these two.
    allowComments: true,
    allowTrailingCommas: true,
  };
}

/** `contributes.configuration` of the extension's manifest. */
export function editorConfiguration(): { title: string; properties: Record<string, object> } {
  const properties = SETTING_FIELDS.map((field, order): [string, object] => {
    const schema = field.default === undefined ? { ...nullable(field), default: null } : field.schema;
    return [`${EDITOR_SECTION}.${field.editorKey}`, { ...schema, scope: 'resource', order }];
  });
  return { title: 'Loop', properties: Object.fromEntries(properties) };
}

function nullable({ schema }: SettingField): object {
  return { ...schema, type: [schema.type, 'null'], ...(schema.enum && { enum: [...schema.enum, null] }) };
}
