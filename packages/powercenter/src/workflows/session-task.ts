import { sameName } from '@rowloom/expression';
import type { MappingTask, Notice } from '@rowloom/mapping';
import { type Element, Settings } from '../element.ts';
import type { ImportedMapping } from '../mapping.ts';
import { bareName } from '../parameters.ts';
import { Session } from '../session.ts';
import { copiesOf } from './copies.ts';
import type { Draft, Header } from './draft.ts';
import { commandOf, noticeOf } from './messages.ts';

const SUCCESS = /^\$[\w$#]+\.(?:PrevTask)?Status\s*=\s*SUCCEEDED$/i;

function taskOf(type: string, session: Session, draft: Draft): Element | undefined {
  const component = session.component(type);
  if (!component || component.first('VALUEPAIR')) return component;
  const name = component.get('REFOBJECTNAME');
  const own = session.all('TASK').find((one) => one.name === name);
  return component.first('TASK') ?? own ?? draft.find('TASK', name, true);
}

/** A task of its own can be switched off, which a command within a mapping task cannot. */
function addCommands(session: Session, header: Header, draft: Draft): void {
  const { name } = header;
  const add = (type: string, ending: string, anyLink?: boolean): string | undefined => {
    const task = taskOf(type, session, draft);
    const command =
      task?.first('VALUEPAIR') &&
      commandOf(task, { name: draft.newName(`${name}_${ending}`), anyLink }, draft);
    if (command) draft.tasks.push(command);
    return command?.name;
  };
  const before = add('Pre-session command', 'before', header.anyLink);
  if (before) {
    for (const link of draft.links) if (link.to === name) link.to = before;
    draft.links.push({ from: before, to: name });
  }
  const after = add('Post-session success command', 'after');
  if (after) {
    const next = draft.links.filter(
      ({ from, condition = '' }) => from === name && SUCCESS.test(condition),
    );
    draft.links.push({ from: name, to: after }, ...next.map(({ to }) => ({ from: after, to })));
  }
  const failed = add('Post-session failure command', 'failed');
  if (failed) draft.links.push({ from: name, to: failed, condition: `$${name}.Status = FAILED` });
}

function assignmentsOf(
  session: Session,
  { content }: ImportedMapping,
  place: string,
  draft: Draft,
): Pick<MappingTask, 'copyIn' | 'copyOut'> {
  const own = (content.parameters ?? []).map(({ name }) => name);
  const given = {
    before: session.assignments('Pre-session'),
    after: session.assignments('Post-session success'),
    lost: session.assignments('Post-session failure'),
  };
  const copies = copiesOf(given, own, place, draft);
  const uncopied = own.filter((name) => !Object.hasOwn(copies.copyIn ?? {}, name));
  for (const { name } of draft.variables)
    if (uncopied.some((one) => sameName(one, bareName(name))))
      draft.check(
        place,
        'A variable of the workflow now gives its value to the parameter of the same name.',
        name,
      );
  return copies;
}

export function sessionTask(
  definition: Element,
  instance: Element,
  header: Header,
  draft: Draft,
): MappingTask {
  const { repository, mappings } = draft.tools;
  const session = new Session(repository, definition, instance);
  const notice = (type: string): Notice | undefined => {
    const task = taskOf(type, session, draft);
    return task && noticeOf(new Settings(task), header.name, draft);
  };
  addCommands(session, header, draft);
  const parameterFile = session.settings.get('Parameter Filename');
  if (parameterFile) draft.check(header.name, PARAMETER_FILE, parameterFile);
  const task = {
    kind: 'mapping',
    ...header,
    onSuccess: notice('Success Email'),
    onFailure: notice('Failure Email'),
  } as const;
  const mapping = repository.find(
    { tag: 'MAPPING', name: definition.get('MAPPINGNAME') },
    definition,
  );
  if (!mapping) {
    draft.check(
      header.name,
      'The export lacks the mapping of this task, so what the Session overrides is left out. Import both together.',
    );
    return { ...task, mapping: definition.get('MAPPINGNAME') };
  }
  const imported = mappings.addMapping(mapping, session);
  return {
    ...task,
    mapping: imported.name,
    ...assignmentsOf(session, imported, header.name, draft),
  };
}

export const PARAMETER_FILE =
  'It had a parameter file, which no export holds. Copy that into the project, and name it here.';
