- id: snapshot-retention
  rule: data-expiry
  types: [google_compute_resource_policy]
  when: snapshot_schedule_policy.retention_policy.max_retention_days falls
  forever: [unset]
  danger: keeps snapshots for less time
  says: The snapshots of {it} are deleted sooner
  harmless: Snapshots are kept longer.
  source: provider schema

- id: backup-retention
  rule: data-expiry
  types:
    - google_firestore_backup_schedule
    - google_spanner_backup_schedule
    - google_gke_backup_backup_plan
    - google_backup_dr_backup_plan
    - google_bigtable_table
    - google_redis_cluster
    - google_memorystore_instance
    - google_netapp_backup_policy
  when:
    - >-
      retention | retention_duration | backup_rules.backup_retention_days | automated_backup_config.retention |
      automated_backup_policy.retention_period falls
    - daily_backup_limit | weekly_backup_limit | monthly_backup_limit falls
    - retention_policy.backup_retain_days falls and retention_policy.backup_retain_days is >0
    - retention_policy.backup_retain_days becomes >0
  danger: keeps backups for less time
  says: The backups that {it} takes are deleted sooner
  revert: none
  harmless: Backups are kept longer.
  source: provider schema

- id: backups-paused
  rule: safeguard-off
  types: [google_gke_backup_backup_plan, google_netapp_backup_policy]
  when:
    - backup_schedule.paused | deactivated becomes true
    - enabled | backup_config.include_volume_data leaves true
  danger: stops scheduled backups
  says: The data that {it} covered is no longer backed up
  harmless: The schedule is resumed.
  source: provider schema

- id: backup-schedule-deleted
  rule: safeguard-off
  types:
    - google_firestore_backup_schedule
    - google_spanner_backup_schedule
    - google_backup_dr_backup_plan_association
    - google_gke_backup_backup_plan
  actions: [delete]
  unless:
    - deletion_policy is ABANDON
    - database recurs and database is set
  danger: stops scheduled backups
  says: Without {it}, its backups are no longer taken
  harmless: The database has another schedule.
  source: provider schema

- id: snapshots-detached
  rule: safeguard-off
  types: [google_compute_disk_resource_policy_attachment, google_compute_region_disk_resource_policy_attachment]
  actions: [delete]
  unless:
    - disk recurs
    - disk is-gone google_compute_disk google_compute_region_disk
  danger: stops a disk's snapshots
  says: Without {it}, its disk is no longer covered by that schedule or policy
  harmless: The disk goes too, or gets another policy.
  source: provider schema
