# Applies a root after a merge, but only a plan that is no riskier than the reviewed one.
# Then waits until what changed can serve, and only then switches it on.
name: Apply

on:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write # to read the merged pull request's record, and to report there
  statuses: write # to read what vouches for that record, and to set plangate/ready
  actions: read # whether the run that holds a lock is alive
  id-token: write # only for the cloud login below

# One run applies and one waits. A third cancels the one that waits, and applies both changes;
# verify then stops at any destroy that only the cancelled run's pull request had reviewed.
# To keep up to 100 runs waiting, add `queue: max`. GitHub takes that key, but actionlint 1.7.12 does not.
concurrency:
  group: apply-prod
  cancel-in-progress: false # a cancelled apply leaves its lock behind

jobs:
  apply:
    runs-on: ubuntu-latest
    environment: production
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.APPLY_ROLE_ARN }}
          aws-region: us-east-1
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false # it does not pass signals on
      - name: Plan
        working-directory: env/prod
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
      - id: verify
        uses: plangate/plangate/native@main
        with:
          command: verify
          cache: false # this job holds a role that can write
          working-directory: env/prod
          plan-file: tfplan
      - name: Apply
        run: terraform -chdir=env/prod apply -input=false "$GITHUB_WORKSPACE/$PLAN"
        env:
          PLAN: ${{ steps.verify.outputs.plan-file }}
      - uses: plangate/plangate/native@main
        with:
          command: ready
          cache: false
          working-directory: env/prod
          reports: ${{ steps.verify.outputs.report-file }} # only what this apply changed
          timeout: 30m
      # Your own step: move the traffic, scale the service up or enable the schedule.
      - name: Activate
        run: aws events enable-rule --name nightly-import
