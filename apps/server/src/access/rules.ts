import { type AuditAction, type Role, savedValueAction } from '@rowloom/mapping';
import type { AppRouter } from '../router.ts';
import {
  type Facts,
  named,
  ofRun,
  ofTable,
  ofToken,
  renamed,
  withChoices,
} from './audit-actions.ts';
import {
  type WithSaved,
  withSavedContent,
  withSavedGraph,
  withSavedMappingOfTest,
} from './drafts.ts';

/** Who may call a procedure, and what the audit log says of it. A procedure may ask for more, by its input. */
export interface Rule {
  readonly role: Role;
  /** Absent if it changes nothing. */
  audit?(facts: Facts): AuditAction | undefined;
  /** An API token may not, so that one which leaks cannot make itself last. */
  readonly needsSession?: boolean;
  /** Set if its input has a draft, which only a designer's may. */
  readonly withSaved?: WithSaved;
}

type Routers = AppRouter['_def']['record'];
type Path = { [Name in keyof Routers]: `${Name}.${keyof Routers[Name] & string}` }[keyof Routers];

const viewer: Rule = { role: 'viewer' };
const operator = (audit?: Rule['audit']): Rule => ({ role: 'operator', audit });
const designer = (audit?: Rule['audit']): Rule => ({ role: 'designer', audit });
const administrator = (audit?: Rule['audit']): Rule => ({ role: 'administrator', audit });
const inPerson = (rule: Rule): Rule => ({ ...rule, needsSession: true });

type FileRules<Kind extends string> = Record<
  `${Kind}s.${'get' | 'create' | 'save' | 'remove'}`,
  Rule
>;

function ofFiles<Kind extends string>(kind: Kind): FileRules<Kind>;
function ofFiles(kind: string): Record<string, Rule> {
  return {
    [`${kind}s.get`]: viewer,
    [`${kind}s.create`]: designer(named('created', kind)),
    [`${kind}s.save`]: designer((facts) =>
      named(facts.keepsCopy || facts.revision === undefined ? 'replaced' : 'changed', kind)(facts),
    ),
    [`${kind}s.remove`]: designer(named('deleted', kind)),
  };
}

const RULES: Record<Path, Rule> = {
  'project.overview': viewer,
  'project.validate': viewer,
  'project.watch': viewer,

  'explorer.folders': viewer,
  'explorer.users': viewer,
  'explorer.putInFolder': designer(({ kind, names = [], path }) => ({
    action: 'filed',
    subject: `${kind} ${names.join(', ')}`,
    detail: path ? `in ${path}` : undefined,
  })),
  'explorer.moveFolder': designer(renamed('moved', 'folder')),
  'explorer.rename': designer(renamed('renamed')),
  'explorer.duplicate': designer(renamed('copied')),
  'explorer.restore': designer(named('restored')),

  'demo.add': administrator(() => ({ action: 'added', subject: 'the demo' })),
  'demo.nextDay': operator(() => ({ action: 'advanced', subject: 'the demo' })),
  'demo.reset': administrator(() => ({ action: 'reset', subject: 'the demo' })),

  'connections.list': viewer,
  'connections.newFolder': designer(),
  'connections.save': administrator((facts) =>
    named(facts.isNew ? 'created' : 'changed', 'connection')(facts),
  ),
  'connections.test': administrator(named('tested', 'connection')),
  'connections.share': administrator(named('shared', 'connection')),
  'connections.remove': administrator(named('deleted', 'connection')),

  'environments.list': viewer,
  'environments.add': administrator(named('created', 'environment')),
  'environments.protect': administrator((facts) =>
    named(facts.isProtected ? 'protected' : 'unprotected', 'environment')(facts),
  ),
  'environments.remove': administrator(named('deleted', 'environment')),

  'catalogue.tables': viewer,
  'catalogue.routines': viewer,
  'catalogue.describe': designer(),
  'catalogue.rows': designer(),
  'catalogue.compare': designer(),
  'catalogue.addColumns': designer(ofTable('added columns to')),
  'fileTargets.firstLines': designer(),

  ...ofFiles('mapping'),
  'mappings.createFromTemplate': designer(named('created', 'mapping')),
  'mappings.refresh': designer(named('refreshed', 'mapping')),
  'mappings.uses': viewer,
  'mappings.nodeSettings': viewer,
  'mappings.validate': designer(),
  'mappings.queryColumns': designer(),
  'mappings.preview': { ...viewer, withSaved: withSavedGraph('mapping') },
  'mappings.trace': { ...viewer, withSaved: withSavedGraph() },

  ...ofFiles('mapplet'),
  'mapplets.preview': { ...viewer, withSaved: withSavedGraph('mapplet') },

  ...ofFiles('workflow'),
  'workflows.outline': { ...viewer, withSaved: withSavedContent('workflow') },
  'workflows.subjectAreas': viewer,
  'workflows.nextTimes': viewer,
  'workflows.taskHistory': viewer,

  ...ofFiles('parameter'),
  'parameters.users': viewer,

  ...ofFiles('function'),
  'functions.evaluate': viewer,

  ...ofFiles('test'),
  'tests.list': viewer,
  'tests.tables': { ...viewer, withSaved: withSavedMappingOfTest },
  'tests.run': {
    ...operator((facts) => named(facts.update ? 'updated' : 'ran', 'test')(facts)),
    withSaved: withSavedMappingOfTest,
  },
  'tests.capture': designer(named('tested', 'mapping')),
  'tests.rename': designer((facts) => renamed('renamed', 'test')({ ...facts, from: facts.name })),

  'state.entities': viewer,
  'state.values': viewer,
  'state.changes': viewer,
  'state.set': designer(({ name, value }) => savedValueAction(name, value)),

  'runs.get': viewer,
  'runs.latest': viewer,
  'runs.list': viewer,
  'runs.rejects': viewer,
  'runs.getPlan': viewer,
  'runs.plannedRows': viewer,
  'runs.trace': viewer,
  'runs.start': operator(withChoices('ran')),
  'runs.plan': operator(withChoices('planned')),
  'runs.applyPlan': operator(ofRun('applied a plan of')),
  'runs.restart': operator(ofRun('restarted')),
  'runs.cancel': operator((facts) =>
    facts.runId?.startsWith('plan-') && !facts.name ? undefined : ofRun('cancelled')(facts),
  ),
  'runs.undo': operator(ofRun('undid')),

  'lineage.columns': viewer,
  'lineage.column': viewer,
  'lineage.committed': viewer,
  'lineage.sheet': { ...viewer, withSaved: withSavedContent('mapping') },

  'migration.report': viewer,
  // An export brings connections and commands.
  'migration.add': administrator(({ exports = [] }) => ({
    action: 'imported',
    subject: exports.map(({ name }) => name).join(', '),
  })),

  'users.list': administrator(),
  'users.add': inPerson(administrator(named('created', 'user'))),
  'users.setRole': inPerson(administrator(named('changed the role of', 'user'))),
  'users.setPassword': inPerson(administrator(named('set the password of', 'user'))),
  'users.remove': inPerson(administrator(named('deleted', 'user'))),

  'tokens.list': viewer,
  'tokens.add': inPerson({ role: 'viewer', audit: ofToken('created') }),
  'tokens.revoke': inPerson({ role: 'viewer', audit: ofToken('revoked') }),

  'audit.list': administrator(),
};

const BY_PATH = new Map<string, Rule>(Object.entries(RULES));

export function ruleOf(path: string): Rule | undefined {
  return BY_PATH.get(path);
}
