name: A stand-in for actions/cache/restore
description: Restores with GitHub's own library, so that a test fetches no action.
inputs:
  path: {description: What to restore.}
  key: {description: The key to look for.}
  restore-keys: {description: "More keys, one a line."}
outputs:
  cache-matched-key: {description: The key that was restored.}
runs: {using: node24, main: main.js}
