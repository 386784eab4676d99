import type { DataType } from '@rowloom/values';
import type { Parameters } from './parameters.ts';

export interface PortType {
  readonly name: string;
  /** Absent when a problem elsewhere leaves it unknown. */
  readonly type?: DataType;
  /** It is declared NOT NULL where its value comes from. */
  readonly notNull?: boolean;
}

export interface CallableLookup {
  readonly name: string;
  /** A loose one declares no type, and takes any value that can be compared with its column as it is. */
  readonly inputs: readonly (PortType & { readonly isLoose?: boolean })[];
  readonly returns: PortType;
}

/** A source, lookup or target, whose table LOOKUP can search. */
export interface SearchableTable {
  readonly name: string;
  readonly table: string;
  readonly columns: readonly (PortType & { readonly column: string })[];
}

export interface UserFunction {
  readonly name: string;
  readonly description?: string;
  readonly parameters: readonly { readonly name: string; readonly type: DataType }[];
  /** Absent if its file cannot be read, which `problem` then explains. */
  readonly expression?: string;
  readonly problem?: string;
}

type Named<Item> = ReadonlyMap<string, Item>;

/** What an expression can name. Every map is by folded name. */
export interface Reach {
  readonly ports: Named<PortType>;
  /** Ports that are there, but cannot be read. */
  readonly outputs?: ReadonlySet<string>;
  readonly parameters?: Parameters;
  /** The table whose name may stand before a port, as in SQL. */
  readonly table?: string;
  readonly functions?: Named<UserFunction>;
  /** These two are absent where no table can be read. */
  readonly lookups?: Named<CallableLookup>;
  readonly tables?: readonly SearchableTable[];
  /** The decimal places of the port that takes the value. No quotient has fewer. */
  readonly places?: number;
  /** Set for the outputs of an Aggregator. */
  readonly aggregates?: boolean;
  /** Set for the body of a function by itself, whose callers may give constants for its ports. */
  readonly isBody?: boolean;
}
