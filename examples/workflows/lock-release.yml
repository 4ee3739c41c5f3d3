# Backs up a state and removes the lock that a dead run left on it.
name: Release a state lock

on:
  workflow_dispatch:
    inputs:
      root:
        description: The root module's directory
        required: true
      id:
        description: The lock's ID
        required: true
      force:
        description: The lock is young, but I know that its holder is dead
        type: boolean

permissions:
  contents: read
  actions: read # whether the run that holds the lock is alive
  id-token: write # only for the cloud login below

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: production # whoever must approve an apply must approve this
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.UNLOCK_ROLE_ARN }} # may read, delete the lock, and write beside the state
          aws-region: us-east-1
      - uses: plangate/plangate/native@main
        with:
          command: lock-release
          cache: false # this job holds a role that can write
          working-directory: ${{ inputs.root }}
          lock-id: ${{ inputs.id }}
          force: ${{ inputs.force }}
