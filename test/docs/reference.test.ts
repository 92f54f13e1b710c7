import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { commandsPage, configurationPage } from '../../scripts/reference';

test.each([
  ['commands.md', commandsPage],
  ['configuration.md', configurationPage],
])('docs/%s is what the tables generate', async (name, generate) => {
  const filepath = join(__dirname, '../../docs', name);
  const page = await format(generate(), { ...(await resolveConfig(filepath)), filepath, proseWrap: 'always' });
  await expect(page).toMatchFileSnapshot(filepath);
});
