import { FOLLOW_RENAME, FORMAT_VERSION } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Importing } from './conversion.ts';
import { Element } from './element.ts';
import { Harvest, type ImportedFile, type Surroundings } from './harvest.ts';
import { portName } from './instance.ts';
import { Mappings } from './mapping.ts';
import { type ExportFile, readExport } from './read-export.ts';
import { folderOf, Repository } from './repository.ts';
import { Session } from './session.ts';
import { valueType } from './types.ts';
import type { Tools } from './workflows/draft.ts';
import { addWorkflow } from './workflows/workflow.ts';

function addFunctions({ repository, harvest }: Importing): void {
  const sessions = ['WORKFLOW', 'WORKLET']
    .flatMap((tag) => repository.all(tag))
    .flatMap((one) => one.within('SESSION'));
  const isPrecise = [...repository.all('SESSION'), ...sessions].some(
    (one) => new Session(repository, one).isPrecise,
  );
  for (const macro of repository.all('EXPRMACRO')) {
    const { name: from, description } = macro;
    const parameters = macro
      .inOrder('MACROARGUMENT', 'ARGORDER')
      .map((one) => ({ name: portName(one.name), type: valueType(one, isPrecise) }));
    const content = {
      formatVersion: FORMAT_VERSION,
      description,
      parameters,
      expression: macro.get('EXPRESSION'),
    } as const;
    for (const renaming of harvest.renamings) FOLLOW_RENAME.function(content, renaming);
    const to = harvest.add({
      kind: 'function',
      name: from,
      original: from,
      folder: folderOf(macro).name,
      content,
    });
    if (to !== from) harvest.renamings.push({ kind: 'function', from, to });
  }
}

/** A workflow whose one task is a Session that no workflow of the export has. */
function workflowAround(session: Element): Element {
  const workflow = new Element('WORKFLOW', { NAME: `wf_${session.name}` }, session.parent);
  const attributes = {
    NAME: session.name,
    TASKNAME: session.name,
    TASKTYPE: 'Session',
    REUSABLE: 'YES',
  };
  workflow.children.push(new Element('TASKINSTANCE', attributes, workflow));
  return workflow;
}

function addWorkflows(importing: Importing, mappings: Mappings): void {
  const { repository } = importing;
  const names = new Map<Element, string>();
  const addWorklet = (definition: Element): string => {
    if (!names.has(definition)) {
      // One that holds itself finds this name, and validation reports the cycle.
      names.set(definition, definition.name);
      names.set(definition, addWorkflow(definition, tools));
    }
    return names.get(definition) ?? definition.name;
  };
  const tools: Tools = { ...importing, mappings, addWorklet };
  const all = [...repository.all('WORKFLOW'), ...repository.all('WORKLET')];
  for (const definition of all) addWorklet(definition);
  const used = new Set(
    all.flatMap((one) => one.within('TASKINSTANCE')).map((one) => one.get('TASKNAME')),
  );
  for (const session of repository.all('SESSION'))
    if (!used.has(session.name)) addWorkflow(workflowAround(session), tools);
}

/** What no Session runs gets the defaults of a new one. */
function addUnused({ repository }: Importing, mappings: Mappings): void {
  const session = new Session(repository);
  for (const definition of repository.all('MAPPING').filter((one) => !mappings.imported.has(one)))
    mappings.addMapping(definition, session);
  for (const definition of repository.all('MAPPLET').filter((one) => !mappings.imported.has(one)))
    mappings.addMapplet(definition, session);
}

/** The project files for some exports, whose objects may refer to each other. */
export function importExports(files: readonly ExportFile[], around: Surroundings): ImportedFile[] {
  const importing = {
    repository: new Repository(files.flatMap(readExport)),
    harvest: new Harvest(around),
  };
  const mappings = new Mappings(importing);
  addFunctions(importing);
  addWorkflows(importing, mappings);
  addUnused(importing, mappings);
  const { files: imported } = importing.harvest;
  if (imported.length > 0) return imported;
  const message = `There is no mapping, mapplet, workflow or function in ${files.map(({ name }) => name).join(' or ')}. Import sources and targets together with the mappings that use them.`;
  throw new RowloomError('empty-export', message);
}
