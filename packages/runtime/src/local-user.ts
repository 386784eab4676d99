import { userInfo } from 'node:os';

/** The account under which Rowloom runs. In a container it may have a number and no name. */
export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    return `user ${process.getuid?.()}`;
  }
}
