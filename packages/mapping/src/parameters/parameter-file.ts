import { foldName, sameName } from '@rowloom/expression';
import { RowloomError } from '@rowloom/values';
import type { Renaming } from '../files/references.ts';
import { type Heading, headingOf, rankAt, type Whereabouts } from './file-headings.ts';
import type { Layer } from './resolve.ts';

export type { Whereabouts };

const HEADING = /^\s*\[(.*?)\]\s*(?:(?:[#;]|--|\/\/).*)?$/;
const PAIR =
  /^\s*((?:[\p{L}\p{N}_][\p{L}\p{M}\p{N}_#-]*\.)*)\${0,2}([\p{L}_][\p{L}\p{M}\p{N}_#]*)(\s*)=(.*)$/su;
/** Any other line is a comment. */
const MEANT_TO_COUNT = /^[\s"'‘’“”\p{Cf}]*(?:\[|(?:[\p{L}\p{N}_]+\.)?\$\$|\$.*=)/u;

type Entry = Layer['parameters'][number];

interface Section extends Heading {
  readonly title: string;
  readonly values: Map<string, Entry>;
}

/** A parameter file of PowerCenter or IICS. */
export interface ParameterFile {
  readonly name: string;
  readonly from: Layer['from'];
  readonly sections: readonly Section[];
}

/** As in PowerCenter, a value is all that follows the `=`. With a blank before that too, the blanks are layout. */
function entryOf(line: string, number: number): Entry | undefined {
  const [, prefix, own, gap, written = ''] = PAIR.exec(line) ?? [];
  if (own === undefined) return undefined;
  const [name, text] = [prefix + own, gap ? written.trim() : written];
  if (/^(?:\s*<null>\s*)?$/i.test(text)) return { name, value: null };
  const value = text.trimEnd() || text;
  if (value === text) return { name, value };
  const problemAsString = `line ${number} ends in a blank, which may or may not be meant. Remove it, or give the value in a task or with --param`;
  return { name, value, problemAsString };
}

export function parseParameterFile(text: string, name: string, from: Layer['from']): ParameterFile {
  let section: Section = { title: 'Global', worklets: [], values: new Map() };
  const sections = [section];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, title] = HEADING.exec(line) ?? [];
    const entry = entryOf(line, index + 1);
    if (title !== undefined) {
      section = { title, ...headingOf(title), values: new Map() };
      sections.push(section);
    } else if (entry) {
      if (!section.values.has(foldName(entry.name)))
        section.values.set(foldName(entry.name), entry);
    } else if (MEANT_TO_COUNT.test(line)) {
      const message = `Line ${index + 1} of ${name} is neither a [heading] nor $$NAME=value.`;
      throw new RowloomError('damaged-file', message, { file: name });
    }
  }
  const filled = sections.filter(({ values }) => values.size > 0);
  if (filled.length > 0) return { name, from, sections: filled };
  throw new RowloomError('damaged-file', `${name} has no line $$NAME=value.`, { file: name });
}

/** Where sections differ only in their folder or service, nothing tells which of them is meant. */
function entriesOf({ values, home }: Section, peers: readonly Section[]): Entry[] {
  const rivals = peers.filter((peer) => home && peer.home && !sameName(peer.home, home));
  return [...values].map(([key, entry]) => {
    const rival = rivals.find((one) => (one.values.get(key) ?? entry).value !== entry.value);
    return rival
      ? { ...entry, problem: `[${rival.title}] gives it another value. Remove one of them` }
      : entry;
  });
}

/** The sections that apply at a place, the narrowest first. */
export function layersOfFile({ name, from, sections }: ParameterFile, place: Whereabouts): Layer[] {
  const ranked = sections.flatMap((section) => {
    const rank = rankAt(section, place);
    return rank === undefined ? [] : { section, rank };
  });
  return ranked
    .sort((a, b) => b.rank - a.rank)
    .map(({ section, rank }) => ({
      origin: `${name} [${section.title}]`,
      parameters: entriesOf(
        section,
        ranked.flatMap((one) => (one.rank === rank ? one.section : [])),
      ),
      from,
      beatsSaved: true,
    }));
}

/** A title with another name in it. Whichever mention it is, the heading must then read as renamed. */
function renamedTitle(title: string, { kind, from, to }: Renaming): string {
  const heading = headingOf(title);
  const part = kind === 'workflow' && heading.workflow !== undefined ? 'workflow' : 'task';
  const isBare = !title.includes(':');
  if ((kind === 'workflow' && part === 'task' && !isBare) || !sameName(heading[part] ?? '', from))
    return title;
  const mentions = [...title.matchAll(new RegExp(from.replaceAll('.', '\\.'), 'gi'))];
  const tries = mentions.map(
    ({ index }) => title.slice(0, index) + to + title.slice(index + from.length),
  );
  return tries.find((one) => headingOf(one)[part] === to) ?? title;
}

/** The text of a parameter file, with the headings of its sections following a rename. */
export function followInHeadings(text: string, renaming: Renaming): string {
  if (renaming.kind !== 'mapping' && renaming.kind !== 'workflow') return text;
  return text.replace(/[^\r\n]+/g, (line) => {
    const [, title] = HEADING.exec(line) ?? [];
    return title ? line.replace(`[${title}]`, () => `[${renamedTitle(title, renaming)}]`) : line;
  });
}
