import { notifications } from '@mantine/notifications';
import {
  addTask,
  type Position,
  type RunReport,
  removeTask,
  TASK_KIND_NAMES,
  TASK_KINDS,
  type TaskKind,
} from '@rowloom/mapping';
import { groupBy, needsAttention } from '@rowloom/values';
import { IconPlug, IconSearch } from '@tabler/icons-react';
import { type ReactNode, useMemo } from 'react';
import { notifyRefusal } from '../api.ts';
import { Board } from '../board/board.tsx';
import { Tile } from '../board/card.tsx';
import type { Dragged } from '../board/dragged.ts';
import { Palette } from '../board/palette.tsx';
import { freePlace, type Layout, ON_CANVAS, useReveal } from '../board/places.ts';
import type { WireEnd } from '../board/under-pointer.ts';
import { choose } from '../commands/chooser.tsx';
import { useCommands } from '../commands/registry.ts';
import { arranged } from './arrange.ts';
import { isSameLink, useOutlined, useWorkflowView } from './editor.ts';
import { type LinkEdge, LinkLine, TaskCard, type TaskNode } from './task-card.tsx';
import { TASK_LOOKS } from './task-looks.ts';

const NODE_TYPES = { task: TaskCard };
const EDGE_TYPES = { link: LinkLine };

export function useLayout(): Layout {
  const { tasks, links, workflow } = useOutlined();
  const shape = JSON.stringify([
    tasks.map(({ task }) => task.name),
    links.map(({ from, to }) => ({ from, to })),
  ]);
  return useMemo(() => {
    const [names, ends] = JSON.parse(shape);
    return arranged(names, ends, workflow.layout);
  }, [shape, workflow.layout]);
}

function useAddTask(layout: Layout): (kind: TaskKind, at?: Position, subject?: string) => void {
  const { editor } = useOutlined();
  const reveal = useReveal();
  return (kind, at, subject) => {
    const place = at ?? freePlace(layout, editor.view.getState().tasks[0]);
    editor.document.edit((workflow) => {
      workflow.layout = { ...layout };
      editor.select([addTask(workflow, kind, place, subject).name]);
    });
    reveal(at !== undefined);
  };
}

export function TaskPalette({ layout }: { layout: Layout }): ReactNode {
  const add = useAddTask(layout);
  const items = TASK_KIND_NAMES.map((task) => ({
    ...TASK_KINDS[task],
    look: TASK_LOOKS[task],
    dragged: { task },
    add: () => add(task),
  }));
  return <Palette title="Tasks" items={items} />;
}

function useElements(
  layout: Layout,
  run: RunReport | undefined,
): { cards: TaskNode[]; edges: LinkEdge[] } {
  const { tasks, links, diagnostics } = useOutlined();
  const selected = useWorkflowView((view) => view.tasks);
  const selectedLink = useWorkflowView((view) => view.link);
  const cards = useMemo(() => {
    const problems = groupBy(diagnostics.filter(needsAttention), ({ node }) => node);
    const reports = new Map(run?.tasks.map((report) => [report.name, report]));
    return tasks.map(
      ({ task, area }): TaskNode => ({
        id: task.name,
        type: 'task',
        data: {
          task,
          area,
          problems: problems.get(task.name) ?? [],
          report: reports.get(task.name),
        },
        position: layout[task.name] ?? { x: 0, y: 0 },
        selected: selected.includes(task.name),
        ariaLabel: `${TASK_KINDS[task.kind].label} task ${task.name}`,
      }),
    );
  }, [tasks, diagnostics, run, layout, selected]);
  const edges = useMemo(
    () =>
      [...links.entries()].map(
        ([position, link]): LinkEdge => ({
          id: `${link.from} ${link.to} ${position}`,
          type: 'link',
          source: link.from,
          target: link.to,
          selected: isSameLink(link, selectedLink),
          className: link.tables && 'generated',
          ariaLabel: `Link from ${link.from} to ${link.to}`,
          data: { link },
        }),
      ),
    [links, selectedLink],
  );
  return { cards, edges };
}

export function WorkflowCanvas({ layout, run }: { layout: Layout; run?: RunReport }): ReactNode {
  const { editor, tasks, links } = useOutlined();
  const { cards, edges } = useElements(layout, run);
  const add = useAddTask(layout);

  const onDrop = (dragged: Dragged, place: Position): void => {
    if ('task' in dragged) add(dragged.task, place);
    if ('file' in dragged && (dragged.file === 'mapping' || dragged.file === 'workflow'))
      add(dragged.file, place, dragged.name);
  };

  const wiringProblem = (from: WireEnd, to: WireEnd): string | undefined => {
    const later = new Set([to.card]);
    for (const name of later) for (const link of links) if (link.from === name) later.add(link.to);
    return later.has(from.card) ? 'That link would make a cycle.' : undefined;
  };

  const onWire = ({ card: from }: WireEnd, { card: to }: WireEnd): void => {
    const problem = wiringProblem({ card: from }, { card: to });
    if (problem) return void notifyRefusal(problem);
    editor.document.edit((workflow) => {
      workflow.layout = { ...layout };
      if (!workflow.links.some((link) => isSameLink(link, { from, to })))
        workflow.links.push({ from, to });
    });
    editor.select([], { from, to });
  };

  const onPick = (change: (selected: readonly string[]) => string[]): void => {
    const before = editor.view.getState();
    const picked = change(before.tasks);
    editor.select(picked, picked.length === 0 ? before.link : undefined);
  };

  const onDelete = (): void => {
    const { tasks: names, link } = editor.view.getState();
    const area = tasks.find((one) => one.area && names.includes(one.task.name))?.area;
    if (area)
      return void notifications.show({
        message: `That is a task of the subject area ${area.name}. Remove it there.`,
      });
    editor.document.edit((workflow) => {
      for (const name of names) removeTask(workflow, name);
      if (link) workflow.links = workflow.links.filter((one) => !isSameLink(one, link));
    });
    editor.select([]);
  };

  const chooseTask = (
    prompt: string,
    run: (card: string) => void,
    fits = (_: string): boolean => true,
  ): void =>
    choose(
      prompt,
      tasks
        .filter(({ task }) => fits(task.name))
        .map(({ task }) => ({
          label: task.name,
          sign: <Tile look={TASK_LOOKS[task.kind]} size={20} />,
          run: () => run(task.name),
        })),
    );
  const selected = useWorkflowView((view) => view.tasks);
  const from = { card: selected[0] ?? '' };
  useCommands([
    {
      label: 'Find a task',
      group: 'Select',
      icon: IconSearch,
      keys: ['mod+F'],
      menus: ['canvas'],
      run: () => chooseTask('Find a task', (name) => editor.select([name])),
    },
    {
      label: 'Link to…',
      least: 'designer',
      group: 'Wire',
      icon: IconPlug,
      keys: ['C'],
      within: ON_CANVAS,
      menus: ['node'],
      isAvailable: () => selected.length === 1,
      run: () =>
        chooseTask(
          `Link ${from.card} to`,
          (card) => onWire(from, { card }),
          (card) => !wiringProblem(from, { card }),
        ),
    },
  ]);

  return (
    <Board
      cards={cards}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      advice="Drag a mapping or a task here from the left. Then link them in the order in which they are to run."
      onMove={(moved) => editor.set({ layout: { ...layout, ...moved } })}
      onPick={onPick}
      onPickEdge={({ data }) => editor.select([], data?.link)}
      onPickNothing={() => editor.select([])}
      wiringProblem={wiringProblem}
      onWire={onWire}
      onDelete={onDelete}
      onDrop={onDrop}
    />
  );
}
