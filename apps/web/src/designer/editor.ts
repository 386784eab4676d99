import {
  type Analysis,
  applyFix,
  type Graph,
  type GroupRef,
  MAIN_GROUP,
  type Mapping,
  type MappingNode,
  type PortRef,
  type ShownParameter,
  type Sought,
  type Surroundings,
} from '@rowloom/mapping';
import { type Diagnostic, type Fix, type Place, present } from '@rowloom/values';
import { createContext, useContext } from 'react';
import { createStore, useStore } from 'zustand';
import type { Document } from '../documents/document.ts';
import type { MappingUse } from './task-context.tsx';

export type DataTab = 'preview' | 'table' | 'sql' | 'problems' | 'tests' | 'run';

export interface Selection {
  readonly nodes: readonly string[];
  /** The output group of the one selected node. */
  readonly group?: string;
  /** The setting to open in its form. */
  readonly field?: string;
  /** A port of the one selected node, whose lineage is lit. */
  readonly port?: PortRef & { readonly side: 'in' | 'out' };
  /** It may have no link yet. */
  readonly edge?: { readonly from: GroupRef; readonly to: GroupRef };
}

/** The part of the canvas that is lit, while the rest is dimmed. */
export interface Highlight {
  readonly nodes: ReadonlySet<string>;
  /** By `edgeId`. */
  readonly edges: ReadonlySet<string>;
  /** By `formatEnd`. */
  readonly ports?: ReadonlySet<string>;
}

export interface View {
  /** The way of a row. */
  readonly traced?: Highlight;
  /** What feeds the selected port, and what it feeds. It is shown in preference to `traced`. */
  readonly lineage?: Highlight;
  readonly selection: Selection;
  readonly tab: DataTab;
  /** The preview looks for rows with this mark in the whole source. */
  readonly seek?: Sought;
  /** The test that its tab shows. */
  readonly test?: string;
  /** Whose row counts the edges show. */
  readonly counts: 'preview' | 'run';
}

/** A mapping or a mapplet in the designer: its document, and what is selected in it. */
export class Editor {
  readonly kind: 'mapping' | 'mapplet';
  readonly name: string;
  readonly document: Document<Mapping>;
  readonly view = createStore<View>(() => ({
    selection: { nodes: [] },
    tab: 'preview',
    counts: 'preview',
  }));

  constructor(kind: Editor['kind'], name: string, document: Document<Mapping>) {
    this.kind = kind;
    this.name = name;
    this.document = document;
  }

  edit(change: (mapping: Mapping) => unknown, field?: string): void {
    this.document.edit(change, field);
  }

  /** Edits the present version of a node, if it is still there. */
  editNode<Node extends MappingNode>(
    node: Node,
    change: (draft: Node, mapping: Mapping) => unknown,
    field?: string,
  ): void {
    const isIt = (one: MappingNode): one is Node =>
      one.name === node.name && one.kind === node.kind;
    this.edit((mapping) => {
      const draft = mapping.nodes.find(isIt);
      if (draft) change(draft, mapping);
    }, field && `${node.name}.${field}`);
  }

  set<Node extends MappingNode>(node: Node, settings: Partial<Node>, field?: string): void {
    this.editNode(node, (draft) => Object.assign(draft, settings), field);
  }

  select(selection: Partial<Selection>): void {
    const isOfNode = (selection.nodes?.length ?? 0) > 0;
    this.view.setState(({ tab }) => ({
      selection: { nodes: [], ...selection },
      tab: isOfNode && tab === 'run' ? 'preview' : tab,
    }));
  }

  /** Goes to the place that a problem names. */
  show({ node, field, port }: Place): void {
    if (node !== undefined)
      this.view.setState({
        selection: {
          nodes: [node],
          field,
          port: port === undefined ? undefined : { node, group: MAIN_GROUP, port, side: 'out' },
        },
      });
  }
}

/** Changes one item of a list in a node that is being edited. */
export function assignAt<Item extends object>(
  list: Item[],
  index: number,
  changed: Partial<Item>,
): void {
  Object.assign(present(list[index]), changed);
}

export interface Analysed {
  readonly graph: Graph;
  readonly project: Surroundings;
  readonly use?: MappingUse;
  /** The parameters of the last preview. */
  readonly values: readonly ShownParameter[];
  readonly analysis: Analysis;
  /** Those of the analysis, and those that the last preview found in the databases. */
  readonly diagnostics: readonly Diagnostic[];
}

export const EditorContext = createContext<Editor | undefined>(undefined);
export const AnalysedContext = createContext<Analysed | undefined>(undefined);

export function useEditor(): Editor {
  return present(useContext(EditorContext));
}

export function useAnalysed(): Analysed {
  return present(useContext(AnalysedContext));
}

export function useView<T>(selector: (view: View) => T): T {
  return useStore(useEditor().view, selector);
}

export function useProblems(node: MappingNode, field: string): Diagnostic[] {
  return useAnalysed().diagnostics.filter((one) => one.node === node.name && one.field === field);
}

export function useFix(): (problem: Diagnostic, fix: Fix) => void {
  const editor = useEditor();
  const { project } = useAnalysed();
  return (problem, fix) => editor.edit((mapping) => applyFix(mapping, problem, fix, project));
}
