variable "after" { type = bool }

resource "aws_s3_bucket_lifecycle_configuration" "bucket-expiry" {
  for_each = {
    shorter          = { days = [365, 1], prefix = ["logs/", "logs/"] }
    wider            = { days = [30, 30], prefix = ["logs/tmp/", "logs/"] }
    harmless-longer  = { days = [30, 365], prefix = ["logs/", "logs/"] }
    harmless-smaller = { days = [30, 30], prefix = ["logs/", "logs/tmp/"] }
  }
  bucket = "expiry-${each.key}"
  rule {
    id     = "expire"
    status = "Enabled"
    filter { prefix = each.value.prefix[var.after ? 1 : 0] }
    expiration { days = each.value.days[var.after ? 1 : 0] }
  }
}

resource "aws_s3_bucket" "beside-new" {
  count  = var.after ? 1 : 0
  bucket = "fresh"
}

resource "aws_s3_bucket_lifecycle_configuration" "bucket-expiry__created" {
  for_each = var.after ? { existing = "old", harmless = aws_s3_bucket.beside-new[0].bucket } : {}
  bucket   = each.value
  rule {
    id     = "expire"
    status = "Enabled"
    filter {}
    expiration { days = 7 }
  }
}

resource "aws_s3_bucket_versioning" "bucket-versioning" {
  for_each = { off = !var.after, harmless = var.after }
  bucket   = "versioning-${each.key}"
  versioning_configuration { status = each.value ? "Enabled" : "Suspended" }
}

resource "aws_s3_bucket_lifecycle_configuration" "bucket-expiry__harmless-respelled" {
  for_each = { flagged = !var.after }
  bucket   = "bucket-expiry-harmless-respelled-${each.key}"
  rule {
    id     = "expire"
    status = "Enabled"
    prefix = each.value ? "logs/" : null
    dynamic "filter" {
      for_each = !each.value ? [1] : []
      content {
        prefix = "logs/"
      }
    }
    expiration { days = 30 }
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "bucket-expiry__added" {
  for_each = {
    flagged            = var.after ? ["uploads", "logs"] : ["uploads"]
    harmless           = var.after ? ["uploads", "logs"] : ["logs"]
    harmless-removed   = var.after ? ["uploads"] : ["logs", "uploads"]
    harmless-reordered = var.after ? ["uploads", "logs"] : ["logs", "uploads"]
  }
  bucket = "bucket-expiry-added-${each.key}"
  dynamic "rule" {
    for_each = each.value
    content {
      id     = rule.value
      status = "Enabled"
      filter { prefix = rule.value == "logs" ? "logs/" : "" }
      dynamic "expiration" {
        for_each = rule.value == "logs" ? [1] : []
        content { days = 30 }
      }
      dynamic "abort_incomplete_multipart_upload" {
        for_each = rule.value == "uploads" ? [1] : []
        content { days_after_initiation = 7 }
      }
    }
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "bucket-version-expiry" {
  for_each = { flagged = var.after ? 1 : 90, harmless = var.after ? 90 : 1 }
  bucket   = "bucket-version-expiry-${each.key}"
  rule {
    id     = "history"
    status = "Enabled"
    filter {}
    noncurrent_version_expiration { noncurrent_days = each.value }
  }
}

resource "aws_s3_bucket" "bucket-inline-expiry" {
  for_each = { flagged = var.after ? 7 : 365, harmless = var.after ? 365 : 7 }
  bucket   = "bucket-inline-expiry-${each.key}"
  lifecycle_rule {
    id      = "expire"
    enabled = true
    expiration { days = each.value }
  }
}

resource "aws_s3_bucket_versioning" "bucket-versioning-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  bucket   = "bucket-versioning-deleted-${each.key}"
  versioning_configuration { status = var.after || each.key == "deleted" ? "Enabled" : "Suspended" }
}

resource "aws_s3_bucket_versioning" "bucket-mfa-delete" {
  for_each = { flagged = var.after ? "Disabled" : "Enabled", harmless = var.after ? "Enabled" : "Disabled" }
  bucket   = "bucket-mfa-delete-${each.key}"
  versioning_configuration {
    status     = "Enabled"
    mfa_delete = each.value
  }
}

resource "aws_s3_bucket_replication_configuration" "bucket-replication" {
  for_each = { flagged = var.after ? "Disabled" : "Enabled", harmless = var.after ? "Enabled" : "Disabled" }
  bucket   = "bucket-replication-${each.key}"
  role     = "arn:aws:iam::111111111111:role/app"
  rule {
    id     = "copy"
    status = each.value
    destination { bucket = "arn:aws:s3:::copy" }
  }
}

resource "aws_s3_bucket_logging" "bucket-safeguard-deleted" {
  for_each      = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  bucket        = "bucket-safeguard-deleted-${each.key}"
  target_bucket = "logs"
  target_prefix = var.after ? "b/" : "a/"
}

resource "aws_s3_bucket_public_access_block" "bucket-public-block" {
  for_each                = { flagged = !var.after, harmless = var.after }
  bucket                  = "bucket-public-block-${each.key}"
  block_public_policy     = each.value
  restrict_public_buckets = each.value
}

resource "aws_s3_bucket_public_access_block" "bucket-public-block-open" {
  for_each                = var.after ? { flagged = false, harmless = true } : {}
  bucket                  = "bucket-public-block-open-${each.key}"
  block_public_policy     = each.value
  restrict_public_buckets = each.value
}

resource "aws_s3_bucket_public_access_block" "bucket-public-block-deleted" {
  for_each            = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  bucket              = "bucket-public-block-deleted-${each.key}"
  block_public_policy = true
  block_public_acls   = var.after
}

resource "aws_s3_bucket_acl" "bucket-public-acl" {
  for_each = {
    flagged  = var.after ? "public-read" : "private"
    harmless = var.after ? "private" : "public-read"
  }
  bucket = "bucket-public-acl-${each.key}"
  acl    = each.value
}

resource "aws_s3_bucket_object_lock_configuration" "bucket-compliance-lock" {
  for_each = var.after ? { flagged = "COMPLIANCE", harmless = "GOVERNANCE" } : {}
  bucket   = "bucket-compliance-lock-${each.key}"
  rule {
    default_retention {
      mode  = each.value
      years = 7
    }
  }
}

resource "aws_s3_bucket_object_lock_configuration" "bucket-lock-weakened" {
  for_each = { flagged = var.after ? 1 : 365, harmless = var.after ? 365 : 1 }
  bucket   = "bucket-lock-weakened-${each.key}"
  rule {
    default_retention {
      mode = "GOVERNANCE"
      days = each.value
    }
  }
}

resource "aws_s3_object" "object-compliance-lock" {
  for_each                      = var.after ? { flagged = "COMPLIANCE", harmless = "GOVERNANCE" } : {}
  bucket                        = "records"
  key                           = each.key
  object_lock_mode              = each.value
  object_lock_retain_until_date = "2040-01-01T00:00:00Z"
}

resource "aws_ecr_lifecycle_policy" "image-expiry" {
  for_each   = { flagged = var.after ? 3 : 100, harmless = var.after ? 100 : 3 }
  repository = "image-expiry-${each.key}"
  policy = jsonencode({ rules = [{
    rulePriority = 1
    selection    = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = each.value }
    action       = { type = "expire" }
  }] })
}

resource "aws_ecr_repository" "image-tags-mutable" {
  for_each             = { flagged = var.after ? "MUTABLE" : "IMMUTABLE", harmless = var.after ? "IMMUTABLE" : "MUTABLE" }
  name                 = "image-tags-mutable-${each.key}"
  image_tag_mutability = each.value
}

resource "aws_ecr_repository" "image-scan-off" {
  for_each = { flagged = !var.after, harmless = var.after }
  name     = "image-scan-off-${each.key}"
  image_scanning_configuration { scan_on_push = each.value }
}

resource "aws_ebs_volume" "volume-shrinks" {
  for_each          = { flagged = var.after ? 50 : 100, harmless = var.after ? 100 : 50 }
  availability_zone = "us-east-1a"
  size              = each.value
}

resource "aws_ebs_volume" "volume-grows" {
  for_each          = { flagged = var.after ? 200 : 100 }
  availability_zone = "us-east-1a"
  size              = each.value
}

resource "aws_ebs_volume" "volume-grows__harmless" {
  for_each          = { flagged = var.after ? "gp3" : "gp2" }
  availability_zone = "us-east-1a"
  size              = 100
  type              = each.value
}

resource "aws_efs_mount_target" "storage-detached" {
  for_each       = toset(var.after ? [] : ["deleted"])
  file_system_id = "fs-0a1b2c3d"
  subnet_id      = "subnet-1"
}

resource "aws_volume_attachment" "storage-detached__harmless" {
  for_each     = toset(var.after ? [] : ["kept"])
  device_name  = "/dev/sdf"
  instance_id  = "i-1"
  volume_id    = "vol-1"
  skip_destroy = true
}

resource "aws_efs_backup_policy" "file-backups-off" {
  for_each       = { flagged = var.after ? "DISABLED" : "ENABLED", harmless = var.after ? "ENABLED" : "DISABLED" }
  file_system_id = "fs-${each.key}"
  backup_policy { status = each.value }
}

resource "aws_fsx_openzfs_file_system" "file-backup-retention" {
  for_each                        = { flagged = var.after ? 3 : 30, harmless = var.after ? 30 : 3 }
  deployment_type                 = "SINGLE_AZ_1"
  storage_capacity                = 64
  subnet_ids                      = ["subnet-1"]
  throughput_capacity             = 64
  automatic_backup_retention_days = each.value
}

resource "aws_backup_plan" "backup-retention" {
  for_each = { flagged = var.after ? 7 : 365, harmless = var.after ? 365 : 7 }
  name     = "backup-retention-${each.key}"
  rule {
    rule_name         = "daily"
    target_vault_name = "main"
    lifecycle { delete_after = each.value }
  }
}

resource "aws_dlm_lifecycle_policy" "backup-dropped" {
  for_each           = { flagged = var.after ? "DISABLED" : "ENABLED", harmless = var.after ? "ENABLED" : "DISABLED" }
  state              = each.value
  description        = "Daily"
  execution_role_arn = "arn:aws:iam::111111111111:role/app"
  policy_details {
    resource_types = ["VOLUME"]
    target_tags    = { Backup = "daily" }
    schedule {
      name = "daily"
      create_rule { interval = 24 }
      retain_rule { count = 7 }
    }
  }
}

resource "aws_backup_plan" "backup-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  name     = "backup-deleted-${each.key}"
  tags     = { Team = var.after ? "b" : "a" }
  rule {
    rule_name         = "daily"
    target_vault_name = "main"
  }
}

resource "aws_dlm_lifecycle_policy" "snapshot-retention" {
  for_each           = { flagged = var.after ? 2 : 30, harmless = var.after ? 30 : 2 }
  description        = "Daily"
  execution_role_arn = "arn:aws:iam::111111111111:role/app"
  policy_details {
    resource_types = ["VOLUME"]
    target_tags    = { Backup = "daily" }
    schedule {
      name = "daily"
      create_rule { interval = 24 }
      retain_rule { count = each.value }
    }
  }
}

resource "aws_backup_vault_lock_configuration" "vault-lock" {
  for_each            = var.after ? { flagged = 3, harmless = null } : {}
  backup_vault_name   = "vault-lock-${each.key}"
  min_retention_days  = 30
  changeable_for_days = each.value
}

resource "aws_glacier_vault_lock" "archive-lock" {
  for_each      = var.after ? { flagged = true, harmless = false } : {}
  vault_name    = "archive-lock-${each.key}"
  complete_lock = each.value
  policy        = jsonencode({ Statement = [{ Effect = "Deny", Principal = "*", Action = "glacier:DeleteArchive", Resource = "*" }] })
}
