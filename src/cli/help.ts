export const HELP = `Chat Rescue finds lost VS Code chats and brings them back.

Usage
  chat-rescue [WORKSPACE] [options]    Preview a repair. With --apply, make it.
  chat-rescue --list [--show-all]      List the workspaces that need repair, or all of them.
  chat-rescue sessions [WORKSPACE]     List chats with their states. --show-all adds empty ones.
  chat-rescue undo                     Take back the last repair.

  WORKSPACE is a storage id or the start of one.

Repair options
  --apply              Write the changes. Every original is kept.
  --when-closed        With --apply or undo: if the editor is running, do it after it quits.
  --dry-run            Only preview, whatever else is given.
  --remove-orphans     Remove index entries whose file is gone.
  --remove-empty       Remove the index entries of empty chats. No file is deleted.

Options everywhere
  -y, --yes            Do not ask.
  --user-data-dir DIR  The editor's data folder, if it is not in a usual place.
  --insiders           Use VS Code Insiders.
  --redacted           Hide names, titles and paths, for sharing the output.
  --compact            One line for each workspace.
  --json               Print one JSON value.
  -h, --help, --version

Examples
  chat-rescue                          See what is lost.
  chat-rescue --apply                  Repair it, with the editor closed.
  chat-rescue --apply --when-closed    Repair it as soon as the editor quits.

Exit codes: 0 done or previewed, 1 failed or declined, 2 wrong usage, 3 not now.`;
