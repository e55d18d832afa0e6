/** The 114 of VS Code 1.114.0. A later major version counts as newer than all of them. */
export function minorVersionOf(version: string): number {
  const [major = 1, minor = 0] = version.split('.').map(Number);
  return major > 1 ? Infinity : minor;
}
