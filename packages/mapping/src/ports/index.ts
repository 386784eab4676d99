export type { PortPair } from '../nodes/wire.ts';
export * from './carry.ts';
export * from './idle-ports.ts';
export * from './match-names.ts';
export * from './pasted-ports.ts';
export * from './port-table.ts';
export * from './routes.ts';
