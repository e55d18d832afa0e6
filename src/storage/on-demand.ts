/** Modules that a check of an unchanged store never uses. Loading them all would add a quarter to its time. */

export const loadCrypto = () => require('node:crypto') as typeof import('node:crypto');
export const loadZlib = () => require('node:zlib') as typeof import('node:zlib');
export const loadThreads = () => require('node:worker_threads') as typeof import('node:worker_threads');
export const loadChildProcess = () => require('node:child_process') as typeof import('node:child_process');
export const loadYaml = () => require('js-yaml') as typeof import('js-yaml');
