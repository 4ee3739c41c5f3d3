# Plans every root each night, and keeps one issue open while any has drifted or is not applied.
name: Drift

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch: # to close the issue right after a repair

permissions:
  contents: read
  issues: write
  actions: read # to name the run that holds a lock
  id-token: write # for the cloud login

concurrency: plangate-drift

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }}
          aws-region: us-east-1
      - uses: plangate/plangate/native@main
        with:
          command: drift
