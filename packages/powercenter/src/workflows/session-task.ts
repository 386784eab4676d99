import { sameName } from '@rowloom/expression';
import type { MappingTask, Notice } from '@rowloom/mapping';
import type { Element } from '../element.ts';
import type { ImportedMapping } from '../mapping.ts';
import { bareName } from '../parameters.ts';
import { Session } from '../session.ts';
import type { Draft, Header } from './draft.ts';
import { commandOf, noticeOf } from './messages.ts';

const SUCCESS = /^\$[\w$#]+\.(?:PrevTask)?Status\s*=\s*SUCCEEDED$/i;

function taskOf(type: string, session: Session, draft: Draft): Element | undefined {
  const component = session.component(type);
  return (
    component &&
    (component.first('TASK') ?? draft.find('TASK', component.get('REFOBJECTNAME'), true))
  );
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

function copiesOf(
  session: Session,
  { content }: ImportedMapping,
  place: string,
  draft: Draft,
): Pick<MappingTask, 'copyIn' | 'copyOut'> {
  const own = (name: string): string | undefined =>
    content.parameters?.find((one) => sameName(one.name, bareName(name)))?.name;
  const outer = (name: string): string | undefined =>
    draft.variables.filter((one) => sameName(one.name, name)).map((one) => bareName(one.name))[0];
  const lose = ([to, from]: readonly string[]): [] => {
    draft.check(
      place,
      'An assignment of a variable is left out. Use an Assignment task.',
      `${to} = ${from}`,
    );
    return [];
  };
  const copied = (
    when: string,
    left: typeof own,
    right: typeof own,
  ): Record<string, string> | undefined => {
    const pairs = session.assignments(when).flatMap(([to, from]) => {
      const [variable, value] = [left(to), right(from)];
      return variable && value ? [[variable, value] as const] : lose([to, from]);
    });
    return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  };
  for (const pair of session.assignments('Post-session failure')) lose(pair);
  const copyIn = copied('Pre-session', own, outer);
  for (const { name } of draft.variables.filter(
    (one) => own(one.name) && !copyIn?.[own(one.name) ?? ''],
  ))
    draft.check(
      place,
      'A variable of the workflow now gives its value to the parameter of the same name.',
      name,
    );
  return { copyIn, copyOut: copied('Post-session success', outer, own) };
}

export function scriptsOf({
  preSql,
  postSql,
}: ImportedMapping): Pick<MappingTask, 'preSql' | 'postSql'> {
  return {
    preSql: preSql.length > 0 ? preSql : undefined,
    postSql: postSql.length > 0 ? postSql : undefined,
  };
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
    return task && noticeOf(task, header.name, draft);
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
    ...scriptsOf(imported),
    ...copiesOf(session, imported, header.name, draft),
  };
}

export const PARAMETER_FILE =
  'It had a parameter file, which no export holds. Copy that into the project, and name it here.';
