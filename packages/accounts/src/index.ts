export * from './accounts.ts';
export type { ApiToken, NewToken } from './api-tokens.ts';
export type { Member, User } from './users.ts';
