# Reviews again the pull requests that a held state lock made red.
name: Plan re-check

on:
  workflow_run:
    workflows: [Apply, Release a state lock] # the names of your workflows that hold or free a lock
    types: [completed]
  schedule:
    - cron: "17 * * * *" # for applies that run elsewhere

permissions:
  pull-requests: read
  statuses: read
  actions: write # to rerun the reviews

concurrency: plangate-recheck

jobs:
  recheck:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: plangate/plangate/native@main
        with:
          command: recheck
