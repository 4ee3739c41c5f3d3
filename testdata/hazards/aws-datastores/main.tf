variable "after" { type = bool }

resource "aws_dynamodb_table" "table-ttl" {
  for_each     = { flagged = var.after, harmless = !var.after }
  name         = "table-ttl-${each.key}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  ttl {
    enabled        = each.value
    attribute_name = "created_at"
  }
}

resource "aws_keyspaces_table" "table-default-ttl" {
  for_each             = { flagged = var.after ? 3600 : 864000, harmless = var.after ? 864000 : 3600 }
  keyspace_name        = "shop"
  table_name           = each.key
  default_time_to_live = each.value
  schema_definition {
    column {
      name = "id"
      type = "ascii"
    }
    partition_key { name = "id" }
  }
  ttl { status = "ENABLED" }
}

resource "aws_dynamodb_table" "table-replica" {
  for_each         = { flagged = !var.after, harmless = var.after }
  name             = "table-replica-${each.key}"
  billing_mode     = "PAY_PER_REQUEST"
  hash_key         = "id"
  stream_enabled   = true
  stream_view_type = "NEW_AND_OLD_IMAGES"
  attribute {
    name = "id"
    type = "S"
  }
  dynamic "replica" {
    for_each = each.value ? [1] : []
    content {
      region_name = "eu-west-1"
    }
  }
}

resource "aws_dynamodb_table" "table-index" {
  for_each = {
    flagged  = var.after ? ["keys"] : ["items", "keys"]
    harmless = var.after ? ["items", "keys"] : ["keys"]
  }
  name         = "table-index-${each.key}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  dynamic "global_secondary_index" {
    for_each = each.value
    content {
      name            = global_secondary_index.value
      hash_key        = "id"
      projection_type = "ALL"
    }
  }
}

resource "aws_dynamodb_table" "table-index-rebuilt" {
  for_each     = { flagged = var.after ? "ALL" : "KEYS_ONLY" }
  name         = "table-index-rebuilt-${each.key}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  global_secondary_index {
    name            = "by-id"
    hash_key        = "id"
    projection_type = each.value
  }
}

resource "aws_dynamodb_table" "table-index-rebuilt__harmless" {
  for_each     = { flagged = var.after }
  name         = "table-index-rebuilt-harmless-${each.key}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  dynamic "global_secondary_index" {
    for_each = each.value ? [1] : []
    content {
      name            = "by-id"
      hash_key        = "id"
      projection_type = "ALL"
    }
  }
}

resource "aws_dynamodb_table" "table-recovery" {
  for_each     = { flagged = !var.after, harmless = var.after }
  name         = "table-recovery-${each.key}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  point_in_time_recovery { enabled = each.value }
}

resource "aws_dynamodb_table" "table-recovery-period" {
  for_each     = { flagged = var.after ? 7 : 35, harmless = var.after ? 35 : 7 }
  name         = "table-recovery-period-${each.key}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  point_in_time_recovery {
    enabled                 = true
    recovery_period_in_days = each.value
  }
}

resource "aws_dynamodb_table" "table-stream" {
  for_each         = { flagged = !var.after, harmless = var.after }
  name             = "table-stream-${each.key}"
  billing_mode     = "PAY_PER_REQUEST"
  hash_key         = "id"
  stream_enabled   = each.value
  stream_view_type = each.value ? "NEW_IMAGE" : null
  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_timestreamwrite_table" "series-retention" {
  for_each      = { flagged = var.after ? 30 : 365, harmless = var.after ? 365 : 30 }
  database_name = "shop"
  table_name    = "series-retention-${each.key}"
  retention_properties {
    memory_store_retention_period_in_hours  = 6
    magnetic_store_retention_period_in_days = each.value
  }
}

resource "aws_elasticache_replication_group" "cache-backups-off" {
  for_each                 = { flagged = var.after ? 0 : 7, harmless = var.after ? 7 : 0, removed = var.after ? null : 7 }
  replication_group_id     = "cache-backups-off-${each.key}"
  description              = "Sessions"
  node_type                = "cache.t4g.small"
  snapshot_retention_limit = each.value
}

resource "aws_elasticache_replication_group" "cache-backup-retention" {
  for_each                 = { flagged = var.after ? 1 : 14, harmless = var.after ? 14 : 1 }
  replication_group_id     = "cache-backup-retention-${each.key}"
  description              = "Sessions"
  node_type                = "cache.t4g.small"
  snapshot_retention_limit = each.value
}

resource "aws_elasticache_replication_group" "cache-upgrade" {
  for_each             = { flagged = var.after ? "7.1" : "6.2" }
  replication_group_id = "cache-upgrade-${each.key}"
  description          = "Sessions"
  node_type            = "cache.t4g.small"
  engine               = "redis"
  engine_version       = each.value
}

resource "aws_elasticache_replication_group" "cache-upgrade__harmless" {
  for_each             = { flagged = var.after ? 1 : 1 }
  replication_group_id = "cache-upgrade-harmless-${each.key}"
  description          = "Sessions"
  node_type            = "cache.t4g.small"
  engine               = "redis"
  engine_version       = "7.1"
  tags                 = { Team = var.after ? "b" : "a" }
}

resource "aws_elasticache_replication_group" "cache-tls-required" {
  for_each                   = { flagged = var.after ? "required" : "preferred" }
  replication_group_id       = "cache-tls-required-${each.key}"
  description                = "Sessions"
  node_type                  = "cache.t4g.small"
  transit_encryption_enabled = true
  transit_encryption_mode    = each.value
}

resource "aws_elasticache_replication_group" "cache-tls-required__harmless" {
  for_each                   = { flagged = var.after }
  replication_group_id       = "cache-tls-required-harmless-${each.key}"
  description                = "Sessions"
  node_type                  = "cache.t4g.small"
  transit_encryption_mode    = each.value ? "preferred" : null
  transit_encryption_enabled = each.value
  engine_version             = "7.1"
}

resource "aws_elasticache_replication_group" "cache-tls-off" {
  for_each                   = { flagged = var.after ? "preferred" : "required" }
  replication_group_id       = "cache-tls-off-${each.key}"
  description                = "Sessions"
  node_type                  = "cache.t4g.small"
  transit_encryption_enabled = true
  transit_encryption_mode    = each.value
}

resource "aws_elasticache_replication_group" "cache-tls-off__harmless" {
  for_each             = { flagged = var.after ? 1 : 1 }
  replication_group_id = "cache-tls-off-harmless-${each.key}"
  description          = "Sessions"
  node_type            = "cache.t4g.small"
  tags                 = { Team = var.after ? "b" : "a" }
}

resource "aws_elasticache_replication_group" "store-anonymous" {
  for_each             = { flagged = var.after ? [] : ["app"], harmless = var.after ? ["app"] : [] }
  replication_group_id = "store-anonymous-${each.key}"
  description          = "Sessions"
  node_type            = "cache.t4g.small"
  user_group_ids       = each.value
}

resource "aws_elasticache_cluster" "cache-nodes" {
  for_each        = { flagged = var.after ? 1 : 4, harmless = var.after ? 4 : 1 }
  cluster_id      = "cache-nodes-${each.key}"
  engine          = "memcached"
  node_type       = "cache.t4g.small"
  num_cache_nodes = each.value
}

resource "aws_elasticache_replication_group" "last-replica" {
  for_each             = { flagged = var.after ? 1 : 3, harmless = var.after ? 2 : 3 }
  replication_group_id = "last-replica-${each.key}"
  description          = "Sessions"
  node_type            = "cache.t4g.small"
  num_cache_clusters   = each.value
}

resource "aws_opensearch_domain" "search-upgrade" {
  for_each       = { flagged = var.after ? "OpenSearch_2.19" : "OpenSearch_2.11" }
  domain_name    = substr("${each.key}-${md5("search-upgrade-${each.key}")}", 0, 20)
  engine_version = each.value
}

resource "aws_opensearch_domain" "search-upgrade__harmless" {
  for_each       = { flagged = var.after ? 1 : 1 }
  domain_name    = substr("${each.key}-${md5("search-upgrade-harmless-${each.key}")}", 0, 20)
  engine_version = "OpenSearch_2.11"
  tags           = { Team = var.after ? "b" : "a" }
}

resource "aws_opensearch_domain" "search-tls" {
  for_each    = { flagged = !var.after, harmless = var.after }
  domain_name = substr("${each.key}-${md5("search-tls-${each.key}")}", 0, 20)
  domain_endpoint_options { enforce_https = each.value }
}

resource "aws_mq_broker" "broker-restart" {
  for_each           = { flagged = var.after ? "mq.m5.xlarge" : "mq.m5.large" }
  broker_name        = "broker-restart-${each.key}"
  engine_type        = "ActiveMQ"
  engine_version     = "5.18"
  host_instance_type = each.value
  user {
    username = "app"
    password = "not-a-real-password"
  }
}

resource "aws_mq_broker" "broker-restart__harmless" {
  for_each           = { flagged = var.after ? 1 : 1 }
  broker_name        = "broker-restart-harmless-${each.key}"
  engine_type        = "ActiveMQ"
  engine_version     = "5.18"
  host_instance_type = "mq.m5.large"
  tags               = { Team = var.after ? "b" : "a" }
  user {
    username = "app"
    password = "not-a-real-password"
  }
}

resource "aws_mq_broker" "broker-public" {
  for_each            = var.after ? { flagged = true, harmless = false } : {}
  broker_name         = "broker-public-${each.key}"
  engine_type         = "ActiveMQ"
  engine_version      = "5.18"
  host_instance_type  = "mq.m5.large"
  publicly_accessible = each.value
  user {
    username = "app"
    password = "not-a-real-password"
  }
}

resource "aws_msk_cluster" "kafka-upgrade" {
  for_each               = { flagged = var.after ? "3.8.x" : "3.6.0" }
  cluster_name           = "kafka-upgrade-${each.key}"
  number_of_broker_nodes = 3
  kafka_version          = each.value
  broker_node_group_info {
    instance_type   = "kafka.m5.large"
    client_subnets  = ["subnet-1"]
    security_groups = ["sg-1"]
  }
}

resource "aws_msk_cluster" "kafka-upgrade__harmless" {
  for_each               = { flagged = var.after ? 6 : 3 }
  cluster_name           = "kafka-upgrade-harmless-${each.key}"
  kafka_version          = "3.6.0"
  number_of_broker_nodes = each.value
  broker_node_group_info {
    instance_type   = "kafka.m5.large"
    client_subnets  = ["subnet-1"]
    security_groups = ["sg-1"]
  }
}

resource "aws_msk_cluster" "kafka-storage-shrinks" {
  for_each               = { flagged = var.after ? 500 : 1000, harmless = var.after ? 1000 : 500 }
  cluster_name           = "kafka-storage-shrinks-${each.key}"
  kafka_version          = "3.6.0"
  number_of_broker_nodes = 3
  broker_node_group_info {
    instance_type   = "kafka.m5.large"
    client_subnets  = ["subnet-1"]
    security_groups = ["sg-1"]
    storage_info {
      ebs_storage_info { volume_size = each.value }
    }
  }
}

resource "aws_msk_cluster" "kafka-anonymous" {
  for_each               = { flagged = var.after, harmless = !var.after }
  cluster_name           = "kafka-anonymous-${each.key}"
  kafka_version          = "3.6.0"
  number_of_broker_nodes = 3
  broker_node_group_info {
    instance_type   = "kafka.m5.large"
    client_subnets  = ["subnet-1"]
    security_groups = ["sg-1"]
  }
  client_authentication {
    unauthenticated = each.value
    sasl { iam = true }
  }
}

resource "aws_msk_cluster" "kafka-plaintext" {
  for_each               = { flagged = var.after ? "TLS_PLAINTEXT" : "TLS", harmless = var.after ? "TLS" : "TLS_PLAINTEXT" }
  cluster_name           = "kafka-plaintext-${each.key}"
  kafka_version          = "3.6.0"
  number_of_broker_nodes = 3
  broker_node_group_info {
    instance_type   = "kafka.m5.large"
    client_subnets  = ["subnet-1"]
    security_groups = ["sg-1"]
  }
  encryption_info {
    encryption_in_transit { client_broker = each.value }
  }
}

resource "aws_sqs_queue" "queue-retention" {
  for_each                  = { flagged = var.after ? 3600 : 1209600, harmless = var.after ? 1209600 : 3600 }
  name                      = "queue-retention-${each.key}"
  message_retention_seconds = each.value
}

resource "aws_sns_topic_subscription" "dead-letters" {
  for_each       = { flagged = !var.after, harmless = var.after }
  topic_arn      = "arn:aws:sns:us-east-1:111111111111:dead-letters-${each.key}"
  protocol       = "sqs"
  endpoint       = "arn:aws:sqs:us-east-1:111111111111:orders"
  redrive_policy = each.value ? jsonencode({ deadLetterTargetArn = "arn:aws:sqs:us-east-1:111111111111:dead" }) : null
}

resource "aws_kinesis_stream" "stream-retention" {
  for_each         = { flagged = var.after ? 24 : 168, harmless = var.after ? 168 : 24 }
  name             = "stream-retention-${each.key}"
  shard_count      = 1
  retention_period = each.value
}

resource "aws_kinesis_stream" "messages-unencrypted" {
  for_each        = { flagged = !var.after, harmless = var.after }
  name            = "messages-unencrypted-${each.key}"
  shard_count     = 1
  encryption_type = each.value ? "KMS" : "NONE"
  kms_key_id      = each.value ? "alias/aws/kinesis" : null
}

resource "aws_sqs_queue" "messages-unencrypted__harmless" {
  for_each                = { flagged = !var.after, harmless = var.after }
  name                    = "messages-unencrypted-harmless-${each.key}"
  sqs_managed_sse_enabled = each.value ? true : null
  kms_master_key_id       = each.value ? null : "alias/orders"
}

resource "aws_cloudwatch_log_group" "log-retention" {
  for_each = {
    flagged          = var.after ? 7 : 365
    harmless         = var.after ? 365 : 7
    limited          = var.after ? 30 : 0
    harmless-forever = var.after ? 0 : 30
  }
  name              = "log-retention-${each.key}"
  retention_in_days = each.value
}

resource "aws_msk_configuration" "kafka-retention" {
  for_each = { shorter = [168, 12], limited = [-1, 720], harmless-longer = [12, 168], harmless-unlimited = [168, -1] }

  name              = "kafka-retention-${each.key}"
  server_properties = "num.io.threads=${var.after ? 4 : 8}\r\nlog.retention.hours = ${each.value[var.after ? 1 : 0]}\r\n"
}

resource "aws_msk_topic" "kafka-retention" {
  for_each = { risky = ["604800000", "3600000"], harmless = ["3600000", "604800000"] }

  name               = "kafka-retention-${each.key}"
  cluster_arn        = "arn:aws:kafka:us-east-1:111111111111:cluster/shop/1"
  partition_count    = 3
  replication_factor = 3
  configs            = jsonencode({ "retention.ms" = each.value[var.after ? 1 : 0] })
}

resource "aws_msk_topic" "kafka-compaction" {
  for_each = { risky = ["compact", "delete"], harmless = ["delete", "compact"] }

  name               = "kafka-compaction-${each.key}"
  cluster_arn        = "arn:aws:kafka:us-east-1:111111111111:cluster/shop/1"
  partition_count    = 3
  replication_factor = 3
  configs            = jsonencode({ "cleanup.policy" = each.value[var.after ? 1 : 0] })
}

resource "aws_elasticache_user" "cache-user-open" {
  for_each = { risky = [false, true], harmless = [true, false] }

  user_id              = "cache-user-open-${each.key}"
  user_name            = "app"
  engine               = "redis"
  access_string        = "on ~* +@all"
  no_password_required = each.value[var.after ? 1 : 0]
}
