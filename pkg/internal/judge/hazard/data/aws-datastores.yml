- id: table-ttl
  rule: data-expiry
  types: [aws_dynamodb_table]
  when:
    - ttl.enabled becomes true
    - ttl.attribute_name changes and ttl.enabled is true and ttl.enabled was true
  danger: expires a table's items
  says: Items of {it} whose TTL attribute holds a time in the past are deleted within days
  safer: Check that the attribute holds the time of expiry, and not of creation, and take a backup first.
  harmless: The table is new, or its TTL is switched off.
  source: AWS API reference

- id: table-default-ttl
  rule: data-expiry
  types: [aws_keyspaces_table]
  when: default_time_to_live falls
  forever: [0, unset]
  danger: expires a table's rows
  says: Rows that are written to {it} from now on are deleted when they reach the new age
  harmless: Rows are kept longer.
  source: provider schema

- id: table-replica
  rule: data-loss
  types: [aws_dynamodb_table]
  when: replica.region_name loses
  danger: deletes a table's replica
  says: The copy of {it} in another region is deleted with all its items, and clients there lose the table
  revert: none
  safer: Move the clients in that region first.
  harmless: A replica is added.
  source: AWS API reference

- id: table-index
  rule: downtime
  types: [aws_dynamodb_table]
  when: global_secondary_index.name loses
  danger: deletes a table's index
  says: An index of {it} is deleted at the apply, and queries that use it fail until it is built again
  revert: none
  safer: Deploy the code that no longer uses the index first.
  harmless: An index is added.
  source: AWS API reference

- id: table-index-rebuilt
  rule: downtime
  types: [aws_dynamodb_table]
  when: >-
    global_secondary_index.projection_type | global_secondary_index.hash_key | global_secondary_index.range_key
    changes and global_secondary_index.name was set and global_secondary_index.name is set and
    global_secondary_index.hash_key is set and global_secondary_index.hash_key was set
  unless: global_secondary_index.name changes
  danger: rebuilds a table's index
  says: An index of {it} is deleted and built again, and queries that use it fail meanwhile
  safer: Add the new index under another name, and remove the old one once nothing uses it.
  harmless: An index is added.
  source: AWS API reference

- id: table-recovery
  rule: safeguard-off
  types: [aws_dynamodb_table, aws_dynamodb_table_replica, aws_keyspaces_table]
  when:
    - point_in_time_recovery.enabled | point_in_time_recovery leaves true
    - point_in_time_recovery.status leaves ENABLED
    - replica.point_in_time_recovery leaves true and replica.region_name is set
  danger: switches off a table's backups
  says: "{it} can no longer be restored to a point in time, and its present history is dropped"
  revert: loses
  safer: Take an on-demand backup first.
  harmless: Recovery is switched on.
  source: AWS API reference

- id: table-recovery-period
  rule: data-expiry
  types: [aws_dynamodb_table]
  when: point_in_time_recovery.recovery_period_in_days falls and point_in_time_recovery.enabled is true
  danger: shortens how long a table's backups are kept
  says: The restore points of {it} that are older than the new period are dropped at the apply
  harmless: The period gets longer.
  source: AWS API reference

- id: table-stream
  rule: downtime
  types: [aws_dynamodb_table]
  when:
    - stream_enabled leaves true
    - stream_view_type changes and stream_enabled was true and stream_enabled is true
  danger: ends a table's stream
  says: The present stream of {it} ends, and its consumers get no more changes from it
  revert: cannot
  harmless: A stream is switched on.
  source: provider schema

- id: series-retention
  rule: data-expiry
  types: [aws_timestreamwrite_table, aws_prometheus_workspace_configuration]
  when: retention_properties.magnetic_store_retention_period_in_days | retention_period_in_days falls
  danger: shortens how long measurements are kept
  says: Under {it}, measurements that are older than the new retention are deleted
  safer: Export what must be kept first.
  harmless: The retention gets longer.
  source: AWS API reference

- id: cache-backups-off
  rule: safeguard-off
  types:
    [aws_elasticache_replication_group, aws_elasticache_cluster, aws_elasticache_serverless_cache, aws_memorydb_cluster]
  when: snapshot_retention_limit falls and snapshot_retention_limit is blank
  default: 0
  danger: switches off a cache's backups
  says: "{it} is no longer backed up"
  revert: none
  safer: Take a manual snapshot first, unless it can start empty.
  harmless: Backups are switched on.
  source: AWS API reference

- id: cache-backup-retention
  rule: data-expiry
  types:
    [aws_elasticache_replication_group, aws_elasticache_cluster, aws_elasticache_serverless_cache, aws_memorydb_cluster]
  when: snapshot_retention_limit falls and snapshot_retention_limit is >0
  danger: shortens how long a cache's backups are kept
  says: The automatic snapshots of {it} that are older than the new retention are deleted
  harmless: The retention gets longer.
  source: AWS API reference

- id: cache-upgrade
  rule: irreversible
  types:
    [aws_elasticache_replication_group, aws_elasticache_cluster, aws_elasticache_serverless_cache, aws_memorydb_cluster,
     aws_elasticache_global_replication_group]
  when: engine_version | major_engine_version upgrades 2
  danger: upgrades a cache for good
  says: "{it} moves to a new version, and only a new cluster can have the old one again"
  safer: Try the clients against the new version first.
  harmless: The version stays.
  source: AWS API reference

- id: cache-tls-required
  rule: downtime
  types: [aws_elasticache_replication_group]
  when: transit_encryption_mode becomes required
  danger: locks out a cache's clients
  says: "{it} refuses clients that connect without TLS"
  revert: undoes
  safer: Move every client to TLS while the mode is `preferred`.
  harmless: Both kinds of connection are allowed.
  source: AWS API reference

- id: cache-tls-off
  rule: safeguard-off
  types: [aws_elasticache_replication_group]
  when:
    - transit_encryption_enabled leaves true
    - transit_encryption_mode becomes preferred and transit_encryption_mode was required
  danger: lets a cache take unencrypted connections
  says: Clients can connect to {it} without TLS
  harmless: Encryption in transit is switched on.
  source: provider schema

- id: store-anonymous
  rule: exposure
  types: [aws_elasticache_replication_group, aws_memorydb_cluster, aws_opensearch_domain]
  when:
    - auth_token leaves set and user_group_ids is unset and auth_token_update_strategy is DELETE
    - user_group_ids leaves set and auth_token is unset
    - acl_name becomes open-access
    - advanced_security_options.anonymous_auth_enabled becomes true and advanced_security_options.enabled was true
  danger: removes a data store's authentication
  says: Whoever can reach {it} can use it without signing in
  harmless: Authentication becomes required.
  source: provider schema

- id: cache-nodes
  rule: downtime
  types: [aws_elasticache_cluster]
  when: num_cache_nodes falls
  immediate: apply_immediately
  danger: removes a cache's nodes
  says: "{it} loses nodes {when}, and the keys on them"
  revert: none
  harmless: Nodes are added.
  source: AWS API reference

- id: last-replica
  rule: safeguard-off
  types:
    [aws_elasticache_replication_group, aws_memorydb_cluster, aws_dax_cluster, aws_opensearch_domain,
     aws_elasticsearch_domain]
  when:
    - >-
      num_cache_clusters | replication_factor | cluster_config.instance_count falls and num_cache_clusters |
      replication_factor | cluster_config.instance_count is 1
    - replicas_per_node_group | num_replicas_per_shard falls and replicas_per_node_group | num_replicas_per_shard is 0
  danger: removes a cluster's last replica
  says: "{it} keeps no second copy of its data, so the failure of one node takes it down"
  harmless: A replica remains.
  source: provider schema

- id: search-upgrade
  rule: irreversible
  types: [aws_opensearch_domain, aws_elasticsearch_domain]
  when:
    - engine_version | elasticsearch_version upgrades 2
    - engine_version leaves /^Elasticsearch/
  danger: upgrades a search domain for good
  says: "{it} is upgraded in place, and only a new domain can have the old version again"
  safer: Take a manual snapshot, and try the clients against the new version first.
  harmless: The version stays.
  source: provider schema

- id: search-tls
  rule: safeguard-off
  types: [aws_opensearch_domain, aws_elasticsearch_domain]
  when: domain_endpoint_options.enforce_https becomes false and domain_endpoint_options.enforce_https was true
  danger: lets a search domain take unencrypted connections
  says: Clients can connect to {it} without TLS
  harmless: HTTPS becomes required.
  source: provider schema

- id: broker-restart
  rule: downtime
  types: [aws_mq_broker]
  when:
    - host_instance_type changes
    - engine_version upgrades 2
  immediate: apply_immediately
  danger: restarts a message broker
  says: "{it} restarts {when}, and its clients lose their connections"
  harmless: The instance type and the version stay.
  source: CloudFormation user guide

- id: broker-public
  rule: exposure
  types: [aws_mq_broker, aws_msk_cluster]
  actions: [create, update, replace]
  when:
    - publicly_accessible becomes true
    - broker_node_group_info.connectivity_info.public_access.type becomes SERVICE_PROVIDED_EIPS
  danger: makes a message broker public
  says: "{it} gets an address on the internet"
  harmless: It stays private.
  source: provider schema

- id: kafka-upgrade
  rule: irreversible
  types: [aws_msk_cluster]
  when: kafka_version upgrades 2
  danger: upgrades a Kafka cluster for good
  says: The brokers of {it} restart one by one on a new version, which cannot be taken back
  revert: none
  harmless: The version stays.
  source: provider schema

- id: kafka-storage-shrinks
  rule: will-fail
  types: [aws_msk_cluster]
  when: broker_node_group_info.storage_info.ebs_storage_info.volume_size falls
  danger: shrinks a disk that can only grow
  says: AWS refuses to shrink the disks of {it}
  safer: Keep the present size.
  harmless: The disks grow.
  source: provider schema

- id: kafka-anonymous
  rule: exposure
  types: [aws_msk_cluster]
  when: client_authentication.unauthenticated becomes true and client_authentication was filled
  danger: lets anyone use a Kafka cluster
  says: Whoever can reach {it} can connect without signing in
  harmless: Authentication becomes required.
  source: provider schema

- id: kafka-plaintext
  rule: safeguard-off
  types: [aws_msk_cluster]
  when: >-
    encryption_info.encryption_in_transit.client_broker becomes PLAINTEXT TLS_PLAINTEXT and
    encryption_info.encryption_in_transit.client_broker was TLS
  danger: lets a Kafka cluster take unencrypted connections
  says: Clients can connect to {it} without TLS
  harmless: TLS becomes required.
  source: provider schema

- id: queue-retention
  rule: data-expiry
  types: [aws_sqs_queue]
  when: message_retention_seconds falls
  danger: shortens how long a queue's messages are kept
  says: Messages in {it} that are older than the new retention are deleted within minutes
  safer: Work off the backlog first.
  harmless: The retention gets longer.
  source: AWS API reference

- id: dead-letters
  rule: safeguard-off
  types: [aws_sqs_queue, aws_sns_topic_subscription, aws_lambda_function, aws_cloudwatch_event_target]
  when: dead_letter_config | redrive_policy leaves set
  danger: removes a dead-letter queue
  says: What {it} fails to deliver or process is no longer set aside, and is lost in the end
  harmless: A dead-letter queue is added.
  source: provider schema

- id: stream-retention
  rule: data-expiry
  types: [aws_kinesis_stream, aws_kinesis_video_stream]
  when: retention_period | data_retention_in_hours falls
  danger: shortens how long a stream's records are kept
  says: Records in {it} that are older than the new retention can no longer be read
  safer: Let every consumer catch up first.
  harmless: The retention gets longer.
  source: AWS API reference

- id: messages-unencrypted
  rule: safeguard-off
  types: [aws_kinesis_stream, aws_sqs_queue, aws_sns_topic, aws_kinesis_firehose_delivery_stream]
  when:
    - encryption_type leaves KMS
    - kms_master_key_id leaves set and sqs_managed_sse_enabled is not true
    - sqs_managed_sse_enabled leaves true and kms_master_key_id is unset
    - server_side_encryption.enabled leaves true
  danger: switches off encryption at rest
  says: New messages in {it} are stored unencrypted
  harmless: Encryption is switched on, or moves to another key.
  source: provider schema

- id: log-retention
  rule: data-expiry
  types:
    [aws_cloudwatch_log_group, aws_cloudwatch_event_archive, aws_cloudtrail_event_data_store,
     aws_config_retention_configuration]
  when: retention_in_days | retention_days | retention_period | retention_period_in_days falls
  forever: [0, unset]
  danger: shortens how long logs are kept
  says: Under {it}, events that are older than the new retention are deleted within days
  safer: Export what must be kept first.
  harmless: The retention gets longer, or the log is new.
  source: AWS API reference

- id: kafka-retention
  rule: data-expiry
  types: [aws_msk_topic, aws_msk_configuration]
  when: configs | server_properties lowers /^(log\.)?retention\.(ms|minutes|hours|bytes)$/
  forever: [-1]
  danger: shortens how long Kafka keeps records
  says: Where {it} applies, Kafka deletes the records beyond the new retention
  safer: Let every consumer catch up first.
  harmless: The retention gets longer.
  source: Kafka manual

- id: kafka-compaction
  rule: data-expiry
  types: [aws_msk_topic]
  when: configs leaves /"cleanup\.policy"\s*:\s*"compact"/
  danger: ends the compaction of a topic
  says: "{it} no longer keeps the last record of each key, and deletes all that are beyond its retention"
  harmless: The topic becomes compacted.
  source: Kafka manual

- id: cache-user-open
  rule: exposure
  types: [aws_elasticache_user]
  when:
    - no_password_required becomes true
    - authentication_mode.type becomes no-password-required and authentication_mode.type was password iam
  unless: access_string is /^off\b/
  danger: takes the password off a cache user
  says: Whoever reaches the cache can sign in as {it} without a password
  harmless: A password is required, or the user is switched off.
  source: provider schema
