name: plangate
description: Plan a pull request's Terraform or OpenTofu, flag what it destroys, check the state lock and gate the merge.
branding:
  icon: shield
  color: purple

# Defaults live in the binary, so that an empty input means the default too.
inputs:
  token:
    description: The token for the comment, the status and the label. It never reaches the engine.
    default: ${{ github.token }}
  command:
    description: One of review, roots, merge, verify, ready, drift, recheck, lock-release and install. By default, what the event calls for.
  working-directory:
    description: The root module's directory, or several, one a line. By default, every root module that the pull request reaches.
  recursive:
    description: Search below each working directory for roots, even if it is one itself.
  plan-file:
    description: Review this plan, as JSON or binary, instead of planning.
  cost-file:
    description: Show the monthly cost from this file, which is Infracost's JSON.
  tool:
    description: The engine, as terraform, tofu, terragrunt or a path. By default it is chosen from the root's files.
  tool-version:
    description: The engine's version or a constraint. It is downloaded if none on PATH fits.
  workspace:
    description: The workspace to plan. It must exist.
  var-file:
    description: Variable files, one a line.
  backend-config:
    description: Backend settings as key=value, or files of them, one a line.
  git-token:
    description: For private modules over HTTPS, a token for this server, or lines of HOST=TOKEN.
  ssh-key:
    description: For private modules over SSH, a private key without a passphrase.
  ssh-known-hosts:
    description: The known_hosts lines of the SSH servers other than github.com.
  registry-tokens:
    description: For private registries, lines of HOST=TOKEN.
  fail-on:
    description: The mildest verdict that stops the merge, as block (the default), warn or never.
  lock-timeout:
    description: How long to wait for a held state lock. The default is 2m.
  config:
    description: The settings file. The default is .plangate.yml.
  header:
    description: A name that gives this review its own comment, status and label.
  comment-pr:
    description: When to comment, as always (the default), on-diff or never.
  comment-method:
    description: How to comment again, as update (the default) or recreate.
  pr-number:
    description: The pull request to report on, where the event names none.
  environment:
    description: Only this environment, in a directory that has several.
  parallel:
    description: The most roots to plan at once. By default it goes by cores and memory.
  shards:
    description: With the command roots, the most jobs in the matrix.
  shard:
    description: The part of the roots to review, from the matrix. The step then writes a report and publishes nothing.
  reports:
    description: With the command merge, drift, verify or ready, the report files, one a line. The first two also take directories.
  lock-id:
    description: With the command lock-release, the ID of the lock.
  force:
    description: With the command lock-release, true releases a young lock too, though nothing shows that its holder is dead.
  strict:
    description: With the command verify, true also stops at any create or update that differs from the reviewed one.
  timeout:
    description: With the command ready, how long to wait. The default is that of the settings, or 20m.
  cache:
    description: With the native action, false keeps plangate, engines and providers out of the runner's cache, and takes nothing from it.
  job-matrix:
    description: Leave this unset. It tells the jobs of a matrix apart, so that one does not replace another's verdict.
    default: ${{ toJSON(matrix) }}

outputs:
  matrix:
    description: With the command roots, the job matrix as JSON.
  verdict:
    description: One of pass, warn, block and error.
  risk-id:
    description: The ID of the risks that block, or empty.
  changes:
    description: Whether the plan changes anything, as true or false.
  to-add:
    description: The number of resources to create.
  to-change:
    description: The number of resources to update in place.
  to-replace:
    description: The number of resources to replace.
  to-destroy:
    description: The number of resources to destroy.
  report-file:
    description: The path of the JSON report.
  comment-url:
    description: The comment's address, or empty if none was written.
  plan-file:
    description: With the command verify, the plan that passed. Apply exactly this file.

runs:
  using: docker
  # scripts/release names the prebuilt image here for a tag.
  image: Dockerfile
  args: [action]
