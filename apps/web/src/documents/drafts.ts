import { randomId } from '@mantine/hooks';
import { PROJECT_ID } from '../api.ts';
import { me } from '../team/rights.tsx';

const TAB = randomId();

/** Edits of one file that could not be saved, kept in the browser. Each user and tab has its own. */
export class Drafts<Draft> {
  readonly #prefix: string;

  constructor(file: string) {
    this.#prefix = `draft ${PROJECT_ID} ${me()?.name} ${file} `;
  }

  /** Takes over a draft that any tab has left. A tab that is still open keeps its edits too. */
  take(): Draft | undefined {
    const key = Object.keys(localStorage).find((one) => one.startsWith(this.#prefix));
    if (key === undefined) return undefined;
    const text = localStorage.getItem(key) ?? '';
    localStorage.removeItem(key);
    const draft: Draft = JSON.parse(text);
    this.keep(draft);
    return draft;
  }

  /** Returns false if the browser's storage is full. */
  keep(draft: Draft): boolean {
    try {
      localStorage.setItem(this.#prefix + TAB, JSON.stringify(draft));
      return true;
    } catch {
      return false;
    }
  }

  drop(): void {
    localStorage.removeItem(this.#prefix + TAB);
  }
}
