# Plans many roots across a job matrix, and publishes one comment and one status.
# Only the first and last jobs can write to GitHub, and they run none of the pull request's code.
name: Plan review

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: another base branch takes another review
  merge_group:

permissions: {}

concurrency:
  group: plangate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  roots:
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write, statuses: write}
    outputs:
      matrix: ${{ steps.roots.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - id: roots
        uses: plangate/plangate/native@main
        with:
          command: roots
          cache: false # this job can write, and a plan's code may reach the cache

  plan:
    name: plan ${{ matrix.name }}
    needs: roots
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: read, actions: read, id-token: write}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.roots.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }} # a role that can only read
          aws-region: us-east-1
      - id: plan
        uses: plangate/plangate/native@main
        with:
          shard: ${{ matrix.shard }}
          fail-on: never # the last job decides
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: plangate-${{ strategy.job-index }}
          path: ${{ steps.plan.outputs.report-file }}
          include-hidden-files: true
          overwrite: true

  review:
    needs: plan
    # A job that is skipped counts as passed, so this one runs whatever became of the others.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write, statuses: write}
    steps:
      - uses: actions/download-artifact@v8
        continue-on-error: true # a missing report is for the next step to say
        with: {pattern: plangate-*, path: reports}
      - uses: plangate/plangate/native@main
        with:
          command: merge
          reports: reports
          cache: false # this job can write, and a plan's code may reach the cache
