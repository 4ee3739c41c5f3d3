variable "after" { type = bool }

resource "aws_db_instance" "deletion-protection" {
  for_each            = { flagged = !var.after, harmless = var.after }
  identifier          = "deletion-protection-${each.key}"
  engine              = "postgres"
  instance_class      = "db.t3.medium"
  allocated_storage   = 20
  deletion_protection = each.value
}

resource "aws_dynamodb_table" "deletion-protection__table" {
  for_each                    = { flagged = !var.after, harmless = var.after }
  name                        = "deletion-protection-table-${each.key}"
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "id"
  deletion_protection_enabled = each.value
  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_cognito_user_pool" "deletion-protection__pool" {
  for_each            = { flagged = var.after ? "INACTIVE" : "ACTIVE", harmless = var.after ? "ACTIVE" : "INACTIVE" }
  name                = "deletion-protection-pool-${each.key}"
  deletion_protection = each.value
}

resource "aws_instance" "deletion-protection__machine" {
  for_each                = { flagged = !var.after, harmless = var.after }
  ami                     = "ami-0a1b2c3d"
  instance_type           = "t3.small"
  disable_api_termination = each.value
}

resource "aws_lb" "deletion-protection__balancer" {
  for_each                   = { flagged = !var.after, harmless = var.after }
  name                       = substr("${each.key}-${md5("deletion-protection-balancer-${each.key}")}", 0, 20)
  subnets                    = ["subnet-1", "subnet-2"]
  enable_deletion_protection = each.value
}

resource "aws_instance" "stop-protection" {
  for_each         = { flagged = !var.after, harmless = var.after }
  ami              = "ami-0a1b2c3d"
  instance_type    = "t3.small"
  disable_api_stop = each.value
}

resource "aws_s3_bucket" "force-destroy" {
  for_each      = { flagged = var.after, harmless = !var.after }
  bucket        = "force-destroy-${each.key}"
  force_destroy = each.value
}

resource "aws_ecr_repository" "force-destroy__repository" {
  for_each     = { flagged = var.after, harmless = !var.after }
  name         = "force-destroy-repository-${each.key}"
  force_delete = each.value
}

resource "aws_db_instance" "final-snapshot" {
  for_each            = { flagged = var.after, harmless = !var.after }
  identifier          = "final-snapshot-${each.key}"
  engine              = "postgres"
  instance_class      = "db.t3.medium"
  allocated_storage   = 20
  skip_final_snapshot = each.value
}

resource "aws_db_instance" "backups-go-along" {
  for_each                 = { flagged = var.after, harmless = !var.after }
  identifier               = "backups-go-along-${each.key}"
  engine                   = "postgres"
  instance_class           = "db.t3.medium"
  allocated_storage        = 20
  delete_automated_backups = each.value
}

resource "aws_cloudwatch_log_group" "log-group-unkept" {
  for_each     = { flagged = !var.after, harmless = var.after }
  name         = "log-group-unkept-${each.key}"
  skip_destroy = each.value
}

resource "aws_kms_key" "key-disabled" {
  for_each    = { flagged = !var.after, harmless = var.after }
  description = "key-disabled-${each.key}"
  is_enabled  = each.value
}

resource "aws_kms_key" "key-lockout" {
  for_each                           = { flagged = true, harmless = false }
  description                        = "key-lockout-${each.key}"
  bypass_policy_lockout_safety_check = each.value
  policy = jsonencode({ Statement = [{
    Effect    = "Allow"
    Principal = { AWS = "arn:aws:iam::111111111111:role/app" }
    Action    = var.after ? ["kms:Decrypt"] : ["kms:Decrypt", "kms:PutKeyPolicy"]
    Resource  = "*"
  }] })
}

resource "aws_kms_key" "key-rotation" {
  for_each            = { flagged = !var.after, harmless = var.after }
  description         = "key-rotation-${each.key}"
  enable_key_rotation = each.value
}

resource "aws_kms_key" "key-waiting-period" {
  for_each                = { flagged = var.after ? 7 : 30, harmless = var.after ? 30 : 7 }
  description             = "key-waiting-period-${each.key}"
  deletion_window_in_days = each.value
}

resource "aws_secretsmanager_secret" "secret-replica" {
  for_each = {
    flagged  = var.after ? ["us-west-2"] : ["eu-west-1", "us-west-2"]
    harmless = var.after ? ["eu-west-1", "us-west-2"] : ["us-west-2"]
  }
  name = "secret-replica-${each.key}"
  dynamic "replica" {
    for_each = each.value
    content { region = replica.value }
  }
}

resource "aws_cognito_user_pool" "password-policy" {
  for_each = { flagged = var.after ? 6 : 14, harmless = var.after ? 14 : 6 }
  name     = "password-policy-${each.key}"
  password_policy { minimum_length = each.value }
}

resource "aws_secretsmanager_secret" "recovery-window-off" {
  for_each                = { flagged = var.after ? 0 : 30, harmless = var.after ? 14 : 30 }
  name                    = "recovery-window-off-${each.key}"
  recovery_window_in_days = each.value
}

resource "aws_secretsmanager_secret_rotation" "secret-rotates" {
  for_each           = var.after ? { flagged = true, harmless = false } : {}
  secret_id          = "secret-rotates-${each.key}"
  rotate_immediately = each.value
  rotation_rules { automatically_after_days = 30 }
}

resource "aws_secretsmanager_secret_rotation" "secret-rotation-deleted" {
  for_each  = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  secret_id = "secret-rotation-deleted-${each.key}"
  rotation_rules { automatically_after_days = var.after ? 14 : 30 }
}

resource "aws_ssm_parameter" "parameter-tier" {
  for_each       = { flagged = var.after ? "Advanced" : "Standard" }
  name           = "parameter-tier-${each.key}"
  type           = "String"
  insecure_value = "on"
  tier           = each.value
}

resource "aws_ssm_parameter" "parameter-tier__harmless" {
  for_each       = { flagged = var.after ? 1 : 1 }
  name           = "parameter-tier-harmless-${each.key}"
  type           = "String"
  insecure_value = "on"
  tags           = { Team = var.after ? "b" : "a" }
}

resource "aws_ssm_parameter" "parameter-decrypted" {
  for_each = {
    flagged  = var.after ? "String" : "SecureString"
    harmless = var.after ? "SecureString" : "String"
  }
  name  = "parameter-decrypted-${each.key}"
  value = "example"
  type  = each.value
}

resource "aws_iam_access_key" "credential-disabled" {
  for_each = { flagged = var.after ? "Inactive" : "Active", harmless = var.after ? "Active" : "Inactive" }
  user     = "credential-disabled-${each.key}"
  status   = each.value
}

resource "aws_acmpca_certificate_authority" "authority-disabled" {
  for_each = { flagged = !var.after, harmless = var.after }
  enabled  = each.value
  certificate_authority_configuration {
    key_algorithm     = "RSA_2048"
    signing_algorithm = "SHA256WITHRSA"
    subject { common_name = "example.com" }
  }
}

resource "aws_cognito_user_pool" "pool-attribute-added" {
  for_each = { flagged = var.after }
  name     = "pool-attribute-added-${each.key}"
  dynamic "schema" {
    for_each = each.value ? [1] : []
    content {
      name                = "tenant"
      attribute_data_type = "Boolean"
    }
  }
}

resource "aws_cognito_user_pool" "pool-attribute-added__harmless" {
  for_each = { flagged = var.after ? 1 : 1 }
  name     = "pool-attribute-added-harmless-${each.key}"
  tags     = { Team = var.after ? "b" : "a" }
}

resource "aws_cognito_user_pool" "pool-attribute-removed" {
  for_each = { flagged = !var.after }
  name     = "pool-attribute-removed-${each.key}"
  dynamic "schema" {
    for_each = each.value ? [1] : []
    content {
      name                = "tenant"
      attribute_data_type = "Boolean"
    }
  }
}

resource "aws_cognito_user_pool" "pool-attribute-removed__harmless" {
  for_each = { flagged = var.after ? 1 : 1 }
  name     = "pool-attribute-removed-harmless-${each.key}"
  tags     = { Team = var.after ? "b" : "a" }
}

resource "aws_cognito_user_pool" "pool-mfa" {
  for_each          = { flagged = var.after ? "OPTIONAL" : "ON", harmless = var.after ? "ON" : "OPTIONAL" }
  name              = "pool-mfa-${each.key}"
  mfa_configuration = each.value
  software_token_mfa_configuration { enabled = true }
}

resource "aws_cognito_user_pool" "pool-open" {
  for_each = { flagged = !var.after, harmless = var.after }
  name     = "pool-open-${each.key}"
  admin_create_user_config { allow_admin_create_user_only = each.value }
}

resource "aws_ram_resource_share" "share-external" {
  for_each                  = { flagged = var.after, harmless = !var.after }
  name                      = "share-external-${each.key}"
  allow_external_principals = each.value
}

resource "aws_codebuild_project" "automation-public" {
  for_each = {
    flagged  = var.after ? "PUBLIC_READ" : "PRIVATE"
    harmless = var.after ? "PRIVATE" : "PUBLIC_READ"
  }
  name               = "automation-public-${each.key}"
  service_role       = "arn:aws:iam::111111111111:role/app"
  project_visibility = each.value
  artifacts { type = "NO_ARTIFACTS" }
  environment {
    compute_type = "BUILD_GENERAL1_SMALL"
    image        = "aws/codebuild/standard:7.0"
    type         = "LINUX_CONTAINER"
  }
  source {
    type      = "NO_SOURCE"
    buildspec = "version: 0.2"
  }
}

resource "aws_ebs_snapshot_block_public_access" "account-public-block" {
  for_each = {
    flagged  = var.after ? "unblocked" : "block-all-sharing"
    harmless = var.after ? "block-all-sharing" : "unblocked"
  }
  state = each.value
}

resource "aws_ebs_encryption_by_default" "default-encryption-off" {
  for_each = { flagged = !var.after, harmless = var.after }
  enabled  = each.value
}

resource "aws_ebs_encryption_by_default" "default-encryption-deleted" {
  for_each = var.after ? {} : { deleted = true, harmless = false }
  region   = "eu-west-1"
  enabled  = each.value
}

resource "aws_cloudtrail" "audit-off" {
  for_each       = { flagged = !var.after, harmless = var.after }
  name           = "audit-off-${each.key}"
  s3_bucket_name = "audit"
  enable_logging = each.value
}

resource "aws_cloudtrail" "audit-narrowed" {
  for_each              = { flagged = !var.after, harmless = var.after }
  name                  = "audit-narrowed-${each.key}"
  s3_bucket_name        = "audit"
  is_multi_region_trail = each.value
}

resource "aws_cloudtrail" "audit-unsigned" {
  for_each                   = { flagged = !var.after, harmless = var.after }
  name                       = "audit-unsigned-${each.key}"
  s3_bucket_name             = "audit"
  enable_log_file_validation = each.value
}

resource "aws_cloudtrail" "audit-deleted" {
  for_each       = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  name           = "audit-deleted-${each.key}"
  s3_bucket_name = "audit"
  tags           = { Team = var.after ? "b" : "a" }
}

resource "aws_guardduty_detector" "detection-off" {
  for_each = { flagged = !var.after, harmless = var.after }
  enable   = each.value
}

resource "aws_guardduty_detector" "detector-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  tags     = { Team = var.after ? "b" : "a" }
}

resource "aws_accessanalyzer_analyzer" "monitoring-deleted" {
  for_each      = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  analyzer_name = "monitoring-deleted-${each.key}"
  tags          = { Team = var.after ? "b" : "a" }
}

resource "aws_cloudwatch_metric_alarm" "alarm-muted" {
  for_each            = { flagged = !var.after, harmless = var.after }
  alarm_name          = "alarm-muted-${each.key}"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  metric_name         = "Errors"
  namespace           = "AWS/Lambda"
  period              = 60
  statistic           = "Sum"
  alarm_actions       = ["arn:aws:sns:us-east-1:111111111111:pager"]
  actions_enabled     = each.value
}

resource "aws_organizations_organization" "organization-service" {
  for_each = {
    flagged  = var.after ? [] : ["cloudtrail.amazonaws.com"]
    harmless = var.after ? ["cloudtrail.amazonaws.com"] : []
  }
  aws_service_access_principals = each.value
}

resource "aws_organizations_organization" "organization-policies" {
  for_each = {
    flagged  = var.after ? [] : ["SERVICE_CONTROL_POLICY"]
    harmless = var.after ? ["SERVICE_CONTROL_POLICY"] : []
  }
  enabled_policy_types = each.value
}

resource "aws_organizations_account" "account-closed" {
  for_each          = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  name              = "account-closed-${each.key}"
  email             = "account-closed-${each.key}@example.com"
  close_on_deletion = true
  tags              = { Team = var.after ? "b" : "a" }
}

resource "aws_organizations_account" "account-leaves" {
  for_each          = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  name              = "account-leaves-${each.key}"
  email             = "account-leaves-${each.key}@example.com"
  close_on_deletion = false
  tags              = { Team = var.after ? "b" : "a" }
}

resource "aws_iam_openid_connect_provider" "audience-dropped" {
  for_each = { risky = [["sts.amazonaws.com", "shop"], ["shop"]], harmless = [["shop"], ["sts.amazonaws.com", "shop"]] }

  url            = "https://${each.key}.example.com"
  client_id_list = each.value[var.after ? 1 : 0]
}
