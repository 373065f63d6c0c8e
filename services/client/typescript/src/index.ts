// Only types come from protocol.ts, so a bundler that erases types needs no generated file.
import type * as v1 from './protocol.js';

export type {v1};
export {Client} from './client.js';
export type {ClientOptions} from './client.js';
export {Handle, fromData, toData} from './data.js';
export type {Plain} from './data.js';
export {UmweltError} from './error.js';
export type {Code} from './error.js';
export {Ground} from './ground.js';
export type {Position} from './motion.js';
export {Player} from './player.js';
export type {PlayerEvents, PlayerOptions} from './player.js';
export {Scene} from './scene.js';
export type {Socket, SocketClass} from './stream.js';
