- id: bucket-expiry
  rule: data-expiry
  types: [google_storage_bucket]
  when:
    - >-
      lifecycle_rule.condition.age | lifecycle_rule.condition.days_since_custom_time falls and
      lifecycle_rule.action.type is Delete
    - lifecycle_rule.action.type becomes Delete
    - >-
      lifecycle_rule.condition.age becomes >0 and lifecycle_rule.action.type is Delete and lifecycle_rule.action.type
      was not Delete
    - lifecycle_rule.condition.age leaves >0 and lifecycle_rule.action.type is Delete
    - >-
      lifecycle_rule.condition.created_before | lifecycle_rule.condition.custom_time_before upgrades 3 and
      lifecycle_rule.action.type is Delete
    - >-
      lifecycle_rule.condition.matches_suffix | lifecycle_rule.condition.matches_storage_class leaves set and
      lifecycle_rule.action.type is Delete
    - >-
      lifecycle_rule.condition.matches_suffix gains and lifecycle_rule.condition.matches_suffix was set and
      lifecycle_rule.action.type is Delete
    - lifecycle_rule.condition.matches_prefix widens and lifecycle_rule.action.type is Delete
    - lifecycle_rule.condition.with_state leaves ARCHIVED and lifecycle_rule.action.type is Delete
  unless:
    - lifecycle_rule.condition.with_state is ARCHIVED
    - lifecycle_rule.condition.num_newer_versions | lifecycle_rule.condition.days_since_noncurrent_time is >0
    - lifecycle_rule.condition.noncurrent_time_before is filled
  danger: expires a bucket's objects
  says: Objects that {it} already has are deleted by a lifecycle rule, starting within about a day
  safer: Check the rule's conditions, and copy what must stay first.
  harmless: The bucket is new, objects are kept longer, or the rule only moves them to another class.
  source: provider manual

- id: bucket-version-expiry
  rule: data-expiry
  types: [google_storage_bucket]
  when:
    - >-
      lifecycle_rule.condition.num_newer_versions | lifecycle_rule.condition.days_since_noncurrent_time falls and
      lifecycle_rule.action.type is Delete and lifecycle_rule.action.type was Delete
    - >-
      lifecycle_rule.condition.age falls and lifecycle_rule.condition.with_state is ARCHIVED and
      lifecycle_rule.action.type is Delete
  danger: keeps fewer old versions
  says: Earlier versions of the objects in {it} are deleted sooner
  harmless: Versions are kept longer.
  source: provider manual

- id: bucket-version-cleanup
  rule: data-expiry
  types: [google_storage_bucket]
  when: lifecycle_rule.action.type becomes Delete
  danger: expires old versions
  says: A new rule of {it} deletes earlier versions of its objects
  note: true
  harmless: The rule is removed.
  source: provider manual

- id: bucket-lock
  rule: irreversible
  types: [google_storage_bucket]
  actions: [create, update]
  when: retention_policy.is_locked becomes true
  danger: locks a bucket's retention for good
  says: The retention of {it} can never be shortened or removed again, and no one can delete an object before it ends
  safer: Try the policy unlocked first.
  harmless: The policy stays unlocked.
  source: provider manual

- id: bucket-locked-retention
  rule: will-fail
  types: [google_storage_bucket]
  when: retention_policy.retention_period falls and retention_policy.is_locked was true
  default: 0
  danger: shortens a locked retention
  says: The apply will fail at {it}, as a locked retention cannot be shortened or removed
  harmless: The retention gets longer.
  source: provider manual

- id: bucket-retention
  rule: safeguard-off
  types: [google_storage_bucket]
  when: retention_policy.retention_period falls and retention_policy.is_locked was not true
  default: 0
  danger: weakens a bucket's retention
  says: Objects in {it} that were protected can now be deleted or overwritten
  harmless: The retention gets longer.
  source: provider schema

- id: bucket-versioning
  rule: safeguard-off
  types: [google_storage_bucket]
  when: versioning.enabled leaves true
  danger: switches off a bucket's versioning
  says: >-
    {it} no longer keeps the earlier version of an object that is overwritten or deleted
  harmless: Versioning is switched on.
  source: provider schema

- id: bucket-soft-delete
  rule: safeguard-off
  types: [google_storage_bucket]
  when: soft_delete_policy.retention_duration_seconds falls
  danger: cuts a bucket's soft delete
  says: An object that is deleted from {it} can be restored for less time, or not at all
  harmless: Deleted objects are kept longer.
  source: provider manual

- id: bucket-public-prevention
  rule: exposure
  types: [google_storage_bucket]
  when: public_access_prevention leaves enforced
  danger: lets a bucket be made public
  says: Public grants on {it} take effect, unless an organization policy forbids them
  harmless: Prevention is enforced.
  source: provider manual

- id: bucket-acls-return
  rule: exposure
  types: [google_storage_bucket]
  when: uniform_bucket_level_access leaves true
  danger: brings back a bucket's ACLs
  says: The ACLs of single objects in {it} grant access again, beside IAM
  harmless: Access becomes uniform.
  source: provider schema

- id: bucket-ip-filter
  rule: exposure
  types: [google_storage_bucket]
  when:
    - ip_filter.mode leaves Enabled
    - ip_filter.public_network_source.allowed_ip_cidr_ranges gains /\/0$/ and ip_filter.mode was Enabled
  danger: lifts a bucket's address filter
  says: >-
    {it} takes requests from any address
  harmless: The filter is switched on.
  source: provider schema

- id: requester-pays
  rule: downtime
  types: [google_storage_bucket]
  when: requester_pays becomes true
  danger: makes a bucket's readers pay
  says: >-
    {it} refuses the requests that name no project to bill
  revert: undoes
  harmless: The owner pays again.
  source: provider schema

- id: own-key-removed
  rule: safeguard-off
  types: [google_storage_bucket, google_bigquery_dataset, google_pubsub_topic]
  when: encryption.default_kms_key_name | default_encryption_configuration.kms_key_name | kms_key_name leaves set
  danger: stops using your own key
  says: New data in {it} is encrypted with Google's key, and no longer with yours
  harmless: A key is added.
  source: provider schema

- id: storage-public-acl
  rule: exposure
  types:
    - google_storage_bucket_acl
    - google_storage_default_object_acl
    - google_storage_object_acl
    - google_storage_bucket_access_control
    - google_storage_default_object_access_control
    - google_storage_object_access_control
  actions: [create, update, replace]
  when:
    - predefined_acl | default_acl becomes publicRead publicReadWrite authenticatedRead
    - role_entity | entity gains /(^|:)all(Authenticated)?Users$/
  danger: opens storage to the public
  says: >-
    {it} grants access to anyone, or to anyone with a Google account
  harmless: The ACL names single users or groups.
  source: provider schema

- id: transfer-deletes
  rule: data-loss
  types: [google_storage_transfer_job]
  actions: [create, update]
  when: transfer_spec.transfer_options.delete_objects_unique_in_sink becomes true
  unless:
    - status is DISABLED
    - transfer_spec.gcs_data_sink.bucket_name is-new google_storage_bucket
  danger: lets a transfer delete objects
  says: From its next run, {it} deletes each object at the destination that the source does not have
  harmless: The job only copies, or the destination is new.
  source: provider schema

- id: force-destroy
  rule: safeguard-off
  types:
    - google_storage_bucket
    - google_storage_folder
    - google_storage_managed_folder
    - google_bigquery_dataset
    - google_bigtable_instance
    - google_spanner_instance
    - google_dns_managed_zone
    - google_backup_dr_backup_vault
    - google_vertex_ai_featurestore
    - google_vertex_ai_feature_online_store
    - google_alloydb_cluster
  when:
    - force_destroy | delete_contents_on_destroy | force_delete becomes true
    - deletion_policy becomes FORCE
  danger: lets a delete take the contents too
  says: A later delete of {it} no longer stops at what it holds, and deletes that too
  harmless: The flag is switched off.
  source: provider manual

- id: column-dropped
  rule: data-loss
  types: [google_bigquery_table]
  when: schema.name loses
  unless:
    - view | materialized_view | external_data_configuration is set
    - ignore_auto_generated_schema is true
  danger: drops a table's column
  says: The apply drops a column from {it}, with its data
  safer: Take a snapshot of the table first.
  harmless: A column is added, or the table is a view or external.
  source: provider source

- id: partition-expiry
  rule: data-expiry
  types: [google_bigquery_table]
  when: time_partitioning.expiration_ms falls
  forever: [0, unset]
  danger: expires a table's partitions
  says: The partitions of {it} that are older than the new limit are deleted at once
  safer: Copy what must stay first.
  harmless: Partitions are kept longer.
  source: provider manual

- id: table-expiry
  rule: data-expiry
  types: [google_bigquery_table]
  when: expiration_time falls
  unless: view is set
  forever: [0, unset]
  danger: sets a table to expire
  says: >-
    {it} is deleted with all its rows when the new time comes
  harmless: The time is put off.
  source: provider manual

- id: dataset-expiry
  rule: data-expiry
  types: [google_bigquery_dataset]
  when: default_table_expiration_ms | default_partition_expiration_ms falls
  forever: [0, unset]
  danger: expires a dataset's new tables
  says: Tables that are made in {it} from now on lose their data by age, while those that exist keep their settings
  revert: none
  harmless: The dataset is new, or data is kept longer.
  source: provider manual

- id: subscription-retention
  rule: data-expiry
  types: [google_pubsub_subscription]
  when: message_retention_duration falls
  default: 604800s
  danger: shortens how long messages are kept
  says: Messages that wait in {it} for longer than the new limit are dropped undelivered
  safer: Let the backlog drain first.
  harmless: Messages are kept longer.
  source: provider manual

- id: message-replay
  rule: data-expiry
  types: [google_pubsub_topic]
  when: message_retention_duration falls
  default: 0
  danger: shortens how long messages are kept
  says: The older messages of {it} are dropped, and cannot be replayed
  harmless: Messages are kept longer.
  source: provider schema

- id: acknowledged-messages
  rule: data-expiry
  types: [google_pubsub_subscription]
  when: retain_acked_messages leaves true
  danger: drops acknowledged messages
  says: >-
    {it} no longer keeps acknowledged messages for a replay
  harmless: They are kept from now on.
  source: provider schema

- id: subscription-expiry
  rule: data-expiry
  types: [google_pubsub_subscription]
  when: expiration_policy.ttl falls and expiration_policy was set
  forever: [unset]
  danger: lets a subscription expire
  says: >-
    {it} is deleted with its backlog once it has been idle for that long
  harmless: It expires later, or never.
  source: provider manual

- id: dead-letters-off
  rule: safeguard-off
  types: [google_pubsub_subscription]
  when: dead_letter_policy.dead_letter_topic leaves set
  danger: removes a dead-letter topic
  says: A message of {it} that keeps failing is no longer set aside, and is lost when its retention ends
  harmless: A dead-letter topic is added.
  source: provider schema

- id: kafka-partitions-fall
  rule: will-fail
  types: [google_managed_kafka_topic]
  when: partition_count falls
  danger: asks for fewer partitions
  says: The apply will fail at {it}, as a topic cannot lose partitions
  harmless: The count rises.
  source: provider schema

- id: artifact-cleanup
  rule: data-expiry
  types: [google_artifact_registry_repository]
  when:
    - cleanup_policy_dry_run leaves true and cleanup_policies.action is DELETE
    - cleanup_policies.action becomes DELETE
    - cleanup_policies.condition.older_than falls and cleanup_policies.action is DELETE
    - cleanup_policies.condition.tag_state leaves UNTAGGED and cleanup_policies.action is DELETE
    - >-
      cleanup_policies.most_recent_versions.keep_count | cleanup_policies.condition.newer_than falls and
      cleanup_policies.action is KEEP
  unless: cleanup_policy_dry_run is true
  danger: deletes a repository's older versions
  says: The versions in {it} that match a cleanup policy are deleted within about a day, even those that are deployed
  safer: Run it with `cleanup_policy_dry_run = true` first, and read what it would delete.
  harmless: It is a dry run, or versions are kept longer.
  source: provider manual

- id: artifact-tags-mutable
  rule: safeguard-off
  types: [google_artifact_registry_repository]
  when: docker_config.immutable_tags leaves true
  danger: lets image tags be overwritten
  says: A tag in {it} can now be moved to another image
  harmless: Tags become immutable.
  source: provider schema

- id: filestore-shrinks
  rule: will-fail
  types: [google_filestore_instance]
  when: file_shares.capacity_gb falls and tier is BASIC_HDD BASIC_SSD STANDARD PREMIUM
  danger: shrinks a share that cannot shrink
  says: The apply will fail at {it}, as a share of a basic tier can only grow
  harmless: The share grows, or its tier can shrink.
  source: provider schema

- id: disk-grows
  rule: irreversible
  types: [google_compute_disk, google_compute_region_disk]
  when: size rises and size was >0
  danger: grows a disk for good
  says: >-
    {it} grows, and going back to the smaller size would replace it
  note: true
  harmless: The size stays.
  source: provider manual

- id: disk-last-snapshot
  rule: safeguard-off
  types: [google_compute_disk, google_compute_region_disk]
  when: create_snapshot_before_destroy leaves true
  danger: drops a disk's last snapshot
  says: A later delete of {it} leaves no snapshot behind
  harmless: The snapshot is switched on.
  source: provider schema

- id: kafka-retention
  rule: data-expiry
  types: [google_managed_kafka_topic]
  when: configs lowers retention.ms retention.bytes
  forever: [-1]
  danger: shortens how long Kafka keeps records
  says: The records of {it} beyond the new retention are deleted within minutes
  safer: Let every consumer catch up first.
  harmless: The retention gets longer.
  source: Kafka manual

- id: kafka-compaction
  rule: data-expiry
  types: [google_managed_kafka_topic]
  when: configs leaves cleanup.policy=compact
  danger: ends the compaction of a topic
  says: "{it} no longer keeps the last record of each key, and deletes all that are beyond its retention"
  harmless: The topic becomes compacted.
  source: Kafka manual
