# Answers /plangate commands. It checks out and runs none of the pull request's code.
name: Plan review commands

on:
  issue_comment:
    types: [created, edited, deleted] # an acceptance ends with its comment
  push:
    branches: ["main"] # for the job `cache`

permissions:
  contents: read # the settings and CODEOWNERS on the base branch
  pull-requests: write # reactions, replies and the review's comment
  statuses: write # the gate
  actions: write # to run the review again

# No concurrency group: it would drop a command that has to wait.
jobs:
  command:
    if: github.event.issue.pull_request && (contains(github.event.comment.body, '/plangate') || contains(github.event.changes.body.from, '/plangate')) && github.event.comment.user.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: plangate/plangate/native@main

  # Only the default branch's cache serves every pull request. Without this job, each would first compile plangate.
  cache:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: {}
    steps:
      - uses: plangate/plangate/native@main
        with:
          command: install
