name: plangate (native)
description: plangate on the runner itself, for credentials or engines that a container cannot see.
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
    value: ${{ steps.plangate.outputs.matrix }}
  verdict:
    description: One of pass, warn, block and error.
    value: ${{ steps.plangate.outputs.verdict }}
  risk-id:
    description: The ID of the risks that block, or empty.
    value: ${{ steps.plangate.outputs.risk-id }}
  changes:
    description: Whether the plan changes anything, as true or false.
    value: ${{ steps.plangate.outputs.changes }}
  to-add:
    description: The number of resources to create.
    value: ${{ steps.plangate.outputs.to-add }}
  to-change:
    description: The number of resources to update in place.
    value: ${{ steps.plangate.outputs.to-change }}
  to-replace:
    description: The number of resources to replace.
    value: ${{ steps.plangate.outputs.to-replace }}
  to-destroy:
    description: The number of resources to destroy.
    value: ${{ steps.plangate.outputs.to-destroy }}
  report-file:
    description: The path of the JSON report.
    value: ${{ steps.plangate.outputs.report-file }}
  comment-url:
    description: The comment's address, or empty if none was written.
    value: ${{ steps.plangate.outputs.comment-url }}
  plan-file:
    description: With the command verify, the plan that passed. Apply exactly this file.
    value: ${{ steps.plangate.outputs.plan-file }}

runs:
  using: composite
  steps:
    - name: Choose the cache's keys
      id: prepare
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/cache" prepare
      env:
        # scripts/release fills this in for a tag. While it is empty, the source is compiled.
        PLANGATE_RELEASE: ""
        CACHE: ${{ inputs.cache }}
        COMMAND: ${{ inputs.command }}
        PULL_NUMBER: ${{ inputs.pr-number }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
    # An entry is found only under the same text of `path`, and runners differ in their temporary directory.
    # So the cache's steps are told that it is their home.
    - name: Restore plangate
      if: steps.prepare.outputs.program-key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/${{ steps.prepare.outputs.folder }}
        key: ${{ steps.prepare.outputs.program-key }}
        restore-keys: ${{ steps.prepare.outputs.program-keys }}
      env:
        HOME: ${{ steps.prepare.outputs.temp }}
        USERPROFILE: ${{ steps.prepare.outputs.temp }}
        SEGMENT_DOWNLOAD_TIMEOUT_MINS: "2"
    - name: Install plangate
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install"
      env:
        PLANGATE_RELEASE: ${{ steps.prepare.outputs.release }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
    - name: Save plangate
      if: steps.install.outputs.fresh == 'true' && steps.prepare.outputs.program-new-key != ''
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/${{ steps.prepare.outputs.folder }}
        key: ${{ steps.prepare.outputs.program-new-key }}
      env:
        HOME: ${{ steps.prepare.outputs.temp }}
        USERPROFILE: ${{ steps.prepare.outputs.temp }}
    - name: Restore engines and providers
      id: restore
      if: steps.prepare.outputs.downloads-key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/plangate-parcel
        key: ${{ steps.prepare.outputs.downloads-key }}
        restore-keys: ${{ steps.prepare.outputs.downloads-keys }}
      env:
        HOME: ${{ steps.prepare.outputs.temp }}
        USERPROFILE: ${{ steps.prepare.outputs.temp }}
        SEGMENT_DOWNLOAD_TIMEOUT_MINS: "2"
    - name: Unpack engines and providers
      if: steps.prepare.outputs.downloads-key != ''
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/cache" unpack
      env:
        RESTORED: ${{ steps.restore.outputs.cache-matched-key }}
    - name: Review
      id: plangate
      shell: bash
      # The runner signals only the step's own process, hence exec.
      run: exec "$PLANGATE_BINARY" action
      env:
        PLANGATE_BINARY: ${{ steps.install.outputs.binary }}
        PLANGATE_CACHE_DIR: ${{ steps.prepare.outputs.cache-dir }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_WORKING-DIRECTORY: ${{ inputs.working-directory }}
        INPUT_RECURSIVE: ${{ inputs.recursive }}
        INPUT_PLAN-FILE: ${{ inputs.plan-file }}
        INPUT_COST-FILE: ${{ inputs.cost-file }}
        INPUT_TOOL: ${{ inputs.tool }}
        INPUT_TOOL-VERSION: ${{ inputs.tool-version }}
        INPUT_WORKSPACE: ${{ inputs.workspace }}
        INPUT_VAR-FILE: ${{ inputs.var-file }}
        INPUT_BACKEND-CONFIG: ${{ inputs.backend-config }}
        INPUT_GIT-TOKEN: ${{ inputs.git-token }}
        INPUT_SSH-KEY: ${{ inputs.ssh-key }}
        INPUT_SSH-KNOWN-HOSTS: ${{ inputs.ssh-known-hosts }}
        INPUT_REGISTRY-TOKENS: ${{ inputs.registry-tokens }}
        INPUT_FAIL-ON: ${{ inputs.fail-on }}
        INPUT_LOCK-TIMEOUT: ${{ inputs.lock-timeout }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_HEADER: ${{ inputs.header }}
        INPUT_COMMENT-PR: ${{ inputs.comment-pr }}
        INPUT_COMMENT-METHOD: ${{ inputs.comment-method }}
        INPUT_PR-NUMBER: ${{ inputs.pr-number }}
        INPUT_ENVIRONMENT: ${{ inputs.environment }}
        INPUT_PARALLEL: ${{ inputs.parallel }}
        INPUT_SHARDS: ${{ inputs.shards }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_LOCK-ID: ${{ inputs.lock-id }}
        INPUT_FORCE: ${{ inputs.force }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_JOB-MATRIX: ${{ inputs.job-matrix }}
    # A review that blocks has failed its step, and its downloads are as good as any.
    - name: Pack engines and providers
      id: pack
      if: ${{ !cancelled() && steps.install.outputs.binary != '' && steps.prepare.outputs.downloads-new-key != '' }}
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/cache" pack
      env:
        PLANGATE_BINARY: ${{ steps.install.outputs.binary }}
    - name: Save engines and providers
      if: ${{ !cancelled() && steps.pack.outputs.contents != '' }}
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/plangate-parcel
        key: ${{ steps.prepare.outputs.downloads-new-key }}-${{ steps.pack.outputs.contents }}
      env:
        HOME: ${{ steps.prepare.outputs.temp }}
        USERPROFILE: ${{ steps.prepare.outputs.temp }}
