import { join } from 'node:path';
import { runMapping } from '@rowloom/engine';
import { temporaryFolder } from '@rowloom/testing';
import { expect } from 'vitest';
import { importExports } from '../../../powercenter/src/index.ts';
import { importFiles } from '../../src/index.ts';
import { Site } from '../site.ts';
import { exportOf } from './xml.ts';

export const fileOf = (text) => ({ name: 'export.xml', bytes: Buffer.from(text, 'latin1') });
export const EMPTY = { fileConnection: 'files', connections: [], holderOf: () => undefined };

/** A project with some folders imported, and with its own database for every other. */
export async function imported(folders, { isConnected = false } = {}) {
  const site = await Site.open({});
  await importFiles(site.workspace, [fileOf(exportOf(folders))]);
  for (const name of isConnected ? site.workspace.connections.names() : [])
    if (name !== 'files') site.connect(name, site.db.url);
  return Object.assign(site, { loadHere: loaderOf(site) });
}

/** Runs the mapping `m` in this process, which spares the start of a worker. */
function loaderOf({ project, workspace }) {
  const savedState = {};
  return async () => {
    const [mapping, scope] = [project.read('mapping', 'm').content, workspace.scope()];
    const { report, unsavedState } = await runMapping({
      name: 'm',
      mapping,
      project: scope,
      errorLimit: mapping.errorLimit,
      connections: workspace.settingsOf(workspace.connections.names()),
      savedState,
      scratch: temporaryFolder(),
      rejectPrefix: join(temporaryFolder(), 'rejects'),
    });
    expect(report.error).toBeUndefined();
    Object.assign(savedState, unsavedState, report.counters);
    return report;
  };
}

/** The contents of the files for one folder, by their names. */
export function contentsOf(...parts) {
  const files = importExports([fileOf(exportOf({ Sales: parts }))], EMPTY);
  return Object.fromEntries(files.map(({ name, content }) => [name, content]));
}
