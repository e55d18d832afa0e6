import path from 'node:path';
import { EMPTY_WINDOW } from '../model/store';

export interface Machine {
  readonly platform: NodeJS.Platform;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

interface Edition {
  readonly product: string;
  readonly flatpak: string;
  readonly servers: readonly string[];
  readonly insiders?: boolean;
}

const EDITIONS: readonly Edition[] = [
  { product: 'Code', flatpak: 'com.visualstudio.code', servers: ['.vscode-server'] },
  {
    product: 'Code - Insiders',
    flatpak: 'com.visualstudio.code.insiders',
    servers: ['.vscode-server-insiders'],
    insiders: true,
  },
  { product: 'VSCodium', flatpak: 'com.vscodium.codium', servers: ['.vscodium-server'] },
  { product: 'Code - OSS', flatpak: 'com.visualstudio.code-oss', servers: ['.openvscode-server'] },
];

/** Where a user-data folder may be, in order of preference: desktop editions, then servers. */
export function userDataCandidates({ platform, home, env }: Machine, insiders: boolean): string[] {
  const join = (...parts: string[]) => (platform === 'win32' ? path.win32 : path.posix).join(...parts);
  const editions = EDITIONS.filter((edition) => Boolean(edition.insiders) === insiders);
  const appData =
    platform === 'win32'
      ? env.APPDATA || join(home, 'AppData', 'Roaming')
      : platform === 'darwin'
        ? join(home, 'Library', 'Application Support')
        : env.XDG_CONFIG_HOME || join(home, '.config');
  const dataHome =
    platform === 'win32'
      ? join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'code-server', 'Data')
      : join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'code-server');

  return [
    ...(env.VSCODE_PORTABLE ? [join(env.VSCODE_PORTABLE, 'user-data')] : []),
    ...editions.flatMap(({ product, flatpak }) => [
      join(env.VSCODE_APPDATA || appData, product),
      ...(platform === 'linux' ? [join(home, '.var', 'app', flatpak, 'config', product)] : []),
    ]),
    ...(insiders ? [] : [dataHome]),
    ...editions.flatMap(({ servers }) => servers.map((server) => join(home, server, 'data'))),
  ];
}

export function isServerPath(userData: string): boolean {
  return /(?:code-server(?:[\\/]Data)?|-server(?:-insiders)?[\\/]data)$/.test(userData);
}

export function isFlatpakPath(userData: string): boolean {
  return userData.includes('/.var/app/');
}

export function globalStorage(userData: string): string {
  return path.join(userData, 'User', 'globalStorage');
}

export function workspaceStorage(userData: string): string {
  return path.join(userData, 'User', 'workspaceStorage');
}

export function chatFolderOf(userData: string, storeId: string): string {
  if (storeId === EMPTY_WINDOW) return path.join(globalStorage(userData), 'emptyWindowChatSessions');
  return path.join(workspaceStorage(userData), path.basename(storeId), 'chatSessions');
}
