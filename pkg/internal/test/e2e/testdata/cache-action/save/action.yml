name: A stand-in for actions/cache/save
description: Saves with GitHub's own library, so that a test fetches no action.
inputs:
  path: {description: What to save.}
  key: {description: The entry's key.}
runs: {using: node24, main: main.js}
