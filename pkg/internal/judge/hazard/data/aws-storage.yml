- id: bucket-expiry
  rule: data-expiry
  types: [aws_s3_bucket_lifecycle_configuration]
  actions: [create, update]
  when:
    - rule.expiration.days falls and rule.status is Enabled
    - rule.status becomes Enabled and rule.expiration.days is >0 and rule.id was set
    - >-
      rule.filter.prefix widens and rule.filter.and.prefix | rule.prefix is not set and rule.expiration.days is >0 and
      rule.status is Enabled
    - >-
      rule.prefix | rule.filter.and.prefix widens and rule.filter.prefix is unset and rule.filter.and is unset and
      rule.expiration.days is >0 and rule.status is Enabled
    - >-
      rule.filter.tag leaves set and rule.filter.and is unset and rule.expiration.days is >0 and rule.status is Enabled
    - rule.expiration.date falls and rule.status is Enabled
  unless: bucket is-new aws_s3_bucket
  forever: [0, unset]
  danger: expires a bucket's objects
  says: >-
    Under {it}, objects that the bucket already has are deleted once they are old enough, starting within a day or two
  safer: Check the rule's filter, and copy what must stay first.
  harmless: The bucket is new, the rule is disabled, or objects are kept longer.
  source: AWS API reference

- id: bucket-version-expiry
  rule: data-expiry
  types: [aws_s3_bucket_lifecycle_configuration]
  actions: [create, update]
  when:
    - rule.noncurrent_version_expiration.noncurrent_days falls and rule.status is Enabled
    - rule.status becomes Enabled and rule.noncurrent_version_expiration.noncurrent_days is >0 and rule.id was set
    - >-
      rule.filter.prefix widens and rule.filter.and.prefix | rule.prefix is not set and
      rule.noncurrent_version_expiration.noncurrent_days is >0 and rule.status is Enabled
    - >-
      rule.noncurrent_version_expiration.newer_noncurrent_versions falls and
      rule.noncurrent_version_expiration.newer_noncurrent_versions was set and rule.status is Enabled
  unless: bucket is-new aws_s3_bucket
  forever: [0, unset]
  danger: expires the earlier versions of a bucket's objects
  says: Under {it}, earlier versions of objects are deleted for good once they are old enough
  safer: Check the rule's filter, and copy what must stay first.
  harmless: The bucket is new, the rule is disabled, or versions are kept longer.
  source: AWS API reference

- id: bucket-inline-expiry
  rule: data-expiry
  types: [aws_s3_bucket]
  when:
    - >-
      lifecycle_rule.expiration.days | lifecycle_rule.noncurrent_version_expiration.days falls and
      lifecycle_rule.enabled is true
    - lifecycle_rule.enabled becomes true and lifecycle_rule.expiration.days is >0 and lifecycle_rule.id was set
    - lifecycle_rule.prefix widens and lifecycle_rule.expiration.days is >0 and lifecycle_rule.enabled is true
  forever: [0, unset]
  danger: expires a bucket's objects
  says: Objects that {it} already has are deleted once they are old enough, starting within a day or two
  safer: Check the rule's filter, and copy what must stay first.
  harmless: The rule is disabled, or objects are kept longer.
  source: AWS API reference

- id: bucket-versioning
  rule: safeguard-off
  types: [aws_s3_bucket_versioning, aws_s3_bucket]
  when:
    - versioning_configuration.status leaves Enabled
    - versioning.enabled leaves true
  danger: suspends a bucket's versioning
  says: With {it}, an object that is overwritten from now on cannot be recovered
  harmless: Versioning is switched on.
  source: AWS API reference

- id: bucket-versioning-deleted
  rule: safeguard-off
  types: [aws_s3_bucket_versioning]
  actions: [delete]
  when: versioning_configuration.status was Enabled
  unless: bucket is-gone aws_s3_bucket
  danger: suspends a bucket's versioning
  says: Without {it}, the bucket's versioning is suspended, and an object that is overwritten cannot be recovered
  harmless: The bucket goes too.
  source: provider schema

- id: bucket-mfa-delete
  rule: safeguard-off
  types: [aws_s3_bucket_versioning]
  when: versioning_configuration.mfa_delete leaves Enabled
  danger: lifts a bucket's protection against deletion
  says: With {it}, versions can be deleted for good without a second factor
  harmless: MFA delete is switched on.
  source: provider schema

- id: bucket-replication
  rule: safeguard-off
  types: [aws_s3_bucket_replication_configuration]
  when: rule.status leaves Enabled
  danger: stops a bucket's replication
  says: Under {it}, new objects are no longer copied to the other bucket
  revert: none
  harmless: Replication is switched on.
  source: provider schema

- id: bucket-safeguard-deleted
  rule: safeguard-off
  types: [aws_s3_bucket_logging, aws_s3_bucket_replication_configuration, aws_s3_bucket_object_lock_configuration]
  actions: [delete]
  unless:
    - bucket is-gone aws_s3_bucket
    - bucket recurs
  danger: removes a bucket's safeguard
  says: Without {it}, the bucket stays but loses its access log, its replication or its default retention
  harmless: The bucket goes too.
  source: provider schema

- id: bucket-public-block
  rule: exposure
  types: [aws_s3_bucket_public_access_block, aws_s3_account_public_access_block]
  when: block_public_acls | block_public_policy | ignore_public_acls | restrict_public_buckets leaves true
  danger: lifts the block on public access to a bucket
  says: "{it} no longer stops a policy or an ACL from making objects public"
  safer: To serve files to the public, keep the block and put CloudFront in front of the bucket.
  harmless: The block gets stricter.
  source: AWS API reference

- id: bucket-public-block-open
  rule: exposure
  types: [aws_s3_bucket_public_access_block]
  actions: [create]
  when: >-
    block_public_policy is false and restrict_public_buckets is blank and block_public_acls is blank and
    ignore_public_acls is blank
  danger: lifts the block on public access to a bucket
  says: "{it} blocks nothing, so a policy or an ACL can make the bucket public"
  safer: To serve files to the public, keep the block and put CloudFront in front of the bucket.
  harmless: It blocks something.
  source: AWS API reference

- id: bucket-public-block-deleted
  rule: exposure
  types: [aws_s3_bucket_public_access_block, aws_s3_account_public_access_block]
  actions: [delete]
  when: block_public_acls | block_public_policy | ignore_public_acls | restrict_public_buckets was true
  unless:
    - bucket is-gone aws_s3_bucket
    - skip_destroy is true
    - bucket is set and bucket recurs
  danger: lifts the block on public access to a bucket
  says: Without {it}, a policy or an ACL can make objects public
  harmless: The bucket goes too, or `skip_destroy` leaves the block in place.
  source: AWS API reference

- id: bucket-public-acl
  rule: exposure
  types: [aws_s3_bucket_acl, aws_s3_bucket, aws_s3_object, aws_s3_bucket_object, aws_s3_object_copy]
  actions: [create, update, replace]
  when:
    - acl becomes public-read public-read-write authenticated-read
    - acl becomes public-read-write
  danger: opens a bucket or an object to the public
  says: The ACL of {it} grants access to the public
  safer: To serve files to the public, keep them private and put CloudFront in front of the bucket.
  harmless: The ACL becomes private.
  source: AWS API reference

- id: bucket-compliance-lock
  rule: irreversible
  types: [aws_s3_bucket_object_lock_configuration, aws_s3_bucket]
  actions: [create, update, replace]
  when:
    - rule.default_retention.mode | object_lock_configuration.rule.default_retention.mode becomes COMPLIANCE
    - rule.default_retention.days | rule.default_retention.years rises and rule.default_retention.mode is COMPLIANCE
  danger: locks a bucket's objects beyond recall
  says: Under {it}, nobody, not even the root user, can delete a new object before its retention ends
  safer: Try the retention in `GOVERNANCE` mode first.
  harmless: The mode is `GOVERNANCE`, which can be lifted.
  source: AWS API reference

- id: bucket-lock-weakened
  rule: safeguard-off
  types: [aws_s3_bucket_object_lock_configuration]
  when:
    - rule.default_retention.mode leaves COMPLIANCE
    - rule.default_retention.mode leaves set
    - rule.default_retention.days falls and rule.default_retention.years is blank
    - rule.default_retention.years falls and rule.default_retention.days is blank
  danger: weakens the lock on a bucket's objects
  says: Under {it}, new objects can be deleted sooner than before
  harmless: The retention gets longer.
  source: provider schema

- id: object-compliance-lock
  rule: irreversible
  types: [aws_s3_object, aws_s3_bucket_object, aws_s3_object_copy]
  actions: [create, update, replace]
  when: object_lock_mode becomes COMPLIANCE
  danger: locks an object beyond recall
  says: Nobody, not even the root user, can delete {it} before its retention ends
  harmless: The mode is `GOVERNANCE`, which can be lifted.
  source: provider schema

- id: image-expiry
  rule: data-expiry
  types: [aws_ecr_lifecycle_policy]
  actions: [create, update, replace]
  when:
    - >-
      policy.rules.selection.countNumber falls and policy.rules.selection.tagStatus is tagged any and
      policy.rules.action.type is expire
    - >-
      policy.rules.selection.tagStatus leaves untagged and policy.rules.selection.tagStatus is tagged any and
      policy.rules.action.type is expire
  unless: repository is-new aws_ecr_repository
  forever: [unset]
  danger: expires a repository's images
  says: Under {it}, tagged images are deleted within a day, even those that a service still runs
  safer: Run ECR's preview of the policy first.
  harmless: The repository is new, only untagged images expire, or more are kept.
  source: AWS API reference

- id: image-tags-mutable
  rule: safeguard-off
  types: [aws_ecr_repository]
  when: image_tag_mutability becomes MUTABLE
  danger: lets a repository's tags be overwritten
  says: A push to {it} can replace the image behind a tag that is in use
  harmless: Tags become immutable.
  source: provider schema

- id: image-scan-off
  rule: safeguard-off
  types: [aws_ecr_repository]
  when: image_scanning_configuration.scan_on_push leaves true
  danger: switches off a repository's scans
  says: "{it} no longer has new images scanned, unless a rule of the registry does it"
  harmless: Scanning is switched on.
  source: provider schema

- id: volume-shrinks
  rule: will-fail
  types: [aws_ebs_volume, aws_instance, aws_fsx_openzfs_file_system, aws_fsx_windows_file_system]
  when: size | root_block_device.volume_size | storage_capacity falls
  danger: shrinks a disk that can only grow
  says: AWS refuses to shrink the disk of {it}
  safer: Keep the present size, or copy the data to a new, smaller volume.
  harmless: The disk grows.
  source: AWS API reference

- id: volume-grows
  rule: irreversible
  types: [aws_ebs_volume]
  when: size rises
  danger: grows a disk for good
  says: "{it} cannot shrink again"
  revert: none
  note: true
  harmless: The size stays.
  source: provider schema

- id: storage-detached
  rule: downtime
  types: [aws_efs_mount_target, aws_volume_attachment]
  actions: [delete, replace]
  unless:
    - file_system_id is-gone aws_efs_file_system
    - instance_id is-gone aws_instance
    - instance_id is set and instance_id is-new aws_instance
    - volume_id is-gone aws_ebs_volume
    - skip_destroy was true
  danger: cuts machines off from their storage
  says: Machines that use the storage through {it} lose it at the apply, with any writes that are not saved
  revert: none
  safer: Unmount it first.
  harmless: The storage or the machine goes too.
  source: provider manual

- id: file-backups-off
  rule: safeguard-off
  types:
    [aws_efs_backup_policy, aws_fsx_openzfs_file_system, aws_fsx_lustre_file_system, aws_fsx_ontap_file_system,
     aws_fsx_windows_file_system]
  when:
    - backup_policy.status leaves ENABLED
    - automatic_backup_retention_days falls and automatic_backup_retention_days is 0
  danger: switches off a file system's backups
  says: With {it}, the file system is no longer backed up automatically
  harmless: Backups are switched on.
  source: provider schema

- id: file-backup-retention
  rule: data-expiry
  types:
    [aws_fsx_openzfs_file_system, aws_fsx_lustre_file_system, aws_fsx_ontap_file_system, aws_fsx_windows_file_system]
  when: automatic_backup_retention_days falls and automatic_backup_retention_days is >0
  danger: shortens how long a file system's backups are kept
  says: The automatic backups of {it} that are older than the new retention are deleted
  harmless: The retention gets longer.
  source: provider schema

- id: backup-retention
  rule: safeguard-off
  types: [aws_backup_plan]
  when: >-
    rule.lifecycle.delete_after | rule.copy_action.lifecycle.delete_after falls and rule.rule_name was set and
    rule.rule_name is set
  unless: rule.copy_action becomes set
  forever: [0, -1, unset]
  danger: shortens how long backups are kept
  says: The backups that {it} makes from now on are deleted sooner
  harmless: Backups are kept longer, or the rule is new.
  source: AWS API reference

- id: backup-dropped
  rule: safeguard-off
  types: [aws_backup_plan, aws_dlm_lifecycle_policy]
  when:
    - rule falls
    - rule.copy_action falls and rule.rule_name is set
    - rule.enable_continuous_backup leaves true and rule.rule_name is set
    - state becomes DISABLED
    - policy_details.schedule falls
  danger: stops backups
  says: "{it} stops making some or all of its backups"
  harmless: A schedule is added or switched on.
  source: provider schema

- id: backup-deleted
  rule: safeguard-off
  types: [aws_backup_selection, aws_backup_plan, aws_dlm_lifecycle_policy]
  actions: [delete]
  unless: plan_id is-gone aws_backup_plan
  danger: stops backups
  says: The backups that {it} arranges are no longer made
  harmless: It stays.
  source: provider schema

- id: snapshot-retention
  rule: data-expiry
  types: [aws_dlm_lifecycle_policy, aws_rbin_rule]
  when:
    - policy_details.schedule.retain_rule.count falls and policy_details.schedule.retain_rule.count is >0
    - policy_details.schedule.retain_rule.interval falls and policy_details.schedule.retain_rule.interval is >0
    - policy_details.retain_interval | retention_period.retention_period_value falls
  unless: policy_details.schedule.retain_rule.interval_unit changes
  danger: shortens how long snapshots are kept
  says: Under {it}, snapshots are deleted sooner
  harmless: More snapshots are kept, or for longer.
  source: provider schema

- id: vault-lock
  rule: irreversible
  types: [aws_backup_vault_lock_configuration]
  actions: [create, update, replace]
  when: changeable_for_days becomes filled
  danger: locks a backup vault beyond recall
  says: Once its grace period ends, nobody can change or remove {it}, or delete the backups under it early
  revert: none
  safer: Try the lock without `changeable_for_days` first.
  harmless: Without `changeable_for_days`, the lock can be removed.
  source: AWS API reference

- id: archive-lock
  rule: irreversible
  types: [aws_glacier_vault_lock]
  actions: [create, update, replace]
  when: complete_lock becomes true
  danger: locks an archive beyond recall
  says: The policy of {it} can never be changed or removed
  safer: Try the policy with `complete_lock = false` first.
  harmless: The lock is only being tried.
  source: AWS API reference
