import { PROJECT_ID } from '../api.ts';

const TAB = crypto.randomUUID();

/** Edits of one file that could not be saved, kept in the browser. Each tab has its own. */
export class Drafts<Draft> {
  readonly #prefix: string;

  constructor(file: string) {
    this.#prefix = `draft ${PROJECT_ID} ${file} `;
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
