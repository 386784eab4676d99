import { renameNode } from '../editing/edit-nodes.ts';
import type { Graph, Mapping } from '../files/mapping.ts';
import type { Workflow } from '../files/workflow.ts';
import { renameTask } from '../tasks/edit-tasks.ts';
import { unlinkUncompared } from './lost-comparisons.ts';
import {
  isSameContent,
  type Merged,
  mergeVersions,
  otherSide,
  type Side,
  type Versions,
} from './merge.ts';
import { joinChangeTests } from './merge-change-tests.ts';

type Drawing = Mapping | Workflow;

function isDrawing(content: unknown): content is Drawing {
  return (
    content instanceof Object && 'layout' in content && ('nodes' in content || 'tasks' in content)
  );
}

function cardsOf(drawing: Drawing): readonly { readonly name: string; readonly kind: string }[] {
  return 'nodes' in drawing ? drawing.nodes : drawing.tasks;
}

function has(drawing: Drawing, name: string): boolean {
  return cardsOf(drawing).some((card) => card.name === name);
}

/** A card that went and one that came are one, if they are of one kind and have the same settings or the same place. */
function renamesIn(base: Drawing, edited: Drawing): Map<string, string> {
  const only = (one: Drawing, other: Drawing): ReturnType<typeof cardsOf> => {
    const names = new Set(cardsOf(other).map(({ name }) => name));
    return cardsOf(one).filter(({ name }) => !names.has(name));
  };
  const added = new Set(only(edited, base));
  const renames = new Map<string, string>();
  for (const gone of only(base, edited)) {
    const place = base.layout[gone.name];
    const heir = [...added].find(
      (card) =>
        isSameContent({ ...card, name: gone.name }, gone) ||
        (card.kind === gone.kind && place && isSameContent(place, edited.layout[card.name])),
    );
    if (heir && added.delete(heir)) renames.set(gone.name, heir.name);
  }
  return renames;
}

function renamed<Content>(content: Content & Drawing, from: string, to: string): Content & Drawing {
  if (from === to || !has(content, from)) return content;
  const copy = structuredClone(content);
  const drawing: Drawing = copy;
  if ('nodes' in drawing) renameNode(drawing, from, to);
  else renameTask(drawing, from, to);
  return copy;
}

function mergeGraphs<Content extends Graph>(
  versions: Versions<Content>,
  winner: Side,
): Merged<Content> {
  const joined = joinChangeTests(versions);
  const { content, clashes } = mergeVersions(joined, winner);
  if (clashes.length === 0) return { content, clashes };
  const loser = otherSide(winner);
  const settled = unlinkUncompared(content, versions, winner);
  const otherwise = unlinkUncompared(mergeVersions(joined, loser).content, versions, loser);
  const atStake = new Set([...settled.columns, ...otherwise.columns].sort());
  return {
    content: settled.content,
    clashes: [...[...atStake].map((column) => `whether ${column} is loaded`), ...clashes],
  };
}

/** As `mergeVersions`, but what one has done to a node or a task follows it to the name that the other gave it. */
export function mergeFiles<Content>(versions: Versions<Content>, winner: Side): Merged<Content> {
  const given = { ...versions };
  if (!isDrawing(given.base) || !isDrawing(given.mine) || !isDrawing(given.theirs))
    return mergeVersions(versions, winner);
  let [base, mine, theirs] = [given.base, given.mine, given.theirs];
  const [own, other] = [renamesIn(base, mine), renamesIn(base, theirs)];
  const clashes: string[] = [];
  for (const from of new Set([...own.keys(), ...other.keys()])) {
    const names = { mine: own.get(from) ?? from, theirs: other.get(from) ?? from };
    const isByBoth = own.has(from) && other.has(from);
    const to = names[isByBoth ? winner : own.has(from) ? 'mine' : 'theirs'];
    const isTaken =
      (names.mine !== to && has(mine, to)) || (names.theirs !== to && has(theirs, to));
    const isRemoved = !has(mine, names.mine) || !has(theirs, names.theirs);
    if (isRemoved || (isByBoth && names.mine !== names.theirs)) clashes.push(`${from} › name`);
    // Two cards of one name are a clash as they stand.
    if (isTaken || isRemoved) continue;
    [base, mine, theirs] = [
      renamed(base, from, to),
      renamed(mine, names.mine, to),
      renamed(theirs, names.theirs, to),
    ];
  }
  const merged =
    'nodes' in base && 'nodes' in mine && 'nodes' in theirs
      ? mergeGraphs({ base, mine, theirs }, winner)
      : mergeVersions<Content>({ base, mine, theirs }, winner);
  return { ...merged, clashes: [...clashes, ...merged.clashes] };
}
