- id: deletion-protection
  rule: safeguard-off
  types:
    [aws_db_instance, aws_rds_cluster, aws_rds_global_cluster, aws_docdb_cluster, aws_docdb_global_cluster,
     aws_neptune_cluster, aws_neptune_global_cluster, aws_neptunegraph_graph, aws_dsql_cluster, aws_dynamodb_table,
     aws_dynamodb_table_replica, aws_qldb_ledger, aws_eks_cluster, aws_emr_cluster, aws_instance, aws_lb, aws_alb,
     aws_networkfirewall_firewall, aws_cloudwatch_log_group, aws_cloudtrail_event_data_store, aws_cognito_user_pool,
     aws_verifiedpermissions_policy_store, aws_pinpointsmsvoicev2_phone_number, aws_quicksight_account_settings]
  when:
    - deletion_protection leaves true ACTIVE ENABLED
    - deletion_protection_enabled | enable_deletion_protection | delete_protection leaves true
    - disable_api_termination | termination_protection | termination_protection_enabled leaves true
  danger: lifts a protection against deletion
  says: AWS will no longer refuse to delete {it}
  harmless: The protection is switched on.
  source: AWS API reference

- id: stop-protection
  rule: safeguard-off
  types: [aws_instance]
  when: disable_api_stop leaves true
  danger: lifts a protection against stopping
  says: AWS will no longer refuse to stop {it}
  harmless: The protection is switched on.
  source: provider manual

- id: force-destroy
  rule: safeguard-off
  types:
    [aws_s3_bucket, aws_s3_directory_bucket, aws_s3tables_table_bucket, aws_s3vectors_vector_bucket, aws_ecr_repository,
     aws_ecrpublic_repository, aws_backup_vault, aws_athena_database, aws_route53_zone, aws_lightsail_bucket,
     aws_dsql_cluster]
  when: force_destroy | force_delete becomes true
  danger: lets a delete take the contents too
  says: A later delete of {it} will succeed, and take everything in it along
  harmless: It is switched off, or the resource is new.
  source: provider manual

- id: final-snapshot
  rule: safeguard-off
  types:
    [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster, aws_redshift_cluster,
     aws_lightsail_database, aws_fsx_lustre_file_system, aws_fsx_ontap_volume, aws_fsx_openzfs_file_system,
     aws_fsx_windows_file_system, aws_ebs_volume, aws_elasticache_replication_group, aws_elasticache_cluster,
     aws_memorydb_cluster]
  when:
    - skip_final_snapshot | skip_final_backup becomes true
    - final_snapshot leaves true
    - final_snapshot_identifier | final_snapshot_name leaves set and skip_final_snapshot is unset and node_type is set
  unless: replicate_source_db is set
  danger: gives up a final snapshot
  says: A later delete of {it} will leave no final snapshot
  harmless: A final snapshot is asked for, or it is a read replica.
  source: AWS API reference

- id: backups-go-along
  rule: safeguard-off
  types: [aws_db_instance, aws_rds_cluster]
  when: delete_automated_backups becomes true and delete_automated_backups was false
  danger: lets a delete take the backups too
  says: A later delete of {it} will take its automated backups along
  harmless: The backups are kept.
  source: AWS API reference

- id: log-group-unkept
  rule: safeguard-off
  types: [aws_cloudwatch_log_group]
  when: skip_destroy leaves true
  danger: lets a delete take the logs too
  says: A later delete of {it} will delete its events, where it would have left them
  harmless: The group is kept.
  source: provider schema

- id: key-disabled
  rule: downtime
  types:
    [aws_kms_key, aws_kms_external_key, aws_kms_replica_key, aws_kms_replica_external_key, aws_paymentcryptography_key]
  when: is_enabled | enabled leaves true
  danger: disables an encryption key
  says: "{it} refuses to encrypt or decrypt from the apply on, so whatever depends on it starts to fail"
  revert: undoes
  safer: Look in CloudTrail for recent uses of the key first.
  harmless: The key is enabled.
  source: AWS API reference

- id: key-lockout
  rule: irreversible
  types: [aws_kms_key, aws_kms_external_key, aws_kms_replica_key, aws_kms_replica_external_key]
  when: policy changes and bypass_policy_lockout_safety_check is true
  danger: risks locking everyone out of a key
  says: The new policy of {it} is not checked, and a wrong one leaves nobody who can manage the key
  revert: none
  safer: Leave `bypass_policy_lockout_safety_check` off.
  harmless: AWS checks the policy.
  source: AWS API reference

- id: key-rotation
  rule: safeguard-off
  types: [aws_kms_key]
  when: enable_key_rotation leaves true
  danger: switches off a key's rotation
  says: "{it} no longer gets new key material"
  harmless: Rotation is switched on.
  source: provider schema

- id: key-waiting-period
  rule: safeguard-off
  types: [aws_kms_key, aws_kms_external_key, aws_kms_replica_key, aws_kms_replica_external_key]
  when: deletion_window_in_days falls
  default: 30
  danger: shortens a key's waiting period
  says: After a later delete of {it}, there is less time to take it back
  note: true
  harmless: The period gets longer.
  source: provider schema

- id: secret-replica
  rule: safeguard-off
  types: [aws_secretsmanager_secret]
  when: replica.region loses
  danger: deletes a secret's replica
  says: The copy of {it} in another region is deleted, and clients there can no longer read it
  harmless: A replica is added.
  source: provider schema

- id: password-policy
  rule: safeguard-off
  types: [aws_iam_account_password_policy, aws_cognito_user_pool]
  when: >-
    minimum_password_length | password_policy.minimum_length falls and minimum_password_length |
    password_policy.minimum_length is >0
  danger: allows weaker passwords
  says: "{it} accepts shorter passwords"
  harmless: Passwords must be longer.
  source: provider schema

- id: recovery-window-off
  rule: safeguard-off
  types: [aws_secretsmanager_secret]
  when: recovery_window_in_days falls and recovery_window_in_days is 0
  danger: gives up a secret's recovery window
  says: A later delete of {it} will be final at once
  harmless: A window remains.
  source: AWS API reference

- id: secret-rotates
  rule: downtime
  types: [aws_secretsmanager_secret_rotation]
  actions: [create]
  when: rotate_immediately is not false
  unless: secret_id is-new aws_secretsmanager_secret
  danger: rotates a secret at the apply
  says: "{it} rotates the secret at the apply, and whatever holds the old value can no longer sign in"
  revert: cannot
  safer: Set `rotate_immediately = false` until every client fetches the secret anew.
  harmless: The secret is new, or `rotate_immediately` is off.
  source: provider manual

- id: secret-rotation-deleted
  rule: safeguard-off
  types: [aws_secretsmanager_secret_rotation]
  actions: [delete]
  unless:
    - secret_id is-gone aws_secretsmanager_secret
    - secret_id recurs
  danger: switches off a secret's rotation
  says: Without {it}, the secret keeps its value indefinitely
  harmless: The secret goes too.
  source: provider schema

- id: parameter-tier
  rule: irreversible
  types: [aws_ssm_parameter]
  when: tier becomes Advanced
  danger: moves a parameter to a paid tier for good
  says: "{it} cannot go back to the standard tier"
  revert: none
  note: true
  harmless: The tier stays.
  source: AWS API reference

- id: parameter-decrypted
  rule: safeguard-off
  types: [aws_ssm_parameter]
  when: type leaves SecureString
  danger: stores a secret unencrypted
  says: The value of {it} is stored in plain text, and reading it no longer needs the key
  harmless: It becomes a `SecureString`.
  source: provider schema

- id: credential-disabled
  rule: downtime
  types:
    [aws_iam_access_key, aws_iam_service_specific_credential, aws_api_gateway_api_key, aws_iot_certificate,
     aws_rolesanywhere_trust_anchor, aws_rolesanywhere_profile]
  when:
    - status becomes Inactive
    - enabled | active becomes false and enabled | active was true
  danger: disables a credential
  says: Whatever signs in with {it} is refused from the apply on
  revert: undoes
  harmless: It is enabled.
  source: provider schema

- id: authority-disabled
  rule: downtime
  types: [aws_acmpca_certificate_authority]
  when: enabled leaves true
  danger: disables a certificate authority
  says: "{it} issues and renews no more certificates"
  revert: undoes
  harmless: It is enabled.
  source: provider schema

- id: pool-attribute-added
  rule: irreversible
  types: [aws_cognito_user_pool]
  when: schema.name gains
  danger: adds a user attribute for good
  says: An attribute that is added to {it} can never be changed or removed
  revert: none
  safer: Check its name, its type and whether it is mutable.
  harmless: The attributes stay.
  source: provider's issue tracker

- id: pool-attribute-removed
  rule: will-fail
  types: [aws_cognito_user_pool]
  when:
    - schema.name loses
    - >-
      schema.attribute_data_type | schema.mutable | schema.required changes and schema.name was set and schema.name is
      set
  danger: changes a user attribute that is fixed
  says: The provider refuses to change or remove an attribute of {it}
  safer: Keep the attribute as it is, and add another.
  harmless: The attributes stay.
  source: provider's issue tracker

- id: pool-mfa
  rule: safeguard-off
  types: [aws_cognito_user_pool]
  when: mfa_configuration falls OFF OPTIONAL ON
  default: "\"OFF\""
  danger: weakens multi-factor authentication
  says: Users of {it} who needed a second factor can sign in without one
  harmless: A second factor becomes required.
  source: provider schema

- id: pool-open
  rule: exposure
  types: [aws_cognito_user_pool, aws_cognito_identity_pool]
  when:
    - admin_create_user_config.allow_admin_create_user_only leaves true
    - allow_unauthenticated_identities becomes true
  danger: lets anyone sign up or sign in
  says: Anyone on the internet can get an identity from {it}
  harmless: Only known users can.
  source: provider schema

- id: share-external
  rule: exposure
  types: [aws_ram_resource_share]
  when: allow_external_principals becomes true
  danger: lets resources be shared outside the organization
  says: "{it} can be shared with accounts outside the organization"
  harmless: It is kept within the organization.
  source: provider schema

- id: automation-public
  rule: exposure
  types: [aws_codebuild_project, aws_ssm_document]
  actions: [create, update, replace]
  when:
    - project_visibility becomes PUBLIC_READ
    - permissions gains /^account_ids=all$/
  danger: makes build logs or a runbook public
  says: The build logs or the steps of {it} can be read by anyone outside the account
  harmless: It stays private.
  source: provider schema

- id: account-public-block
  rule: exposure
  types:
    [aws_ebs_snapshot_block_public_access, aws_ec2_image_block_public_access, aws_vpc_block_public_access_options,
     aws_emr_block_public_access_configuration]
  when:
    - state becomes unblocked
    - internet_gateway_block_mode becomes off
    - block_public_security_group_rules leaves true
  danger: lifts an account's block on public access
  says: "{it} no longer stops resources in this region from being made public"
  harmless: The block is switched on.
  source: provider schema

- id: default-encryption-off
  rule: safeguard-off
  types: [aws_ebs_encryption_by_default]
  when: enabled leaves true
  danger: switches off the encryption of new disks
  says: With {it}, new disks in this region are no longer encrypted by default
  harmless: It is switched on.
  source: provider manual

- id: default-encryption-deleted
  rule: safeguard-off
  types: [aws_ebs_encryption_by_default]
  actions: [delete]
  when: enabled was true
  danger: switches off the encryption of new disks
  says: Without {it}, new disks in this region are no longer encrypted by default
  harmless: It was off already.
  source: provider manual

- id: audit-off
  rule: safeguard-off
  types: [aws_cloudtrail, aws_cloudtrail_event_data_store, aws_config_configuration_recorder_status]
  when:
    - enable_logging | is_enabled leaves true
    - suspend becomes true
  danger: switches off an audit log
  says: "{it} stops recording what happens in the account, and the gap cannot be filled later"
  revert: none
  harmless: Recording is switched on.
  source: AWS API reference

- id: audit-narrowed
  rule: safeguard-off
  types: [aws_cloudtrail, aws_cloudtrail_event_data_store, aws_config_configuration_recorder]
  when:
    - is_multi_region_trail | is_organization_trail | include_global_service_events leaves true
    - multi_region_enabled | organization_enabled | recording_group.all_supported leaves true
    - event_selector.include_management_events becomes false and event_selector.include_management_events was true
  danger: narrows an audit log
  says: "{it} stops recording part of what it records now"
  harmless: It records more.
  source: provider schema

- id: audit-unsigned
  rule: safeguard-off
  types: [aws_cloudtrail]
  when: enable_log_file_validation leaves true
  danger: switches off an audit log's validation
  says: Tampering with the new log files of {it} can no longer be detected
  harmless: Validation is switched on.
  source: provider schema

- id: audit-deleted
  rule: safeguard-off
  types:
    [aws_cloudtrail, aws_config_configuration_recorder, aws_config_configuration_recorder_status, aws_flow_log,
     aws_redshift_logging, aws_wafv2_web_acl_logging_configuration, aws_networkfirewall_logging_configuration,
     aws_route53_query_log]
  actions: [delete]
  unless:
    - enable_logging | is_enabled was false
    - vpc_id is-gone aws_vpc
    - vpc_id is set and vpc_id recurs
    - cluster_identifier is-gone aws_redshift_cluster
    - resource_arn is-gone aws_wafv2_web_acl
    - firewall_arn is-gone aws_networkfirewall_firewall
    - zone_id is-gone aws_route53_zone
  danger: deletes an audit log
  says: Without {it}, nothing more is written to its log, and the gap cannot be filled later
  revert: none
  harmless: It was off, or what it watches goes too.
  source: provider schema

- id: detection-off
  rule: safeguard-off
  types:
    [aws_guardduty_detector, aws_guardduty_detector_feature, aws_guardduty_member_detector_feature, aws_macie2_account,
     aws_guardduty_organization_configuration, aws_securityhub_organization_configuration]
  when:
    - enable | auto_enable leaves true
    - status leaves ENABLED
    - datasources.s3_logs.enable | datasources.kubernetes.audit_logs.enable becomes false and enable is true
    - auto_enable_organization_members becomes NONE
  danger: switches off threat detection
  says: With {it}, threats that are detected now will go unnoticed
  harmless: Detection is switched on.
  source: provider manual

- id: detector-deleted
  rule: data-loss
  types: [aws_guardduty_detector, aws_macie2_account]
  actions: [delete]
  danger: deletes a threat detector and its findings
  says: The findings that {it} holds are erased, and detection in this region ends
  safer: Export the findings first, or only suspend it.
  harmless: It stays.
  source: provider manual

- id: monitoring-deleted
  rule: safeguard-off
  types: [aws_securityhub_account, aws_inspector2_enabler, aws_accessanalyzer_analyzer, aws_detective_graph]
  actions: [delete]
  danger: switches off security monitoring
  says: Without {it}, the account is no longer checked by that service
  revert: none
  harmless: It stays.
  source: provider schema

- id: alarm-muted
  rule: safeguard-off
  types: [aws_cloudwatch_metric_alarm, aws_cloudwatch_composite_alarm]
  when:
    - actions_enabled leaves true and alarm_actions was set
    - alarm_actions leaves set
  danger: mutes an alarm
  says: "{it} no longer notifies anyone or acts when it fires"
  harmless: Its actions are switched on.
  source: provider schema

- id: organization-service
  rule: safeguard-off
  types: [aws_organizations_organization]
  when: aws_service_access_principals loses
  danger: cuts a service off from the organization
  says: A service stops working across the accounts of {it}
  revert: none
  safer: Switch the integration off in the service's own settings, so that it can clean up.
  harmless: A service is added.
  source: AWS API reference

- id: organization-policies
  rule: safeguard-off
  types: [aws_organizations_organization]
  when: enabled_policy_types loses
  danger: switches off an organization's policies
  says: All policies of that type are detached throughout {it}
  revert: cannot
  harmless: A type is added.
  source: AWS API reference

- id: account-closed
  rule: irreversible
  types: [aws_organizations_account]
  actions: [delete, replace]
  when: close_on_deletion was true
  danger: closes an AWS account
  says: "{it} is closed with everything in it, and only AWS support can reopen it, for 90 days"
  revert: none
  harmless: It stays.
  source: AWS API reference

- id: account-leaves
  rule: irreversible
  types: [aws_organizations_account]
  actions: [delete, replace]
  when: close_on_deletion was not true
  danger: removes an account from the organization
  says: "{it} leaves the organization, its policies and its billing"
  harmless: It stays.
  source: AWS API reference

- id: audience-dropped
  rule: downtime
  types: [aws_iam_openid_connect_provider]
  when: client_id_list loses sts.amazonaws.com
  danger: stops sign-ins through an identity provider
  says: Tokens for STS are refused by {it}, so the jobs and pods that use them get no role
  revert: undoes
  harmless: An audience is added.
  source: AWS manual on OIDC providers
