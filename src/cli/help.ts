export const HELP = `Chat Rescue finds lost VS Code chats and brings them back.

Usage
  chat-rescue [WORKSPACE] [options]    Preview a repair. With --apply, make it.
  chat-rescue --list [--show-all]      List the workspaces that need repair, or all of them.
  chat-rescue sessions [WORKSPACE]     List chats with their states. --show-all adds empty and deleted ones.
  chat-rescue undo                     Take back the last repair.
  chat-rescue search TEXT              Find chats by what was said in them.
  chat-rescue export (CHAT... | --all) --out DIR [--format markdown|json]
  chat-rescue backup [WORKSPACE]       Make safety copies, and show the space that they use.
  chat-rescue restore CHAT             Bring a chat back from its safety copy.
  chat-rescue forget CHAT              Remove all that Chat Rescue holds of a chat.

  WORKSPACE is a project's folder or a storage id. An id can be cut to its first characters.

Repair options
  --apply              Write the changes. Every original is kept.
  --when-closed        With --apply or restore: if the editor is running, do it after it quits.
  --dry-run            Only preview, whatever else is given.
  --watch              Keep running, and report problems as they appear.
  --merge              Bring in the chats of each project's earlier storage folders.
  --adopt OLD          Bring the chats of workspace OLD into WORKSPACE.
  --recover-orphans    Fetch the files of orphaned entries from other workspaces.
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
  chat-rescue . --adopt ~/old-name     See what a renamed project would get back.
  chat-rescue search "rate limit"      Find a chat, in any workspace.

Exit codes: 0 done or previewed, 1 failed or declined, 2 wrong usage, 3 not now.`;
