import { mergeFiles, mergeVersions, SIGNED_OUT, type Side } from '@rowloom/mapping';
import { produce } from 'immer';
import { temporal } from 'zundo';
import { createStore } from 'zustand';
import { describeError, problemOf, UNREACHABLE } from '../api.ts';
import { Drafts } from './drafts.ts';
import { overwritten, rebased } from './undo-steps.ts';

const SAVE_AFTER = 400;
const RETRY_AFTER = 2000;
/** Edits of one field that follow each other this closely are undone together. */
const TYPING_PAUSE = 1200;
const UNDO_STEPS = 300;

export interface Saved<Content> {
  readonly content: Content;
  readonly revision: string;
}

export interface Draft<Content> {
  readonly content: Content;
  readonly base: Saved<Content>;
}

export interface SaveState {
  readonly state: 'saved' | 'saving' | 'conflict' | 'failed';
  readonly message?: string;
  /** In a conflict, what was changed both here and in the file. Absent if that cannot be read. */
  readonly clashes?: readonly string[];
}

/** What a save replaces: a revision, or else whatever there is. */
export interface Replaced {
  readonly revision?: string;
  readonly keepsCopy?: boolean;
}

/** Where a document is kept. */
export interface DocumentFile<Content> {
  readonly key: string;
  read(): Promise<Saved<Content>>;
  /** Returns the new revision. */
  save(content: Content, replaced: Replaced): Promise<string>;
  /** Tells the user if they may not make an edit. */
  allows(before: Content, after: Content): boolean;
  /** @param places where the change of another has replaced one that was made here */
  onOverwritten(places: readonly string[]): void;
}

/**
 * A project file that is being edited. It saves itself, takes in what others have saved meanwhile, and keeps in the
 * browser what it could not save.
 */
export class Document<Content> {
  readonly store;
  readonly status = createStore<SaveState>(() => ({ state: 'saved' }));
  readonly asides = createStore<{ after: Content; undo(): void }[]>(() => []);
  readonly #drafts: Drafts<Draft<Content>>;
  readonly #file: DocumentFile<Content>;
  /** What the edits here started from. */
  #saved: Saved<Content>;
  #savedAt = 0;
  #saving: Promise<void> = Promise.resolve();
  #timer: number | undefined;
  #typing = { field: '', at: 0 };

  constructor(file: DocumentFile<Content>, saved: Saved<Content>) {
    this.#drafts = new Drafts(file.key);
    this.#file = file;
    const draft = this.#drafts.take();
    this.#saved = draft?.base ?? saved;
    this.store = createStore<{ content: Content }>()(
      temporal(() => ({ content: (draft ?? saved).content }), { limit: UNDO_STEPS }),
    );
    this.store.subscribe(() => this.#changed());
    if (draft) this.#changed();
  }

  get content(): Content {
    return this.store.getState().content;
  }

  get revision(): string {
    return this.#saved.revision;
  }

  get isSaved(): boolean {
    return this.content === this.#saved.content;
  }

  /** @param field names what is being typed into, if anything is */
  edit(change: (draft: Content) => unknown, field = ''): void {
    const content = produce(this.content, (draft: Content) => void change(draft));
    const undo = this.store.temporal.getState();
    if (content === this.content) return;
    if (field !== '' && field === this.#typing.field && Date.now() - this.#typing.at < TYPING_PAUSE)
      undo.pause();
    this.replace(content);
    undo.resume();
    this.#typing = { field, at: Date.now() };
  }

  replace(content: Content): void {
    if (this.#file.allows(this.content, content)) this.store.setState({ content });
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

  /** Follows a change on disk, unless the news is older than the last save. With edits here, the next save meets it. */
  offer(theirs: Saved<Content>, askedAt: number): void {
    if (!this.isSaved || askedAt <= this.#savedAt || theirs.revision === this.revision) return;
    const { content: base } = this;
    const { content } = mergeVersions({ base, mine: base, theirs: theirs.content }, 'theirs');
    this.#takeIn({ ...theirs, content }, content);
  }

  /** Ends a conflict. All other changes of both stay, and the loser's can be had back. */
  settle(winner: Side): Promise<boolean> {
    return this.#inTurn(async () => {
      const theirs = await this.#file.read();
      const versions = { base: this.#saved.content, mine: this.content, theirs: theirs.content };
      this.#takeIn(theirs, mergeFiles(versions, 'mine').content);
      if (winner === 'theirs') this.replace(mergeFiles(versions, 'theirs').content);
      await this.#write({ revision: theirs.revision, keepsCopy: winner === 'mine' });
    });
  }

  /** Saves over whatever the file has, of which a copy is kept. */
  overwrite(): Promise<boolean> {
    return this.#inTurn(() => this.#write({ keepsCopy: true }));
  }

  /** Saves now. Resolves to whether the file holds every edit. */
  flush(): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!this.isSaved) await this.#write({ revision: this.revision });
    });
  }

  /** Keeps unsaved edits in the browser. Returns whether they are sure to reach the file by themselves. */
  keepDraft(): boolean {
    if (this.isSaved) {
      this.#drafts.drop();
      return true;
    }
    const isKept = this.#drafts.keep({ content: this.content, base: this.#saved });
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

  /** Undo goes on taking back the edits made here, and never those of another. */
  #takeIn(saved: Saved<Content>, content: Content): void {
    const { temporal: steps } = this.store;
    const change = { before: this.content, after: content };
    const past = steps.getState().pastStates.flatMap((step) => step.content ?? []);
    const lost = overwritten(past, change);
    const kept = lost
      ? [...rebased(past, { ...change, after: lost.restored }), lost.restored]
      : rebased(past, change);
    this.#saved = saved;
    this.#typing = { field: '', at: 0 };
    this.store.setState({ content });
    steps.setState({ pastStates: kept.map((step) => ({ content: step })), futureStates: [] });
    if (lost) this.#file.onOverwritten(lost.places);
  }

  async #inTurn(work: () => Promise<void>): Promise<boolean> {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(work).then(
      () => this.status.setState({ state: this.isSaved ? 'saved' : 'saving' }, true),
      (error) => this.#failed(error),
    );
    await this.#saving;
    this.keepDraft();
    return this.isSaved;
  }

  #failed(error: unknown): void {
    const { code } = problemOf(error);
    const failed = { state: 'failed', message: describeError(error) } as const;
    this.status.setState(error instanceof Clash ? error.state : failed, true);
    if (code === UNREACHABLE || code === SIGNED_OUT) this.#later(RETRY_AFTER);
  }

  async #write(replaced: Replaced): Promise<void> {
    const { content } = this;
    try {
      this.#saved = { content, revision: await this.#file.save(content, replaced) };
      this.#savedAt = Date.now();
    } catch (error) {
      if (problemOf(error).code !== 'conflict') throw error;
      await this.#merge();
      await this.#write({ ...replaced, revision: this.revision });
    }
  }

  async #merge(): Promise<void> {
    const theirs = await this.#file.read().catch((error) => {
      if (problemOf(error).code === UNREACHABLE) throw error;
      throw new Clash({ message: describeError(error) });
    });
    const versions = { base: this.#saved.content, mine: this.content, theirs: theirs.content };
    const { content, clashes } = mergeFiles(versions, 'mine');
    if (clashes.length > 0) throw new Clash({ clashes });
    this.#takeIn(theirs, content);
  }
}

class Clash extends Error {
  readonly state: SaveState;

  constructor(details: Omit<SaveState, 'state'>) {
    super('The file was changed elsewhere.');
    this.state = { state: 'conflict', ...details };
  }
}
