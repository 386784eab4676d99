import { produce } from 'immer';
import { temporal } from 'zundo';
import { createStore } from 'zustand';
import { describeError, problemOf, UNREACHABLE } from '../api.ts';
import { Drafts } from './drafts.ts';

const SAVE_AFTER = 400;
const RETRY_AFTER = 2000;
/** Edits of one field that follow each other this closely are undone together. */
const TYPING_PAUSE = 1200;
const UNDO_STEPS = 300;

export interface Saved<Content> {
  readonly content: Content;
  readonly revision: string;
}

export interface SaveState {
  readonly state: 'saved' | 'saving' | 'conflict' | 'failed';
  readonly message?: string;
}

/** Saves content over a revision, or over anything if none is given. Returns the new revision. */
export type Save<Content> = (content: Content, revision: string | undefined) => Promise<string>;

/** A project file that is being edited: it saves itself, and keeps in the browser what it could not save. */
export class Document<Content> {
  readonly store;
  readonly status = createStore<SaveState>(() => ({ state: 'saved' }));
  readonly asides = createStore<{ after: Content; undo(): void }[]>(() => []);
  readonly #drafts: Drafts<Saved<Content>>;
  readonly #save: Save<Content>;
  #saved: Saved<Content | undefined>;
  #savedAt = 0;
  #saving: Promise<void> = Promise.resolve();
  #timer: number | undefined;
  #typing = { field: '', at: 0 };

  constructor(file: string, saved: Saved<Content>, save: Save<Content>) {
    this.#drafts = new Drafts(file);
    this.#save = save;
    const draft = this.#drafts.take();
    this.#saved = draft ? { content: undefined, revision: draft.revision } : saved;
    this.store = createStore<{ content: Content }>()(
      temporal(() => ({ content: (draft ?? saved).content }), { limit: UNDO_STEPS }),
    );
    this.store.subscribe(() => this.#changed());
    if (draft) this.#changed();
  }

  get content(): Content {
    return this.store.getState().content;
  }

  get isSaved(): boolean {
    return this.content === this.#saved.content;
  }

  /** @param field names what is being typed into, if anything is */
  edit(change: (draft: Content) => unknown, field = ''): void {
    const content = produce(this.content, (draft: Content) => void change(draft));
    if (content === this.content) return;
    const undo = this.store.temporal.getState();
    if (field !== '' && field === this.#typing.field && Date.now() - this.#typing.at < TYPING_PAUSE)
      undo.pause();
    this.store.setState({ content });
    undo.resume();
    this.#typing = { field, at: Date.now() };
  }

  /** Gives an edit of another file, made on this one's page, its turn among those to undo. */
  noteAside(undo: () => void): void {
    this.asides.setState((all) => [...all, { after: this.content, undo }].slice(-UNDO_STEPS), true);
  }

  travel(direction: 'undo' | 'redo'): void {
    this.#typing = { field: '', at: 0 };
    const aside = this.asides.getState().at(-1);
    if (direction === 'undo' && aside?.after === this.content) {
      this.asides.setState((all) => all.slice(0, -1), true);
      aside.undo();
      return;
    }
    this.store.temporal.getState()[direction]();
  }

  /**
   * Follows a change on disk, unless there are edits here or the news is older than the last save.
   * The steps to undo go, since each would bring back a file without that change. Returns whether there were any.
   */
  offer(saved: Saved<Content>, askedAt: number): boolean {
    if (!this.isSaved || askedAt <= this.#savedAt || saved.revision === this.#saved.revision)
      return false;
    const { pastStates, clear } = this.store.temporal.getState();
    this.adopt(saved);
    clear();
    return pastStates.length > 0;
  }

  /** Takes the file as it is on disk. Undo brings back what was here. */
  adopt(saved: Saved<Content>): void {
    this.#saved = saved;
    this.status.setState({ state: 'saved', message: undefined });
    this.store.setState({ content: saved.content });
  }

  /** Saves now. Resolves to whether the file holds every edit. */
  async flush(overwrite = false): Promise<boolean> {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#write(overwrite));
    await this.#saving;
    return this.isSaved;
  }

  /** Keeps unsaved edits in the browser. Returns whether they are sure to reach the file by themselves. */
  keepDraft(): boolean {
    if (this.isSaved) {
      this.#drafts.drop();
      return true;
    }
    const isKept = this.#drafts.keep({ content: this.content, revision: this.#saved.revision });
    return isKept && this.status.getState().state === 'saving';
  }

  discard(): void {
    clearTimeout(this.#timer);
    this.#drafts.drop();
  }

  #changed(): void {
    if (this.status.getState().state === 'saved' && !this.isSaved)
      this.status.setState({ state: 'saving' });
    this.#later(SAVE_AFTER);
  }

  #later(delay: number): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => void this.flush(), delay);
  }

  async #write(overwrite: boolean): Promise<void> {
    const { content } = this;
    try {
      if (overwrite || !this.isSaved) {
        this.#saved = {
          content,
          revision: await this.#save(content, overwrite ? undefined : this.#saved.revision),
        };
        this.#savedAt = Date.now();
      }
      this.status.setState({ state: this.isSaved ? 'saved' : 'saving', message: undefined });
    } catch (error) {
      const { code } = problemOf(error);
      this.status.setState({
        state: code === 'conflict' ? 'conflict' : 'failed',
        message: describeError(error),
      });
      if (code === UNREACHABLE) this.#later(RETRY_AFTER);
    }
    this.keepDraft();
  }
}
