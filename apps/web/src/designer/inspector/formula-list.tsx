import type { MappingNode, PortTableRef } from '@rowloom/mapping';
import { type ReactNode, useState } from 'react';
import { AddButton } from '../../fields/buttons.tsx';
import { Section } from '../../fields/section.tsx';
import { type Selection, useEditor, useView } from '../editor.ts';
import { ClosedFormula, Formula, type FormulaProps } from './formula.tsx';
import { LongList } from './long-list.tsx';
import { PortTable } from './port-table.tsx';

export interface NamedFormula extends Omit<FormulaProps, 'node' | 'autoFocus'> {
  /** The controls above the expression. */
  header(isNew: boolean): ReactNode;
  readonly footer?: ReactNode;
}

export interface FormulaList {
  readonly title: string;
  /** Set if the formulas are those of ports. */
  readonly table?: PortTableRef;
  readonly addLabel: string;
  readonly formulas: readonly NamedFormula[];
  /** Shown above the list. */
  readonly lead?: ReactNode;
  /** Shown below the list. */
  readonly hint?: string;
  onAdd(): void;
}

interface Position {
  readonly list: number;
  readonly index: number;
}

interface Opened extends Position {
  readonly by: 'adding' | 'clicking';
  readonly field?: string;
  readonly selection: Selection;
}

/** The formula that the selection names, or else the first of the last list that has any. */
function chosenBy({ field, group }: Selection, lists: readonly FormulaList[]): Position {
  const isNamed = (formula: NamedFormula): boolean =>
    formula.field === field || formula.field.endsWith(`.${group}`);
  const list = lists.findIndex(({ formulas }) => formulas.some(isNamed));
  if (list < 0)
    return { list: lists.findLastIndex(({ formulas }) => formulas.length > 0), index: 0 };
  return { list, index: lists[list]?.formulas.findIndex(isNamed) ?? 0 };
}

/** Only one of a node's expressions has an editor at a time. */
export function FormulaLists({
  node,
  lists,
}: {
  node: MappingNode;
  lists: readonly FormulaList[];
}): ReactNode {
  const editor = useEditor();
  const selection = useView((view) => view.selection);
  const [opened, setOpened] = useState<Opened>();
  const own =
    opened?.selection.nodes === selection.nodes &&
    opened.selection.field === selection.field &&
    opened.selection.group === selection.group
      ? opened
      : undefined;
  const isThere = own && own.index < (lists[own.list]?.formulas.length ?? 0);
  const open = isThere ? own : chosenBy(selection, lists);
  return lists.map(({ title, table, addLabel, formulas, lead, hint, onAdd }, list) => {
    const add = (): void => {
      onAdd();
      setOpened({
        list,
        index: formulas.length,
        by: 'adding',
        selection: editor.view.getState().selection,
      });
    };
    const render = ({ header, footer, ...formula }: NamedFormula, index: number): ReactNode => {
      const isOpen = open.list === list && open.index === index;
      return (
        <div key={index} className="formula">
          {header(isOpen && own?.by === 'adding')}
          {isOpen ? (
            <Formula
              key={formula.field}
              node={node}
              autoFocus={own?.by === 'clicking' && own.field === formula.field}
              {...formula}
            />
          ) : (
            <ClosedFormula
              node={node}
              {...formula}
              onOpen={() =>
                setOpened({ list, index, by: 'clicking', field: formula.field, selection })
              }
            />
          )}
          {footer}
        </div>
      );
    };
    const rows = { className: 'formula-list', items: formulas, render };
    const always = open.list === list ? open.index : 0;
    return (
      <Section key={title} title={title} actions={<AddButton label={addLabel} onClick={add} />}>
        {lead}
        {table ? (
          <PortTable node={node} table={table} {...rows} always={always} />
        ) : (
          <LongList {...rows} always={[always]} />
        )}
        {hint && <span className="hint">{hint}</span>}
      </Section>
    );
  });
}
