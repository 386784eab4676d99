import { Readable } from 'node:stream';

const ROWS_AT_ONCE = 1000;

/** Turns the rows that a driver pushes into batches that are pulled. The driver waits while they are not. */
export class RowFeed<Row> {
  readonly #batches: Readable;
  readonly #pause: () => void;
  #batch: Row[] = [];
  #hasEnded = false;

  constructor(flow: { pause(): void; resume(): void }) {
    this.#batches = new Readable({ objectMode: true, highWaterMark: 1, read: () => flow.resume() });
    this.#pause = () => flow.pause();
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  get batches(): AsyncIterable<Row[]> {
    return this.#batches;
  }

  add(row: Row): void {
    if (this.#batch.push(row) >= ROWS_AT_ONCE && !this.#flush()) this.#pause();
  }

  /** Only the first call counts. */
  end(error?: Error | null): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if (error) return void this.#batches.destroy(error);
    if (this.#batch.length > 0) this.#flush();
    this.#batches.push(null);
  }

  #flush(): boolean {
    const batch = this.#batch;
    this.#batch = [];
    return this.#batches.push(batch);
  }
}
