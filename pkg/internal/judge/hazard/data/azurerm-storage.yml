- id: blob-expiry
  rule: data-expiry
  types: [azurerm_storage_management_policy]
  actions: [create, update]
  when:
    - rule.actions.base_blob.delete_after_days_since_modification_greater_than falls
    - rule.actions.base_blob.delete_after_days_since_creation_greater_than falls
    - rule.actions.base_blob.delete_after_days_since_last_access_time_greater_than falls
    - >-
      rule.enabled leaves false and rule.enabled is true and
      rule.actions.base_blob.delete_after_days_since_modification_greater_than |
      rule.actions.base_blob.delete_after_days_since_creation_greater_than |
      rule.actions.base_blob.delete_after_days_since_last_access_time_greater_than is >-1
    - >-
      rule.filters.prefix_match widens and rule.name was set and
      rule.actions.base_blob.delete_after_days_since_modification_greater_than |
      rule.actions.base_blob.delete_after_days_since_creation_greater_than |
      rule.actions.base_blob.delete_after_days_since_last_access_time_greater_than is >-1
  unless: &idle
    - rule.enabled is false
    - storage_account_id is-new azurerm_storage_account
  forever: [-1, unset]
  danger: expires a storage account's blobs
  says: Under {it}, blobs that the account already has are deleted by age within a day or two
  safer: Check the rule's filters, and copy what must stay first.
  harmless: The account is new, the rule is disabled, or blobs are kept longer.
  source: provider manual

- id: blob-history-expiry
  rule: data-expiry
  types: [azurerm_storage_management_policy]
  actions: [create, update]
  when: >-
    rule.actions.version.delete_after_days_since_creation |
    rule.actions.snapshot.delete_after_days_since_creation_greater_than falls
  unless: *idle
  forever: [-1, unset]
  danger: expires old versions of blobs
  says: Under {it}, older versions or snapshots of blobs are deleted within a day or two
  harmless: The account is new, the rule is disabled, or they are kept longer.
  source: provider manual

- id: blob-versioning
  rule: safeguard-off
  types: [azurerm_storage_account]
  when: blob_properties.versioning_enabled leaves true
  danger: switches off blob versioning
  says: In {it}, a blob that is overwritten no longer leaves its earlier version behind
  harmless: Versioning is switched on.
  source: provider schema

- id: storage-soft-delete
  rule: safeguard-off
  types: [azurerm_storage_account]
  when: >-
    blob_properties.delete_retention_policy.days | blob_properties.container_delete_retention_policy.days |
    blob_properties.restore_policy.days | share_properties.retention_policy.days leaves filled
  danger: switches off recovery of deleted storage
  says: "{it} loses a way to bring back what is deleted by mistake"
  harmless: Soft delete or point-in-time restore is switched on.
  source: provider manual

- id: storage-recovery-window
  rule: safeguard-off
  types: [azurerm_storage_account]
  when: >-
    blob_properties.delete_retention_policy.days | blob_properties.container_delete_retention_policy.days |
    blob_properties.restore_policy.days | share_properties.retention_policy.days falls
  danger: shortens the time to recover deleted storage
  says: In {it}, there is less time to bring back what is deleted by mistake
  harmless: The period gets longer.
  source: provider manual

- id: change-feed-retention
  rule: data-expiry
  types: [azurerm_storage_account]
  when: >-
    blob_properties.change_feed_retention_in_days falls and blob_properties.change_feed_enabled was true and
    blob_properties.change_feed_enabled is true
  forever: [0, unset]
  danger: shortens how long a change feed is kept
  says: The older records in the change feed of {it} are deleted
  harmless: The feed is new, or is kept longer.
  source: provider manual

- id: storage-geo-redundancy
  rule: safeguard-off
  types: [azurerm_storage_account]
  when: account_replication_type leaves GRS RAGRS GZRS RAGZRS
  danger: drops a storage account's second region
  says: The copy of {it} in the second region is deleted, so its data would not survive the loss of one region
  harmless: The account gains a region, or read access to it.
  source: provider schema

- id: storage-secondary-reads
  rule: downtime
  types: [azurerm_storage_account]
  when: account_replication_type leaves RAGRS RAGZRS and account_replication_type is GRS GZRS
  danger: closes a storage account's secondary endpoint
  says: Reads from the secondary endpoint of {it} fail from the apply on
  revert: undoes
  harmless: Read access is added.
  source: provider schema

- id: storage-lock
  rule: irreversible
  types: [azurerm_storage_account, azurerm_storage_container_immutability_policy]
  actions: [create, update]
  when:
    - locked becomes true
    - immutability_policy.state becomes Locked
  danger: locks blobs against deletion for good
  says: Nobody can unlock {it} or shorten its period, and the blobs and their account cannot be deleted until it ends
  safer: Try the policy unlocked first.
  harmless: The policy stays unlocked.
  source: provider manual

- id: storage-immutability
  rule: safeguard-off
  types: [azurerm_storage_account, azurerm_storage_container_immutability_policy]
  when:
    - immutability_period_in_days | immutability_policy.period_since_creation_in_days falls
    - immutability_policy.state leaves Unlocked and immutability_policy.state is Disabled
  danger: weakens the immutability of blobs
  says: Under {it}, blobs can be changed or deleted sooner
  harmless: The period gets longer.
  source: provider manual

- id: public-container
  rule: exposure
  types: [azurerm_storage_container]
  actions: [create, update, replace]
  when: container_access_type rises private blob container
  default: private
  danger: makes a storage container public
  says: Anyone can read the blobs in {it} without credentials, unless its account forbids public access
  safer: Keep it private, and hand out shared access signatures or roles.
  harmless: The container is or becomes private.
  source: provider manual

- id: public-blobs-allowed
  rule: exposure
  types: [azurerm_storage_account]
  when: allow_nested_items_to_be_public leaves false
  danger: allows public blobs
  says: Any container of {it} that is marked public can be read without credentials
  harmless: Public blobs are forbidden.
  source: provider manual

- id: storage-rules-deleted
  rule: exposure
  types: [azurerm_storage_account_network_rules]
  actions: [delete]
  when: default_action was Deny
  unless:
    - storage_account_id is-gone azurerm_storage_account
    - storage_account_id recurs
  danger: removes a storage account's firewall
  says: Without {it}, the account goes back to taking requests from every network
  harmless: The account goes too, or the rules allowed everything.
  source: provider manual

- id: disk-stops-machine
  rule: downtime
  types: [azurerm_managed_disk]
  when:
    - storage_account_type | tier | disk_encryption_set_id | on_demand_bursting_enabled changes
    - disk_size_gb rises and os_type is filled
    - disk_size_gb rises and max_shares is >1
  danger: stops the machine that uses a disk
  says: If {it} is attached, its virtual machine is shut down at the apply and then started again
  harmless: A data disk that is not shared grows, which most machines allow while they run.
  source: provider source

- id: disk-shrinks
  rule: will-fail
  types: [azurerm_managed_disk, azurerm_linux_virtual_machine, azurerm_windows_virtual_machine]
  when: disk_size_gb | os_disk.disk_size_gb falls and disk_size_gb | os_disk.disk_size_gb is >0
  danger: shrinks a disk, which Azure refuses
  says: The apply fails at {it}, because a managed disk can only grow
  safer: Copy the data to a new, smaller disk.
  harmless: The disk grows.
  source: provider source

- id: disk-grows
  rule: irreversible
  types: [azurerm_managed_disk, azurerm_postgresql_flexible_server, azurerm_mysql_flexible_server]
  when: disk_size_gb | storage_mb | storage.size_gb rises and disk_size_gb | storage_mb | storage.size_gb was >0
  note: true
  danger: grows storage that cannot shrink
  says: The storage of {it} grows, and cannot be made smaller in place afterwards
  harmless: The size stays.
  source: provider manual

- id: disk-export
  rule: exposure
  types: [azurerm_managed_disk, azurerm_snapshot]
  when: network_access_policy leaves DenyAll AllowPrivate and public_network_access_enabled is true
  danger: lets a disk be exported over the internet
  says: Whoever has an export link can download {it} from any network
  harmless: Exports are restricted.
  source: provider manual

- id: backup-policy-retention
  rule: data-expiry
  types:
    - azurerm_backup_policy_vm
    - azurerm_backup_policy_file_share
    - azurerm_backup_policy_vm_workload
    - azurerm_netapp_backup_policy
  when:
    - retention_daily.count | retention_weekly.count | retention_monthly.count | retention_yearly.count falls
    - >-
      protection_policy.retention_daily.count | protection_policy.retention_weekly.count |
      protection_policy.retention_monthly.count | protection_policy.retention_yearly.count |
      protection_policy.simple_retention.count falls
    - daily_backups_to_keep | weekly_backups_to_keep | monthly_backups_to_keep falls
  default: "0"
  danger: shortens how long backups are kept
  says: The older recovery points of everything under {it} are deleted
  harmless: Backups are kept longer.
  source: Azure manual on backup policies

- id: backups-stopped
  rule: safeguard-off
  types: [azurerm_backup_protected_vm, azurerm_netapp_backup_policy, azurerm_netapp_snapshot_policy]
  when:
    - protection_state becomes ProtectionStopped BackupsSuspended
    - enabled leaves true
  danger: stops backups
  says: No new backups are taken under {it}
  harmless: Backups resume.
  source: provider manual

- id: backup-deleted
  rule: safeguard-off
  types:
    - azurerm_backup_protected_file_share
    - azurerm_data_protection_backup_instance_blob_storage
    - azurerm_data_protection_backup_instance_data_lake_storage
    - azurerm_data_protection_backup_instance_disk
    - azurerm_data_protection_backup_instance_kubernetes_cluster
    - azurerm_data_protection_backup_instance_mysql_flexible_server
    - azurerm_data_protection_backup_instance_postgresql
    - azurerm_data_protection_backup_instance_postgresql_flexible_server
    - azurerm_site_recovery_replicated_vm
  actions: [delete]
  danger: ends a backup
  says: Without {it}, its source is no longer protected, and its recovery points may be deleted
  revert: none
  harmless: The protection is added.
  source: provider schema

- id: backup-vault-protection
  rule: safeguard-off
  types: [azurerm_recovery_services_vault, azurerm_data_protection_backup_vault]
  when:
    - soft_delete_enabled leaves true
    - soft_delete leaves On AlwaysOn
    - immutability leaves Unlocked Locked and immutability is Disabled
    - retention_duration_in_days falls
  danger: weakens a backup vault's protection
  says: The backups in {it} become easier to delete for good
  harmless: Soft delete or immutability is switched on.
  source: provider manual

- id: backup-vault-lock
  rule: irreversible
  types: [azurerm_recovery_services_vault, azurerm_data_protection_backup_vault]
  when:
    - immutability becomes Locked
    - soft_delete becomes AlwaysOn
    - cross_region_restore_enabled becomes true
    - encryption becomes set
  danger: fixes a backup vault's setting for good
  says: "{it} can never go back on this setting, short of being replaced by an empty vault"
  harmless: Immutability is switched on but left unlocked.
  source: provider manual

- id: backup-redundancy
  rule: safeguard-off
  types:
    - azurerm_recovery_services_vault
    - azurerm_mssql_database
    - azurerm_mssql_managed_instance
    - azurerm_cosmosdb_account
    - azurerm_synapse_sql_pool
  when:
    - >-
      storage_mode_type | backup.storage_redundancy leaves GeoRedundant Geo and storage_mode_type |
      backup.storage_redundancy is filled
    - storage_account_type leaves Geo GeoZone GRS GZRS
    - geo_backup_enabled leaves true and sku_name is /^DW/
    - geo_backup_policy_enabled leaves true
  danger: keeps backups in one region only
  says: New backups of {it} are no longer copied to a second region
  harmless: Backups gain a region.
  source: provider manual

- id: app-backup-retention
  rule: data-expiry
  types: [azurerm_linux_web_app, azurerm_windows_web_app, azurerm_linux_function_app, azurerm_windows_function_app]
  when: backup.schedule.retention_period_days falls and backup.enabled was true and backup.enabled is true
  forever: [0]
  danger: shortens how long backups are kept
  says: The older backups of {it} are deleted
  harmless: Backups are kept longer.
  source: provider schema
