import type { RunReport } from '@rowloom/mapping';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';

const OPERATIONS = ['read', 'inserted', 'updated', 'deleted', 'rejected'] as const;
const OF_RUN = ['environment', 'name'] as const;

/** What Prometheus is told: of this server, since it started. */
export class Metrics {
  readonly registry = new Registry();
  readonly #registers = [this.registry];
  readonly #runs = new Counter({
    name: 'rowloom_runs_total',
    help: 'Runs that have ended.',
    labelNames: [...OF_RUN, 'status'],
    registers: this.#registers,
  });
  readonly #rows = new Counter({
    name: 'rowloom_rows_total',
    help: 'Rows of the runs that have ended.',
    labelNames: [...OF_RUN, 'operation'],
    registers: this.#registers,
  });
  readonly #lastSuccess = new Gauge({
    name: 'rowloom_last_success_timestamp_seconds',
    help: 'When the last run ended that did not fail.',
    labelNames: OF_RUN,
    registers: this.#registers,
  });
  readonly #runSeconds = new Histogram({
    name: 'rowloom_run_duration_seconds',
    help: 'How long runs took, without their time in the queue.',
    labelNames: ['environment'],
    buckets: [1, 5, 15, 60, 300, 900, 3600, 14_400],
    registers: this.#registers,
  });
  readonly #requestSeconds = new Histogram({
    name: 'rowloom_request_duration_seconds',
    help: 'How long requests took.',
    labelNames: ['route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: this.#registers,
  });

  constructor(counts: () => { readonly going: number; readonly waiting: number }) {
    collectDefaultMetrics({ register: this.registry });
    const gauge = (name: string, help: string, read: () => number): Gauge =>
      new Gauge({
        name,
        help,
        registers: this.#registers,
        collect() {
          this.set(read());
        },
      });
    gauge('rowloom_runs_going', 'Runs and plans that are going on.', () => counts().going);
    gauge('rowloom_runs_queued', 'Runs and plans that wait.', () => counts().waiting);
  }

  noteRun(run: RunReport, environment: string): void {
    const labels = { environment, name: run.name };
    const ended = Date.parse(run.endedAt ?? run.startedAt);
    this.#runs.inc({ ...labels, status: run.status });
    for (const operation of OPERATIONS) this.#rows.inc({ ...labels, operation }, run[operation]);
    this.#runSeconds.observe({ environment }, (ended - Date.parse(run.startedAt)) / 1000);
    if (run.status !== 'failed') this.#lastSuccess.set(labels, ended / 1000);
  }

  noteRequest(route: string, status: number, milliseconds: number): void {
    this.#requestSeconds.observe({ route, status }, milliseconds / 1000);
  }
}
