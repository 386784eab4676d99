import { deepStrictEqual, ok } from 'node:assert';
import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { mergeFiles } from '../../packages/mapping/src/index.ts';
import type { Visitor } from '../../packages/testing/src/index.ts';

const EDITS_PER_OPENING = 5;

/** The milliseconds of each call, by its procedure. */
export type Timings = Map<string, number[]>;

/** Makes the calls that the designer makes for somebody who edits one mapping. */
export class TeamUser {
  readonly visitor: Visitor;
  readonly name: string;
  readonly position: number;
  timings: Timings = new Map();
  /** The edits that the server has said it has saved. The user's own note on the canvas counts them. */
  saved = 0;
  conflicts = 0;
  #file;
  #draws = 0;

  constructor(visitor: Visitor, name: string, position: number) {
    this.visitor = visitor;
    this.name = name;
    this.position = position;
  }

  /** @param pace 1 is that of a quick person */
  async work(timings: Timings, seconds: number, pace = 1): Promise<void> {
    this.timings = timings;
    const until = performance.now() + seconds * 1000;
    const every = async (milliseconds: number, act: (round: number) => Promise<unknown>) => {
      await setTimeout((this.#random() * milliseconds) / pace);
      for (let round = 0; performance.now() < until; round++) {
        await act(round);
        await setTimeout(((0.5 + this.#random()) * milliseconds) / pace);
      }
    };
    await Promise.all([
      every(2000, (round) => this.#edit(round)),
      every(3000, () => this.#call('project.watch', { kind: 'mapping', name: this.name })),
      every(4000, () => this.#call('runs.latest', { mapping: this.name })),
      every(5000, () => this.#call('project.overview')),
      every(5000, () => this.#call('mappings.nodeSettings', { name: this.name })),
    ]);
  }

  countIn({ notes = [] }): number {
    return Number(notes.find(({ x }) => x === this.position)?.text ?? 0);
  }

  /** From 0 to 1, and the same in every run. */
  #random(): number {
    return (
      createHash('md5')
        .update(`${this.position} ${this.#draws++}`)
        .digest()
        .readUInt32LE() /
      2 ** 32
    );
  }

  async #call(procedure: string, input?: object) {
    const start = performance.now();
    const { status, body } = await this.visitor.post(procedure, input);
    this.timings.set(procedure, this.timings.get(procedure) ?? []);
    this.timings.get(procedure).push(performance.now() - start);
    ok(status === 200 || (status === 409 && procedure === 'mappings.save'), JSON.stringify(body));
    return body.result?.data;
  }

  async #read() {
    const file = await this.#call('mappings.get', { name: this.name });
    deepStrictEqual(this.countIn(file.content), this.saved, 'A save was lost.');
    return file;
  }

  async #edit(round: number): Promise<void> {
    const { name, position } = this;
    if (round % EDITS_PER_OPENING === 0) {
      this.#file = await this.#read();
      await this.#call('mappings.uses', { name });
    }
    const others = (this.#file.content.notes ?? []).filter(({ x }) => x !== position);
    const own = { x: position, y: 0, width: 200, height: 80, text: String(this.saved + 1) };
    await this.#save({ ...this.#file.content, notes: [...others, own].sort((a, b) => a.x - b.x) });
    const { nodes, links } = this.#file.content;
    const groups = [{ node: nodes[0].name, group: '' }];
    const preview = await this.#call('mappings.preview', {
      name,
      mapping: { nodes, links },
      groups,
    });
    ok(preview.nodes[0].rows.length > 0);
  }

  async #save(content): Promise<void> {
    const base = this.#file;
    const revision = await this.#call('mappings.save', {
      name: this.name,
      content,
      revision: base.revision,
    });
    if (revision) {
      this.#file = { content, revision };
      this.saved++;
      return;
    }
    this.conflicts++;
    this.#file = await this.#read();
    const merged = mergeFiles(
      { base: base.content, mine: content, theirs: this.#file.content },
      'mine',
    );
    deepStrictEqual(merged.clashes, []);
    await this.#save(merged.content);
  }
}
