# Reviews the root modules that a pull request reaches. Make the status "plangate" a required check.
# If you take pull requests from forks, require the job "review" instead: their token cannot set a status.
name: Plan review

# No path filter: a required check that never runs blocks the merge for good.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: another base branch takes another review
  merge_group:

permissions:
  contents: read # the code, and the settings on the base branch
  pull-requests: write # the comment and the label
  statuses: write # the gate
  actions: read # whether the run that holds a lock is alive
  id-token: write # only for the cloud login below

concurrency:
  group: plangate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # so that a rerun is merged with the base branch as it is by then
          persist-credentials: false # or the pull request's code could read the token from the checkout
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }} # a role that can only read
          aws-region: us-east-1
      - uses: plangate/plangate/native@main
