- id: deletion-protection
  rule: safeguard-off
  types:
    - google_active_directory_domain
    - google_alloydb_cluster
    - google_bigquery_table
    - google_bigtable_authorized_view
    - google_bigtable_instance
    - google_bigtable_logical_view
    - google_bigtable_materialized_view
    - google_bigtable_table
    - google_cloud_run_v2_job
    - google_cloud_run_v2_service
    - google_cloud_run_v2_worker_pool
    - google_compute_instance
    - google_compute_instance_from_template
    - google_compute_storage_pool
    - google_container_cluster
    - google_dataproc_metastore_federation
    - google_dataproc_metastore_service
    - google_filestore_instance
    - google_firestore_database
    - google_folder
    - google_memcache_instance
    - google_memorystore_instance
    - google_oracle_database_autonomous_database
    - google_oracle_database_cloud_exadata_infrastructure
    - google_oracle_database_cloud_vm_cluster
    - google_oracle_database_db_system
    - google_oracle_database_exadb_vm_cluster
    - google_oracle_database_exascale_db_storage_vault
    - google_oracle_database_odb_network
    - google_oracle_database_odb_subnet
    - google_privateca_certificate_authority
    - google_redis_cluster
    - google_redis_instance
    - google_secret_manager_regional_secret
    - google_secret_manager_secret
    - google_spanner_database
    - google_sql_database_instance
    - google_workflows_workflow
  when:
    - >-
      deletion_protection | deletion_protection_enabled | settings.deletion_protection_enabled | enable_drop_protection
      leaves true PROTECTED
    - delete_protection_state leaves DELETE_PROTECTION_ENABLED
  unless: view is set
  danger: switches off deletion protection
  says: >-
    {it} loses a guard against being deleted
  harmless: Protection is switched on.
  source: provider manual

- id: deletion-policy
  rule: safeguard-off
  types: [google_*]
  when: deletion_policy becomes DELETE DEFAULT and deletion_policy was PREVENT ABANDON
  danger: lets Terraform delete a protected resource
  says: Removing {it} from the configuration would now really delete it
  harmless: The policy becomes PREVENT or ABANDON.
  source: provider manual

- id: lien-deleted
  rule: safeguard-off
  types: [google_resource_manager_lien]
  actions: [delete]
  unless:
    - parent recurs
    - deletion_policy is ABANDON
  danger: removes a project's lien
  says: Without {it}, its project can be deleted
  harmless: The project has another lien.
  source: provider schema

- id: billing-unlinked
  rule: downtime
  types: [google_project, google_billing_project_info]
  when: billing_account leaves set
  danger: unlinks a project's billing
  says: The paid services of {it} stop, and their resources may be deleted
  revert: none
  harmless: Billing is linked, or moves to another account.
  source: provider source

- id: api-disabled
  rule: downtime
  types: [google_project_service]
  actions: [delete]
  when: disable_on_destroy is true
  unless:
    - deletion_policy is ABANDON
    - service recurs project
  danger: switches off a project's API
  says: The API of {it} is switched off for everything in the project
  revert: none
  safer: Apply `disable_on_destroy = false` first, to leave the API on.
  harmless: The API is left on.
  source: provider manual

- id: project-policy-deleted
  rule: downtime
  types: [google_project_iam_policy]
  actions: [delete]
  unless:
    - project is-gone google_project
    - project recurs
  danger: empties a project's IAM policy
  says: With {it} go all grants on the project, which locks out everyone who has no role above it
  revert: none
  safer: Take it out of the state instead, with `state rm` or, if its whole block goes, a `removed` block with `destroy = false`.
  harmless: The project goes too.
  source: provider manual

- id: account-deleted
  rule: irreversible
  types: [google_service_account]
  actions: [delete, replace]
  unless: deletion_policy is ABANDON
  danger: deletes a service account
  says: What runs as {it} loses its access, and a new account of the same name gets none of its roles or keys
  safer: Disable the account first, and see what breaks.
  harmless: The account is only updated, or abandoned.
  source: provider manual

- id: id-stays-taken
  rule: irreversible
  types:
    - google_project_iam_custom_role
    - google_organization_iam_custom_role
    - google_iam_workload_identity_pool
    - google_iam_workload_identity_pool_provider
    - google_iam_workforce_pool
    - google_iam_workforce_pool_provider
  actions: [delete, replace]
  unless: deletion_policy is ABANDON
  danger: deletes an identity whose ID stays taken
  says: The access that depends on {it} ends, and its ID can stay taken for a month or more
  harmless: It is only updated, or abandoned.
  source: provider manual

- id: default-accounts-removed
  rule: irreversible
  types: [google_project_default_service_accounts]
  actions: [create, replace]
  when: action is DELETE
  unless: project is-new google_project
  danger: deletes a project's default accounts
  says: >-
    {it} deletes the default service accounts, which breaks what runs as them and is final after 30 days
  safer: Use `DISABLE` first, which can be taken back.
  harmless: The project is new.
  source: provider manual

- id: identity-disabled
  rule: downtime
  types:
    - google_service_account
    - google_iam_workload_identity_pool
    - google_iam_workload_identity_pool_provider
    - google_iam_workforce_pool
    - google_iam_workforce_pool_provider
    - google_storage_hmac_key
    - google_project_iam_custom_role
    - google_organization_iam_custom_role
  when:
    - disabled becomes true
    - state | stage becomes INACTIVE DISABLED
  danger: disables an identity
  says: Whatever gets its access through {it} is refused from the apply on
  revert: undoes
  harmless: It is enabled.
  source: provider schema

- id: federation-unfiltered
  rule: exposure
  types: [google_iam_workload_identity_pool_provider, google_iam_workforce_pool_provider]
  when:
    - attribute_condition leaves set
    - attribute_condition becomes true
  danger: lets in every token of an issuer
  says: >-
    {it} accepts any valid token of its issuer, which on a shared one such as GitHub includes those of strangers
  harmless: A condition is added.
  source: provider manual

- id: key-disabled
  rule: downtime
  types: [google_kms_crypto_key_version, google_privateca_certificate_authority]
  when: state | desired_state becomes DISABLED
  danger: disables a key
  says: >-
    {it} can no longer decrypt or sign, so what depends on it stops working
  revert: undoes
  harmless: The key is enabled.
  source: provider schema

- id: key-rotation-off
  rule: safeguard-off
  types: [google_kms_crypto_key]
  when: rotation_period leaves set
  danger: stops a key's rotation
  says: >-
    {it} is no longer rotated
  harmless: Rotation is switched on, or its period changes.
  source: provider schema

- id: secret-expiry
  rule: data-expiry
  types: [google_secret_manager_secret, google_secret_manager_regional_secret]
  when: expire_time | ttl falls
  forever: [unset]
  danger: sets a secret to expire
  says: >-
    {it} is deleted with all its versions when its time is up
  harmless: The time is put off.
  source: provider manual

- id: secret-destroy-delay
  rule: safeguard-off
  types: [google_secret_manager_secret, google_secret_manager_regional_secret]
  when: version_destroy_ttl falls
  default: 0
  danger: cuts a secret's grace period
  says: A destroyed version of {it} can be restored for less time, or not at all
  harmless: The delay gets longer.
  source: provider schema

- id: secret-version-disabled
  rule: downtime
  types: [google_secret_manager_secret_version, google_secret_manager_regional_secret_version]
  when: enabled leaves true
  danger: disables a secret's version
  says: Whatever reads {it} gets an error
  revert: undoes
  harmless: The version is enabled.
  source: provider schema

- id: secret-version-replaced
  rule: downtime
  types: [google_secret_manager_secret_version, google_secret_manager_regional_secret_version]
  actions: [replace]
  unless: deletion_policy was ABANDON
  danger: retires a secret's version
  says: Readers that name the old version of {it} fail
  revert: none
  safer: Apply `deletion_policy = "ABANDON"` first, to keep the old version.
  note: true
  harmless: The old version is abandoned.
  source: provider manual

- id: api-key-unrestricted
  rule: exposure
  types: [google_apikeys_key]
  when:
    - restrictions | restrictions.api_targets leaves set
    - >-
      restrictions.browser_key_restrictions | restrictions.server_key_restrictions leaves set and
      restrictions.browser_key_restrictions | restrictions.server_key_restrictions is not set
  danger: lifts an API key's restrictions
  says: Whoever has {it} can use it from more places, or for more APIs
  harmless: A restriction is added.
  source: provider schema

- id: log-retention
  rule: data-expiry
  types:
    - google_logging_project_bucket_config
    - google_logging_folder_bucket_config
    - google_logging_organization_bucket_config
    - google_logging_billing_account_bucket_config
  when: retention_days falls
  unless: locked was true
  default: 30
  danger: shortens how long logs are kept
  says: The entries in {it} that are older than the new limit are deleted, after a grace period of a week
  safer: Copy what must be kept first.
  harmless: The retention gets longer.
  source: provider manual

- id: log-lock
  rule: irreversible
  types: [google_logging_project_bucket_config, google_gke_backup_backup_plan]
  actions: [create, update]
  when: locked | retention_policy.locked becomes true
  danger: locks a retention for good
  says: The retention of {it} can never be changed again
  harmless: It stays unlocked.
  source: provider manual

- id: log-lock-holds
  rule: will-fail
  types: [google_logging_project_bucket_config]
  when: retention_days | locked changes and locked was true
  danger: changes a locked retention
  says: The apply will fail at {it}, as a locked bucket's retention cannot be changed
  harmless: The bucket is not locked.
  source: provider manual

- id: log-one-way
  rule: irreversible
  types: [google_logging_project_bucket_config]
  when:
    - enable_analytics becomes true
    - cmek_settings becomes set
  danger: changes a log bucket for good
  says: >-
    {it} gets a feature that cannot be switched off again
  harmless: The settings stay.
  source: provider manual

- id: log-sink-off
  rule: safeguard-off
  types:
    - google_logging_project_sink
    - google_logging_folder_sink
    - google_logging_organization_sink
    - google_logging_billing_account_sink
  when: disabled becomes true
  danger: stops a log export
  says: >-
    {it} routes no more logs, and those of the gap never reach its destination
  revert: none
  harmless: The sink is enabled.
  source: provider schema

- id: log-sink-deleted
  rule: safeguard-off
  types:
    - google_logging_project_sink
    - google_logging_folder_sink
    - google_logging_organization_sink
    - google_logging_billing_account_sink
  actions: [delete]
  unless:
    - deletion_policy is ABANDON
    - destination recurs filter
  danger: stops a log export
  says: The logs that {it} routed no longer reach its destination
  revert: none
  harmless: Another sink sends the same logs there.
  source: provider schema

- id: audit-logs-excluded
  rule: safeguard-off
  types:
    - google_logging_project_exclusion
    - google_logging_folder_exclusion
    - google_logging_organization_exclusion
    - google_logging_billing_account_exclusion
  actions: [create, update]
  when: filter becomes /^\s*log_?(name|id)\W+[^\s]*cloudaudit[^\s]*\s*$/ and disabled is not true
  danger: drops audit logs
  says: >-
    {it} keeps audit logs from being stored
  revert: none
  harmless: The filter is about other logs.
  source: provider schema

- id: audit-logs-cut
  rule: safeguard-off
  types: [google_project_iam_audit_config, google_folder_iam_audit_config, google_organization_iam_audit_config]
  when:
    - audit_log_config.log_type loses
    - audit_log_config.exempted_members gains and audit_log_config.log_type was set
  danger: switches off audit logs
  says: Some access that {it} had logged leaves no trace any more
  revert: none
  harmless: More is logged.
  source: provider schema

- id: audit-config-deleted
  rule: safeguard-off
  types: [google_project_iam_audit_config, google_folder_iam_audit_config, google_organization_iam_audit_config]
  actions: [delete]
  unless: service recurs project folder org_id
  danger: switches off audit logs
  says: Without {it}, access to data is no longer logged, unless a setting above it says so
  revert: none
  harmless: Another resource has the same setting.
  source: provider schema

- id: alert-off
  rule: safeguard-off
  types: [google_monitoring_alert_policy, google_monitoring_notification_channel]
  when:
    - enabled leaves true
    - notification_channels leaves set
  danger: silences an alert
  says: No one is notified through {it} any more
  harmless: The alert is enabled.
  source: provider schema

- id: constraint-lifted
  rule: safeguard-off
  types:
    - google_org_policy_policy
    - google_organization_policy
    - google_folder_organization_policy
    - google_project_organization_policy
  when:
    - >-
      spec.rules.enforce | boolean_policy.enforced leaves true and spec.rules.enforce | boolean_policy.enforced is false
    - spec.rules.allow_all | list_policy.allow.all | spec.reset | restore_policy.default becomes true
  danger: lifts an organization policy
  says: >-
    {it} no longer enforces its constraint
  harmless: The constraint is enforced.
  source: provider schema

- id: images-unchecked
  rule: safeguard-off
  types: [google_binary_authorization_policy]
  when:
    - default_admission_rule.evaluation_mode becomes ALWAYS_ALLOW
    - default_admission_rule.enforcement_mode becomes DRYRUN_AUDIT_LOG_ONLY
  danger: stops checking images
  says: Under {it}, an image without an attestation can be deployed
  harmless: The policy is enforced.
  source: provider schema

- id: perimeter-shrinks
  rule: safeguard-off
  types: [google_access_context_manager_service_perimeter]
  when: status.restricted_services | status.resources loses
  danger: weakens a service perimeter
  says: >-
    {it} no longer guards a project or a service against data leaving it
  harmless: The perimeter covers more.
  source: provider schema
