/** A tab asks every few seconds while it is in view. */
const PRESENT_FOR = 10_000;
const EDITING_FOR = 60_000;
const MOST_FILES = 5000;

export interface OtherUsers {
  /** The other people who have the file open. */
  readonly others: readonly { readonly name: string; readonly isEditing: boolean }[];
  /** Who saved the revision that it has, if that went through this server. */
  readonly savedBy?: string;
}

interface Visits {
  readonly users: Map<string, { readonly seenAt: number; readonly savedAt: number }>;
  /** Its new name, and who gave it. */
  move?: { readonly movedTo: string; readonly movedBy: string };
  lastSave?: { readonly user: string; readonly revision: string };
}

/** Who has which file open. */
export class Presence {
  readonly #files = new Map<string, Visits>();

  noteSave(file: string, user: string, revision: string, now = Date.now()): void {
    const visits = this.#visitsOf(file);
    visits.users.set(user, { seenAt: now, savedAt: now });
    visits.lastSave = { user, revision };
  }

  noteMove(file: string, movedTo: string, movedBy: string): void {
    this.#visitsOf(file).move = { movedTo, movedBy };
  }

  moveOf(file: string): Visits['move'] {
    return this.#files.get(file)?.move;
  }

  visit(file: string, user: string, revision: string, now = Date.now()): OtherUsers {
    const visits = this.#visitsOf(file);
    const { users, lastSave } = visits;
    visits.move = undefined;
    users.set(user, { savedAt: 0, ...users.get(user), seenAt: now });
    for (const [name, { seenAt }] of users) if (now - seenAt > PRESENT_FOR) users.delete(name);
    const others = [...users]
      .filter(([name]) => name !== user)
      .map(([name, { savedAt }]) => ({ name, isEditing: now - savedAt < EDITING_FOR }));
    return { others, savedBy: lastSave?.revision === revision ? lastSave.user : undefined };
  }

  #visitsOf(file: string): Visits {
    const visits = this.#files.get(file) ?? { users: new Map() };
    this.#files.delete(file);
    this.#files.set(file, visits);
    const [oldest = ''] = this.#files.keys();
    if (this.#files.size > MOST_FILES) this.#files.delete(oldest);
    return visits;
  }
}
