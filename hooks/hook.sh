#!/bin/sh
# The full hook: guard, turn and focus. Register it for every event, as claude-settings.json does.
# Use it in place of `hotdesk setup` when you keep your settings by hand.
PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin"

# Without hotdesk, let the tool run rather than lock the agent out of its shell.
command -v hotdesk >/dev/null || exit 0

# hotdesk cannot start in a folder that has been deleted.
/bin/pwd >/dev/null 2>&1 || cd / || exit

# The wait must stay shorter than the timeout in your settings.
exec hotdesk hook --wait 5m "$@"
