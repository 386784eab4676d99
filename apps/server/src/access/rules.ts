import { AUDITED, type AuditAction, type DescribeAction, type Role } from '@rowloom/mapping';
import type { AppRouter } from '../router.ts';
import type { Facts } from './audit-facts.ts';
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

/** For a procedure whose input does not say what kind of thing it names. */
function of(kind: string, describe: DescribeAction): DescribeAction {
  return (facts) => describe({ ...facts, kind });
}

type FileRules<Kind extends string> = Record<
  `${Kind}s.${'get' | 'create' | 'save' | 'remove'}`,
  Rule
>;

function ofFiles<Kind extends string>(kind: Kind): FileRules<Kind>;
function ofFiles(kind: string): Record<string, Rule> {
  return {
    [`${kind}s.get`]: viewer,
    [`${kind}s.create`]: designer(of(kind, AUDITED.created)),
    [`${kind}s.save`]: designer((facts) =>
      AUDITED[facts.keepsCopy || facts.revision === undefined ? 'replaced' : 'changed']({
        ...facts,
        kind,
      }),
    ),
    [`${kind}s.remove`]: designer(of(kind, AUDITED.deleted)),
  };
}

const RULES: Record<Path, Rule> = {
  'project.overview': viewer,
  'project.validate': viewer,
  'project.watch': viewer,

  'explorer.folders': viewer,
  'explorer.users': viewer,
  'explorer.putInFolder': designer(AUDITED.filed),
  'explorer.moveFolder': designer(of('folder', AUDITED.moved)),
  'explorer.rename': designer(AUDITED.renamed),
  'explorer.duplicate': designer(AUDITED.copied),
  'explorer.restore': designer(AUDITED.restored),

  'demo.add': administrator(() => ({ action: 'added', subject: 'the demo' })),
  'demo.nextDay': operator(() => ({ action: 'advanced', subject: 'the demo' })),
  'demo.reset': administrator(() => ({ action: 'reset', subject: 'the demo' })),

  'connections.list': viewer,
  'connections.newFolder': designer(),
  'connections.save': administrator((facts) =>
    AUDITED[facts.isNew ? 'created' : 'changed']({ ...facts, kind: 'connection' }),
  ),
  'connections.test': administrator(of('connection', AUDITED.tested)),
  'connections.share': administrator(of('connection', AUDITED.shared)),
  'connections.remove': administrator(of('connection', AUDITED.deleted)),

  'environments.list': viewer,
  'environments.add': administrator(of('environment', AUDITED.created)),
  'environments.protect': administrator((facts) =>
    AUDITED[facts.isProtected ? 'protected' : 'unprotected']({ ...facts, kind: 'environment' }),
  ),
  'environments.remove': administrator(of('environment', AUDITED.deleted)),

  'catalogue.tables': viewer,
  'catalogue.routines': viewer,
  'catalogue.describe': designer(),
  'catalogue.rows': designer(),
  'catalogue.compare': designer(),
  'catalogue.addColumns': designer(AUDITED.addedColumns),
  'fileTargets.firstLines': designer(),

  ...ofFiles('mapping'),
  'mappings.createFromTemplate': designer(of('mapping', AUDITED.created)),
  'mappings.refresh': designer(of('mapping', AUDITED.refreshed)),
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
    ...operator(({ name, update }) => AUDITED[update ? 'updated' : 'ran']({ kind: 'test', name })),
    withSaved: withSavedMappingOfTest,
  },
  'tests.capture': designer(of('mapping', AUDITED.tested)),
  'tests.rename': designer(({ name, to }) => AUDITED.renamed({ kind: 'test', from: name, to })),

  'state.entities': viewer,
  'state.values': viewer,
  'state.changes': viewer,
  'state.set': designer(AUDITED.setValue),

  'runs.get': viewer,
  'runs.latest': viewer,
  'runs.list': viewer,
  'runs.rejects': viewer,
  'runs.getPlan': viewer,
  'runs.plannedRows': viewer,
  'runs.trace': viewer,
  'runs.start': operator(AUDITED.ran),
  'runs.plan': operator(AUDITED.planned),
  'runs.applyPlan': operator(AUDITED.appliedPlan),
  'runs.restart': operator(AUDITED.restarted),
  'runs.cancel': operator((facts) =>
    facts.runId?.startsWith('plan-') && !facts.name ? undefined : AUDITED.cancelled(facts),
  ),
  'runs.undo': operator(AUDITED.undid),

  'lineage.columns': viewer,
  'lineage.column': viewer,
  'lineage.committed': viewer,
  'lineage.sheet': { ...viewer, withSaved: withSavedContent('mapping') },

  'migration.report': viewer,
  // An export brings connections and commands.
  'migration.add': administrator(({ exports = [] }) =>
    AUDITED.imported({ names: exports.map(({ name }) => name) }),
  ),

  'users.list': administrator(),
  'users.add': inPerson(administrator(of('user', AUDITED.created))),
  'users.setRole': inPerson(administrator(of('user', AUDITED.changedRole))),
  'users.setPassword': inPerson(administrator(of('user', AUDITED.setPassword))),
  'users.remove': inPerson(administrator(of('user', AUDITED.deleted))),

  'tokens.list': viewer,
  'tokens.add': inPerson({ role: 'viewer', audit: of('token', AUDITED.created) }),
  'tokens.revoke': inPerson({ role: 'viewer', audit: of('token', AUDITED.revoked) }),

  'audit.list': administrator(),
};

const BY_PATH = new Map<string, Rule>(Object.entries(RULES));

export function ruleOf(path: string): Rule | undefined {
  return BY_PATH.get(path);
}
