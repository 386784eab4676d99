import type { UserFunction } from '@rowloom/expression';
import type { Cell } from '@rowloom/values';
import type { ConnectionKind } from '../files/connection.ts';
import type { ReadWindow } from '../incremental/load-setting.ts';
import type { NamedMapplet } from '../mapplets/expand.ts';
import type { ParameterSetting } from '../parameters/declaration.ts';
import type { Layer } from '../parameters/resolve.ts';

export interface ConnectionFacts {
  readonly name: string;
  /** Absent if its file cannot be read. */
  readonly kind?: ConnectionKind;
  readonly timeZone?: string;
  /** The same for connections that lead to one database or folder. */
  readonly place?: string;
  /** Those of its source system, which every mapping that reads from it has. */
  readonly parameters?: readonly ParameterSetting[];
}

/** What a mapping may use of its project. */
export interface ProjectScope {
  /** The name of the active one, to show. Absent in a project that has only one. */
  readonly environment?: string;
  /** The values of the active environment, which hold even if the project has no other. */
  readonly overrides?: {
    readonly environment: string;
    readonly parameters: readonly ParameterSetting[];
  };
  /** Absent if they are not known. */
  readonly connections?: readonly ConnectionFacts[];
  readonly functions?: readonly UserFunction[];
  readonly mapplets?: readonly NamedMapplet[];
  readonly parameters?: readonly ParameterSetting[];
  /** Why files of parameters cannot be read. Any mapping might be missing a value from them. */
  readonly problems?: readonly string[];
}

/** What earlier runs have left for this one. */
export interface LoadState {
  /** When the last successful one started, in UTC. */
  readonly lastRun?: string;
  /** By key. */
  readonly variables?: Readonly<Record<string, Cell>>;
  /** By source. */
  readonly windows?: Readonly<Record<string, ReadWindow>>;
}

/** All beyond its own file that decides what a mapping does. */
export interface Surroundings extends ProjectScope {
  /** The scopes that are narrower than a source system, the narrowest first. */
  readonly layers?: readonly Layer[];
  readonly state?: LoadState;
  /** Connections to use in place of those that the nodes name. */
  readonly swaps?: Readonly<Record<string, string>>;
  readonly isMapplet?: boolean;
}
