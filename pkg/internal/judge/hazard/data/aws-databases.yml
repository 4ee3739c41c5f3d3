- id: database-backups-off
  rule: data-loss
  types: [aws_db_instance]
  when: backup_retention_period falls and backup_retention_period is 0
  unless: replicate_source_db was set
  immediate: apply_immediately
  danger: switches off a database's backups
  says: >-
    All automated backups of {it} are deleted {when}, with an outage, and it can no longer be restored to a point in
    time
  safer: Take a manual snapshot first, or keep a retention of at least one day.
  harmless: It is a read replica.
  source: RDS user guide

- id: database-backups-on
  rule: downtime
  types: [aws_db_instance]
  when: backup_retention_period rises and backup_retention_period was 0
  immediate: apply_immediately
  danger: restarts a database
  says: Switching on backups interrupts {it} {when}
  revert: none
  note: true
  harmless: Backups were on already.
  source: RDS user guide

- id: database-backup-retention
  rule: data-expiry
  types:
    [aws_rds_cluster, aws_db_instance, aws_docdb_cluster, aws_docdbelastic_cluster, aws_neptune_cluster,
     aws_redshift_cluster, aws_db_instance_automated_backups_replication, aws_redshift_snapshot_copy]
  when:
    - backup_retention_period | retention_period falls and backup_retention_period | retention_period is >0
    - automated_snapshot_retention_period falls
  danger: shortens how long a database's backups are kept
  says: The automated backups of {it} that are older than the new retention are deleted
  safer: If an older state may be needed, keep it as a manual snapshot first.
  harmless: The retention gets longer.
  source: provider schema

- id: database-backups-disabled
  rule: data-loss
  types: [aws_lightsail_database]
  when: backup_retention_enabled leaves true
  immediate: apply_immediately
  danger: switches off a database's backups
  says: The automated backups of {it} are deleted {when}, and no more are made
  safer: Take a manual snapshot first.
  harmless: Backups are switched on.
  source: AWS API reference

- id: database-backtrack
  rule: safeguard-off
  types: [aws_rds_cluster]
  when: backtrack_window falls and backtrack_window is 0
  default: 0
  danger: switches off a database's backtracking
  says: "{it} can no longer be wound back to an earlier time without a restore"
  revert: none
  harmless: The window gets longer.
  source: provider schema

- id: database-resize
  rule: downtime
  types:
    [aws_db_instance, aws_rds_cluster, aws_rds_cluster_instance, aws_docdb_cluster_instance,
     aws_neptune_cluster_instance, aws_dms_replication_instance]
  when: instance_class | db_cluster_instance_class | replication_instance_class changes
  unless: blue_green_update.enabled is true
  immediate: apply_immediately
  danger: restarts a database
  says: "{it} goes offline {when}, to move to the new instance class"
  harmless: A blue/green update does it.
  source: AWS API reference

- id: database-major-upgrade
  rule: irreversible
  types: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster]
  when:
    - engine_version upgrades 1
    - engine_version upgrades 2 and engine is /mysql|mariadb/
  unless: blue_green_update.enabled is true
  immediate: apply_immediately
  danger: upgrades a database to a new major version
  says: "{it} goes offline {when} for a major upgrade, and the only way back is to restore an earlier snapshot"
  safer: Try the upgrade on a restored copy first.
  harmless: The version stays within its major release.
  source: RDS user guide

- id: database-major-switchover
  rule: irreversible
  types: [aws_db_instance, aws_rds_global_cluster, aws_docdb_global_cluster, aws_neptune_global_cluster]
  when:
    - engine_version upgrades 1 and blue_green_update.enabled is true
    - engine_version upgrades 2 and engine is /mysql|mariadb/ and blue_green_update.enabled is true
    - engine_version upgrades 1 and global_cluster_identifier is set
    - engine_version upgrades 2 and engine is /mysql|mariadb/ and global_cluster_identifier is set
  danger: upgrades a database to a new major version
  says: "{it} moves to a new major version at the apply, and the only way back is to restore an earlier snapshot"
  safer: Try the upgrade on a restored copy first.
  harmless: The version stays within its major release.
  source: RDS user guide

- id: database-minor-upgrade
  rule: downtime
  types: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster]
  when: engine_version upgrades 6 @engine_version_actual
  unless:
    - engine_version upgrades 1
    - engine_version upgrades 2 and engine is /mysql|mariadb/
    - blue_green_update.enabled is true
    - engine_version is @engine_version_actual
  immediate: apply_immediately
  danger: restarts a database
  says: "{it} goes offline {when} for a minor upgrade, which cannot be taken back"
  revert: none
  harmless: The new text only names the version that runs, or a blue/green update does it.
  source: AWS API reference

- id: database-upgrade-not-allowed
  rule: will-fail
  types: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster]
  when:
    - engine_version upgrades 1 and allow_major_version_upgrade is blank
    - engine_version upgrades 2 and engine is /mysql|mariadb/ and allow_major_version_upgrade is blank
  unless:
    - blue_green_update.enabled is true
    - global_cluster_identifier is set
    - replicate_source_db is set
  danger: asks for an upgrade that AWS refuses
  says: AWS refuses a major upgrade of {it} without `allow_major_version_upgrade`
  safer: If the upgrade is meant, set `allow_major_version_upgrade = true`.
  harmless: The upgrade is allowed, or a global cluster or a blue/green update does it.
  source: AWS API reference

- id: database-downgrade
  rule: will-fail
  types: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster]
  when: engine_version downgrades 6 @engine_version_actual
  danger: asks for a downgrade that AWS refuses
  says: AWS refuses to move {it} to an older version
  safer: >-
    If AWS has upgraded it by itself, write the version that runs. Otherwise restore an earlier snapshot into a new
    database.
  harmless: The version is only written less exactly.
  source: RDS user guide

- id: database-storage-shrinks
  rule: will-fail
  types: [aws_db_instance, aws_rds_cluster]
  when: allocated_storage falls
  unless: engine is /^aurora/
  danger: shrinks a disk that can only grow
  says: AWS refuses to shrink the storage of {it}
  safer: Keep the present size, or move the data to a new, smaller instance.
  harmless: The storage grows.
  source: RDS user guide

- id: database-storage-grows
  rule: irreversible
  types: [aws_db_instance]
  when: allocated_storage rises
  danger: grows a disk for good
  says: The storage of {it} cannot shrink again
  revert: none
  note: true
  harmless: Only the limit for autoscaling rises.
  source: RDS user guide

- id: database-storage-leaps
  rule: irreversible
  types: [aws_db_instance, aws_ebs_volume]
  when: allocated_storage | size rises-by 900% and allocated_storage | size was >0
  danger: grows a disk tenfold, for good
  says: The storage of {it} grows tenfold or more, and cannot shrink again
  revert: none
  safer: Check the number for a typo.
  harmless: It grows by less.
  source: RDS user guide

- id: database-port
  rule: downtime
  types: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster, aws_redshift_cluster]
  when: port changes and port was >0 and port is not unset
  danger: moves a database to another port
  says: "{it} restarts on another port, and clients that use the old one cannot connect"
  harmless: The port stays.
  source: AWS API reference

- id: database-rename
  rule: downtime
  types: [aws_db_instance]
  when: identifier changes
  immediate: apply_immediately
  danger: changes a database's address
  says: "{it} reboots {when} under a new host name, and clients that use the old one cannot connect"
  harmless: The identifier stays.
  source: AWS API reference

- id: database-subnets
  rule: downtime
  types: [aws_db_instance]
  when: db_subnet_group_name changes
  immediate: apply_immediately
  danger: moves a database to another network
  says: "{it} goes offline {when}, to move to other subnets"
  harmless: The subnet group stays.
  source: AWS API reference

- id: database-certificate
  rule: downtime
  types: [aws_db_instance, aws_rds_cluster_instance, aws_docdb_cluster_instance]
  when: ca_cert_identifier changes and ca_cert_identifier was set
  immediate: apply_immediately
  danger: changes a database's certificate authority
  says: >-
    {it} gets a certificate from another authority {when}, which restarts some engines and locks out clients that do
    not trust it
  revert: none
  safer: Give every client the new authority first.
  harmless: The authority stays.
  source: RDS user guide

- id: database-storage-type
  rule: downtime
  types: [aws_db_instance]
  when:
    - storage_type becomes standard
    - storage_type leaves standard
  immediate: apply_immediately
  danger: interrupts a database
  says: "{it} is briefly interrupted {when}, to move to another kind of storage"
  harmless: It moves from one kind of SSD to another.
  source: RDS user guide

- id: database-promotion
  rule: irreversible
  types: [aws_db_instance, aws_rds_cluster]
  when: replicate_source_db | replication_source_identifier | global_cluster_identifier leaves set
  danger: cuts a database off from replication
  says: "{it} becomes a database of its own, and replication between it and the others ends for good"
  harmless: It stays a replica.
  source: AWS API reference

- id: database-secret
  rule: downtime
  types: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_redshift_cluster]
  when: manage_master_user_password | manage_master_password leaves true
  danger: deletes a database's managed password
  says: AWS deletes the secret with the master password of {it}, and whatever reads that secret can no longer sign in
  revert: cannot
  safer: Move every reader of the secret to the new password first.
  harmless: AWS starts to manage the password.
  source: AWS API reference

- id: database-iam-login
  rule: downtime
  types: [aws_db_instance, aws_rds_cluster]
  when: iam_database_authentication_enabled leaves true
  danger: locks out a database's clients
  says: Clients that sign in to {it} through IAM are refused
  revert: undoes
  harmless: IAM authentication is switched on.
  source: provider schema

- id: database-stopped
  rule: downtime
  types: [aws_rds_instance_state]
  actions: [create, update]
  when: state becomes stopped
  danger: stops a database
  says: "{it} stops its database at the apply"
  revert: undoes
  harmless: The database is started.
  source: provider schema

- id: standby-removed
  rule: safeguard-off
  types:
    [aws_db_instance, aws_redshift_cluster, aws_dms_replication_instance, aws_cloudsearch_domain,
     aws_elasticache_replication_group, aws_opensearch_domain, aws_elasticsearch_domain]
  when: multi_az | multi_az_enabled | automatic_failover_enabled | cluster_config.zone_awareness_enabled leaves true
  danger: removes the failover to another zone
  says: "{it} no longer has a standby ready in another zone, so a failure in its own zone takes it down"
  harmless: Failover is switched on.
  source: AWS API reference

- id: database-public
  rule: exposure
  types:
    [aws_db_instance, aws_rds_cluster_instance, aws_rds_shard_group, aws_neptune_cluster_instance, aws_redshift_cluster,
     aws_redshiftserverless_workgroup, aws_lightsail_database, aws_dms_replication_instance,
     aws_timestreaminfluxdb_db_instance, aws_timestreaminfluxdb_db_cluster, aws_neptunegraph_graph]
  actions: [create, update, replace]
  when: publicly_accessible | public_connectivity becomes true
  danger: makes a database public
  says: "{it} gets an address on the internet, where only its firewall rules and its login protect it"
  safer: Keep it private, and reach it through a VPN or a bastion host.
  harmless: It becomes private, or was public already.
  source: AWS API reference

- id: warehouse-resize
  rule: downtime
  types: [aws_redshift_cluster]
  when:
    - node_type changes
    - number_of_nodes falls
  danger: interrupts a warehouse
  says: "{it} drops its connections and takes no writes while it is resized"
  harmless: Nodes are only added.
  source: provider schema

- id: warehouse-decrypted
  rule: safeguard-off
  types: [aws_redshift_cluster]
  when: encrypted becomes false and encrypted was true
  danger: decrypts a warehouse's data
  says: The data of {it} is no longer encrypted at rest
  harmless: Encryption is switched on.
  source: AWS API reference

- id: database-logs
  rule: safeguard-off
  types: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster, aws_redshiftserverless_namespace]
  when:
    - >-
      enabled_cloudwatch_logs_exports | enable_cloudwatch_logs_exports | log_exports loses
      /audit|^postgresql$|^user|^connectionlog$/
  danger: stops the export of a database's audit log
  says: "{it} no longer sends a log of who connects or what they do to CloudWatch"
  harmless: Only a log about performance or upgrades goes.
  source: provider schema

- id: database-tls-optional
  rule: safeguard-off
  types:
    [aws_db_parameter_group, aws_rds_cluster_parameter_group, aws_docdb_cluster_parameter_group,
     aws_redshift_parameter_group, aws_db_proxy]
  when:
    - >-
      parameter.value becomes 0 off false disabled and parameter.name is rds.force_ssl require_secure_transport
      require_ssl tls
    - require_tls leaves true
  danger: lets a database take unencrypted connections
  says: With {it}, clients can connect to the database without TLS
  harmless: TLS becomes required.
  source: provider schema

- id: database-read-only
  rule: downtime
  types: [aws_db_parameter_group, aws_rds_cluster_parameter_group]
  when: parameter.value becomes 1 on true and parameter.name is read_only default_transaction_read_only
  danger: makes a database read-only
  says: The databases that use {it} refuse ordinary writes
  revert: undoes
  harmless: Writes are allowed again.
  source: MySQL and PostgreSQL manuals

- id: database-events-off
  rule: safeguard-off
  types: [aws_db_event_subscription, aws_docdb_event_subscription, aws_neptune_event_subscription, aws_redshift_event_subscription, aws_dms_event_subscription]
  when: enabled leaves true
  danger: mutes a database's events
  says: "{it} no longer tells anyone of its events, such as a failure or a failover"
  harmless: The subscription is switched on.
  source: provider schema
