function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The name of a project's folder or `.code-workspace` file, from its URI. */
export function projectName(uri: string): string {
  return decoded(uri).split(/[\\/]/).findLast(Boolean) ?? uri;
}
