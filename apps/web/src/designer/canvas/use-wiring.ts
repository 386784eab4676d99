import { notifications } from '@mantine/notifications';
import {
  addNode,
  analyse,
  CARD,
  connect,
  edgesOf,
  formatEnd,
  type GroupRef,
  groupKey,
  inputPorts,
  insertOnEdge,
  type KindName,
  landingGroup,
  linkInOrder,
  type Mapping,
  NODE_KINDS,
  outputPorts,
  type Position,
  wiringProblem,
} from '@rowloom/mapping';
import { canConvert, formatType, present } from '@rowloom/values';
import { notifyRefusal } from '../../api.ts';
import { freePlace, STEP, useReveal } from '../../board/places.ts';
import type { WireEnd } from '../../board/under-pointer.ts';
import { choose } from '../../commands/chooser.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { canvasOf, parseHandle } from './canvas-state.ts';
import { kindChoice } from './choices.tsx';
import { kindsWithin } from './palette.tsx';

type Ends = { readonly from: GroupRef; readonly to: GroupRef };

export interface Wiring {
  problemOf(start: WireEnd, end: WireEnd): string | undefined;
  wire(start: WireEnd, end: WireEnd): void;
  /** Asks for a kind of node, adds it and wires it. */
  addNext(start: WireEnd, at?: Position): void;
  /** @param make adds the node, or finds it, and returns its name */
  insert(edge: Ends, at: Position, make: (mapping: Mapping) => string): void;
  chooseKind(prompt: string, run: (kind: KindName) => void): void;
}

/** Moves what follows an inserted node to the right, if it would be in the way. */
function makeRoom({ layout }: Mapping, name: string, { from, to }: Ends, at: Position): void {
  const [before, after] = [layout[from.node], layout[to.node]];
  layout[name] = at;
  if (!before || !after || after.x <= before.x) return;
  const x = Math.max(at.x, before.x + STEP.x);
  const [edge, shift] = [after.x, x + STEP.x - after.x];
  for (const place of Object.values(layout))
    if (shift > 0 && place !== at && place.x > edge - CARD.width / 2) place.x += shift;
  layout[name] = { x, y: at.y };
}

export function useWiring(): Wiring {
  const editor = useEditor();
  const { analysis, project } = useAnalysed();
  const reveal = useReveal();
  const groupOf = ({ card, handle }: WireEnd): GroupRef => ({
    node: card,
    group: parseHandle(handle).group,
  });
  const endsOf = (start: WireEnd, end: WireEnd): Ends => {
    const from = groupOf(start);
    return {
      from,
      to: { node: end.card, group: groupOf(end).group || landingGroup(analysis, from, end.card) },
    };
  };
  /** A wire from one of several picked ports takes them all. */
  const portsOf = (start: WireEnd): ReadonlySet<string> | undefined => {
    const { port } = parseHandle(start.handle);
    const { picked } = canvasOf(editor).getState();
    if (port === undefined) return undefined;
    return picked?.ports.has(port) && groupKey(picked.from) === groupKey(groupOf(start))
      ? picked.ports
      : new Set([port]);
  };
  const portsAt = (start: WireEnd, end: WireEnd) => {
    const { from, to } = endsOf(start, end);
    const isAt =
      ({ handle }: WireEnd) =>
      ({ name }: { name: string }): boolean =>
        name === parseHandle(handle).port;
    return [
      outputPorts(analysis, from).find(isAt(start)),
      inputPorts(analysis, groupKey(to)).find(isAt(end)),
    ] as const;
  };
  const problemOf: Wiring['problemOf'] = (start, end) => {
    const { from, to } = endsOf(start, end);
    const [output, input] = portsAt(start, end);
    const isMisfit = output?.type && input?.type && !canConvert(output.type, input.type);
    return isMisfit
      ? `${output.name} is ${formatType(present(output.type))}, which cannot become ${formatType(present(input.type))}.`
      : wiringProblem(analysis, from, groupKey(to));
  };
  const chooseKind: Wiring['chooseKind'] = (prompt, run) =>
    choose(
      prompt,
      kindsWithin(editor.kind)
        .filter((kind) => !['origin', 'generator', 'call'].includes(NODE_KINDS[kind].role))
        .map((kind) => kindChoice(kind, () => run(kind))),
    );
  return {
    problemOf,
    chooseKind,
    wire(start, end) {
      const problem = problemOf(start, end);
      if (problem) return void notifyRefusal(problem);
      const [{ from, to }, ports, { port }] = [
        endsOf(start, end),
        portsOf(start),
        parseHandle(end.handle),
      ];
      let linked = 0;
      editor.edit((mapping) => {
        linked =
          ports && port !== undefined
            ? linkInOrder(mapping, analysis, from, ports, { ...to, port })
            : connect(mapping, from, groupKey(to), project, ports);
      });
      const [, input] = portsAt(start, end);
      if (linked > 0 && input?.from)
        notifications.show({
          message: `This replaced the link from ${formatEnd(input.from)} to ${input.name}.`,
        });
      if (linked === 0)
        notifications.show({
          message: 'No port has an obvious partner there. Choose the links in the field map.',
        });
      else if (ports && linked < ports.size)
        notifications.show({
          message: `Only ${linked} of ${ports.size} ports found an input. Link the others in the field map.`,
        });
      const kind = analysis.nodes.get(to.node)?.node.kind;
      const takesAllPorts = linked > 0 && kind !== 'target' && kind !== 'mapplet';
      editor.select(takesAllPorts ? { nodes: [to.node] } : { edge: { from, to } });
    },
    addNext(start, at) {
      const [from, ports] = [groupOf(start), portsOf(start)];
      chooseKind(`Add a node after ${groupKey(from)}`, (kind) => {
        editor.edit((mapping) => {
          const { name: node } = addNode(mapping, kind, at ?? freePlace(mapping.layout, from.node));
          const group = landingGroup(analyse(mapping, project), from, node);
          connect(mapping, from, groupKey({ node, group }), project, ports);
        });
        editor.select({ nodes: editor.document.content.nodes.slice(-1).map(({ name }) => name) });
        reveal(true);
      });
    },
    insert(edge, at, make) {
      // Tried on a copy, so that a refusal leaves no half of it behind.
      const trial = structuredClone(editor.document.content);
      let name = make(trial);
      const isWired = edgesOf(trial.links).some(
        ({ from, to }) => from.node === name || to.node === name,
      );
      const problem = isWired
        ? `${name} has wires already.`
        : insertOnEdge(trial, name, edge, project);
      if (problem) notifyRefusal(`${problem} It was put on the canvas without wires.`);
      else makeRoom(trial, name, edge, at);
      editor.edit((mapping) => {
        if (!problem) return Object.assign(mapping, trial);
        name = make(mapping);
        return Object.assign(mapping.layout, { [name]: at });
      });
      editor.select({ nodes: [name] });
      reveal(true);
    },
  };
}
