#!/bin/sh
# A before-tool hook that only keeps unattended agents off the cursor and keyboard. It takes no turn.
# Match it to your desktop tools alone, as guard-settings.json does: without hotdesk it denies them.
PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin"

if ! command -v hotdesk >/dev/null; then
  echo "hotdesk is not installed, so desktop tools are refused" >&2
  exit 2
fi
# hotdesk cannot start in a folder that has been deleted.
/bin/pwd >/dev/null 2>&1 || cd / || exit 2
exec hotdesk guard --hook
