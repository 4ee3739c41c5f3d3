variable "after" { type = bool }

resource "aws_db_instance" "database-backups-off" {
  for_each                = { flagged = var.after ? 0 : 14, harmless = var.after ? 14 : 7 }
  identifier              = "database-backups-off-${each.key}"
  engine                  = "postgres"
  instance_class          = "db.t3.medium"
  allocated_storage       = 20
  backup_retention_period = each.value
}

resource "aws_db_instance" "database-backups-off__harmless-replica" {
  for_each                = { flagged = var.after ? 0 : 7 }
  identifier              = "database-backups-off-harmless-replica-${each.key}"
  instance_class          = "db.t3.medium"
  allocated_storage       = 20
  engine                  = null
  replicate_source_db     = "shop"
  backup_retention_period = each.value
}

resource "aws_db_instance" "database-backups-on" {
  for_each                = { flagged = var.after ? 7 : 0, harmless = var.after ? 14 : 7 }
  identifier              = "database-backups-on-${each.key}"
  engine                  = "postgres"
  instance_class          = "db.t3.medium"
  allocated_storage       = 20
  backup_retention_period = each.value
}

resource "aws_rds_cluster" "database-backup-retention" {
  for_each                = { flagged = var.after ? 1 : 35, harmless = var.after ? 35 : 1 }
  cluster_identifier      = "database-backup-retention-${each.key}"
  engine                  = "aurora-postgresql"
  backup_retention_period = each.value
}

resource "aws_redshift_cluster" "database-backup-retention__redshift" {
  for_each                            = { flagged = var.after ? 0 : 7, harmless = var.after ? 7 : 0 }
  cluster_identifier                  = "database-backup-retention-redshift-${each.key}"
  node_type                           = "ra3.xlplus"
  automated_snapshot_retention_period = each.value
}

resource "aws_lightsail_database" "database-backups-disabled" {
  for_each                 = { flagged = !var.after, harmless = var.after }
  relational_database_name = "database-backups-disabled-${each.key}"
  blueprint_id             = "mysql_8_0"
  bundle_id                = "micro_2_0"
  master_database_name     = "shop"
  master_username          = "app"
  master_password          = "not-a-real-password"
  backup_retention_enabled = each.value
}

resource "aws_rds_cluster" "database-backtrack" {
  for_each           = { flagged = var.after ? 0 : 3600, harmless = var.after ? 7200 : 3600 }
  cluster_identifier = "database-backtrack-${each.key}"
  engine             = "aurora-mysql"
  backtrack_window   = each.value
}

resource "aws_db_instance" "database-resize" {
  for_each          = { flagged = var.after ? "db.m6g.large" : "db.t3.medium" }
  identifier        = "database-resize-${each.key}"
  engine            = "postgres"
  allocated_storage = 20
  apply_immediately = true
  instance_class    = each.value
}

resource "aws_rds_cluster_instance" "database-resize__member" {
  for_each           = { flagged = var.after ? "db.r6g.xlarge" : "db.r6g.large" }
  identifier         = "database-resize-member-${each.key}"
  cluster_identifier = "shop"
  engine             = "aurora-postgresql"
  instance_class     = each.value
}

resource "aws_db_instance" "database-resize__harmless" {
  for_each                = { flagged = var.after ? "db.m6g.large" : "db.t3.medium" }
  identifier              = "database-resize-harmless-${each.key}"
  engine                  = "postgres"
  allocated_storage       = 20
  backup_retention_period = 7
  instance_class          = each.value
  blue_green_update { enabled = true }
}

resource "aws_db_instance" "database-major-upgrade" {
  for_each                    = { flagged = var.after ? "16.4" : "14.12", harmless = var.after ? "14" : "14.12" }
  identifier                  = "database-major-upgrade-${each.key}"
  engine                      = "postgres"
  instance_class              = "db.t3.medium"
  allocated_storage           = 20
  allow_major_version_upgrade = true
  engine_version              = each.value
}

resource "aws_db_instance" "database-major-upgrade__mysql" {
  for_each                    = { flagged = var.after ? "8.4.3" : "8.0.39" }
  identifier                  = "database-major-upgrade-mysql-${each.key}"
  instance_class              = "db.t3.medium"
  allocated_storage           = 20
  engine                      = "mysql"
  allow_major_version_upgrade = true
  engine_version              = each.value
}

resource "aws_db_instance" "database-major-switchover" {
  for_each                    = { flagged = var.after ? "16.4" : "14.12", harmless = var.after ? "14.13" : "14.12" }
  identifier                  = "database-major-switchover-${each.key}"
  engine                      = "postgres"
  instance_class              = "db.t3.medium"
  allocated_storage           = 20
  allow_major_version_upgrade = true
  backup_retention_period     = 7
  engine_version              = each.value
  blue_green_update { enabled = true }
}

resource "aws_db_instance" "database-minor-upgrade" {
  for_each          = { flagged = var.after ? "16.4" : "16.3", harmless = var.after ? "16" : "16.3" }
  identifier        = "database-minor-upgrade-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  engine_version    = each.value
}

resource "aws_db_instance" "database-upgrade-not-allowed" {
  for_each          = { flagged = var.after ? "16.4" : "14.12", harmless = var.after ? "14" : "14.12" }
  identifier        = "database-upgrade-not-allowed-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  engine_version    = each.value
}

resource "aws_db_instance" "database-downgrade" {
  for_each          = { flagged = var.after ? "16.3" : "16.4", harmless = var.after ? "16" : "16.4" }
  identifier        = "database-downgrade-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  engine_version    = each.value
}

resource "aws_db_instance" "database-storage-shrinks" {
  for_each          = { flagged = var.after ? 50 : 100, harmless = var.after ? 100 : 50 }
  identifier        = "database-storage-shrinks-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = each.value
}

resource "aws_db_instance" "database-storage-grows" {
  for_each          = { flagged = var.after ? 50 : 20 }
  identifier        = "database-storage-grows-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = each.value
}

resource "aws_db_instance" "database-storage-grows__harmless" {
  for_each              = { flagged = var.after ? 200 : 100 }
  identifier            = "database-storage-grows-harmless-${each.key}"
  engine                = "postgres"
  instance_class        = "db.t3.medium"
  allocated_storage     = 20
  max_allocated_storage = each.value
}

resource "aws_db_instance" "database-storage-leaps" {
  for_each          = { flagged = var.after ? 1000 : 100, harmless = var.after ? 200 : 100 }
  identifier        = "database-storage-leaps-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = each.value
}

resource "aws_db_instance" "database-port" {
  for_each          = { flagged = var.after ? 5433 : 5432 }
  identifier        = "database-port-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  port              = each.value
}

resource "aws_db_instance" "database-port__harmless" {
  for_each          = { flagged = var.after ? 1 : 1 }
  identifier        = "database-port-harmless-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  tags              = { Team = var.after ? "b" : "a" }
}

resource "aws_db_instance" "database-rename" {
  for_each          = { flagged = var.after ? "orders-main" : "orders" }
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  identifier        = each.value
}

resource "aws_db_instance" "database-rename__harmless" {
  for_each          = { flagged = var.after ? 1 : 1 }
  identifier        = "database-rename-harmless-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  tags              = { Team = var.after ? "b" : "a" }
}

resource "aws_db_instance" "database-subnets" {
  for_each             = { flagged = var.after ? "new" : "old" }
  identifier           = "database-subnets-${each.key}"
  engine               = "postgres"
  instance_class       = "db.t3.medium"
  allocated_storage    = 20
  db_subnet_group_name = each.value
}

resource "aws_db_instance" "database-subnets__harmless" {
  for_each          = { flagged = var.after ? 1 : 1 }
  identifier        = "database-subnets-harmless-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  tags              = { Team = var.after ? "b" : "a" }
}

resource "aws_db_instance" "database-certificate" {
  for_each           = { flagged = var.after ? "rds-ca-rsa2048-g1" : "rds-ca-2019" }
  identifier         = "database-certificate-${each.key}"
  engine             = "postgres"
  instance_class     = "db.t3.medium"
  allocated_storage  = 20
  ca_cert_identifier = each.value
}

resource "aws_db_instance" "database-certificate__harmless" {
  for_each          = { flagged = var.after ? 1 : 1 }
  identifier        = "database-certificate-harmless-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  tags              = { Team = var.after ? "b" : "a" }
}

resource "aws_db_instance" "database-storage-type" {
  for_each          = { flagged = var.after ? "gp3" : "standard", harmless = var.after ? "gp3" : "gp2" }
  identifier        = "database-storage-type-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  storage_type      = each.value
}

resource "aws_db_instance" "database-promotion" {
  for_each            = { flagged = var.after ? null : "shop" }
  identifier          = "database-promotion-${each.key}"
  engine              = "postgres"
  instance_class      = "db.t3.medium"
  allocated_storage   = 20
  replicate_source_db = each.value
}

resource "aws_db_instance" "database-promotion__harmless" {
  for_each            = { flagged = var.after ? 1 : 1 }
  identifier          = "database-promotion-harmless-${each.key}"
  instance_class      = "db.t3.medium"
  allocated_storage   = 20
  engine              = null
  replicate_source_db = "shop"
  tags                = { Team = var.after ? "b" : "a" }
}

resource "aws_db_instance" "database-secret" {
  for_each                    = { flagged = var.after ? null : true, harmless = var.after ? true : null }
  identifier                  = "database-secret-${each.key}"
  engine                      = "postgres"
  instance_class              = "db.t3.medium"
  allocated_storage           = 20
  manage_master_user_password = each.value
}

resource "aws_db_instance" "database-iam-login" {
  for_each                            = { flagged = !var.after, harmless = var.after }
  identifier                          = "database-iam-login-${each.key}"
  engine                              = "postgres"
  instance_class                      = "db.t3.medium"
  allocated_storage                   = 20
  iam_database_authentication_enabled = each.value
}

resource "aws_rds_instance_state" "database-stopped" {
  for_each   = { flagged = var.after ? "stopped" : "available", harmless = var.after ? "available" : "stopped" }
  identifier = "database-stopped-${each.key}"
  state      = each.value
}

resource "aws_db_instance" "standby-removed" {
  for_each          = { flagged = !var.after, harmless = var.after }
  identifier        = "standby-removed-${each.key}"
  engine            = "postgres"
  instance_class    = "db.t3.medium"
  allocated_storage = 20
  multi_az          = each.value
}

resource "aws_elasticache_replication_group" "standby-removed__cache" {
  for_each                   = { flagged = !var.after, harmless = var.after }
  replication_group_id       = "standby-removed-cache-${each.key}"
  description                = "Sessions"
  node_type                  = "cache.t4g.small"
  num_cache_clusters         = 2
  automatic_failover_enabled = each.value
}

resource "aws_db_instance" "database-public" {
  for_each            = { flagged = var.after, harmless = !var.after }
  identifier          = "database-public-${each.key}"
  engine              = "postgres"
  instance_class      = "db.t3.medium"
  allocated_storage   = 20
  publicly_accessible = each.value
}

resource "aws_db_instance" "database-public__new" {
  for_each            = var.after ? { flagged = true, harmless = false } : {}
  identifier          = "database-public-new-${each.key}"
  engine              = "postgres"
  instance_class      = "db.t3.medium"
  allocated_storage   = 20
  publicly_accessible = each.value
}

resource "aws_redshift_cluster" "warehouse-resize" {
  for_each           = { flagged = var.after ? 2 : 4, harmless = var.after ? 4 : 2 }
  cluster_identifier = "warehouse-resize-${each.key}"
  node_type          = "ra3.xlplus"
  number_of_nodes    = each.value
}

resource "aws_redshift_cluster" "warehouse-decrypted" {
  for_each           = { flagged = !var.after, harmless = var.after }
  cluster_identifier = "warehouse-decrypted-${each.key}"
  node_type          = "ra3.xlplus"
  encrypted          = each.value
}

resource "aws_db_instance" "database-logs" {
  for_each = {
    flagged  = var.after ? ["error"] : ["audit", "error"]
    harmless = var.after ? ["audit"] : ["audit", "slowquery"]
  }
  identifier                      = "database-logs-${each.key}"
  instance_class                  = "db.t3.medium"
  allocated_storage               = 20
  engine                          = "mysql"
  enabled_cloudwatch_logs_exports = each.value
}

resource "aws_db_parameter_group" "database-tls-optional" {
  for_each = { flagged = var.after ? "0" : "1", harmless = var.after ? "1" : "0" }
  name     = "database-tls-optional-${each.key}"
  family   = "postgres16"
  parameter {
    name  = "rds.force_ssl"
    value = each.value
  }
}

resource "aws_db_parameter_group" "database-read-only" {
  for_each = { risky = ["0", "1"], harmless = ["1", "0"] }

  name   = "database-read-only-${each.key}"
  family = "mysql8.0"
  parameter {
    name  = "read_only"
    value = each.value[var.after ? 1 : 0]
  }
}

resource "aws_db_event_subscription" "database-events-off" {
  for_each = { risky = [true, false], harmless = [false, true] }

  name      = "database-events-off-${each.key}"
  sns_topic = "arn:aws:sns:us-east-1:111111111111:alerts"
  enabled   = each.value[var.after ? 1 : 0]
}
