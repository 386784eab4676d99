import type { RowQuestion, RunReport } from '@rowloom/mapping';
import { create } from 'zustand';

/** A row of a plan or of a list of rejects. */
export interface ListedRow {
  readonly runId: RunReport['runId'];
  readonly task: string;
  readonly question: RowQuestion;
}

/** The row that is being followed through a mapping or a mapplet. */
export interface Inquiry {
  readonly mapping: string;
  /** Absent while its key is being typed. */
  readonly asked?: { readonly question: RowQuestion } | ListedRow;
  /** Its panel is in front of the settings. */
  readonly isInFront: boolean;
}

/** It is kept apart from the designer, since a list on another page may ask. */
export const useInquiry = create<{ inquiry?: Inquiry }>(() => ({}));

export function ask(mapping: string, asked?: Inquiry['asked']): void {
  useInquiry.setState({ inquiry: { mapping, asked, isInFront: true } });
}

export function bringInFront(isInFront: boolean): void {
  useInquiry.setState(({ inquiry }) => ({ inquiry: inquiry && { ...inquiry, isInFront } }));
}

export function stopAsking(): void {
  useInquiry.setState({ inquiry: undefined });
}
