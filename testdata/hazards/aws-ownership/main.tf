variable "after" { type = bool }

locals {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Deny", Action = "s3:DeleteBucket", Resource = "*" }] })
  trust  = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
  logs   = "arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy"
  traces = "arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess"
}

resource "aws_iam_role_policy_attachment" "twin" {
  count      = var.after ? 0 : 1
  role       = "web"
  policy_arn = local.logs
}

resource "aws_iam_role_policy_attachment" "beside_twin" {
  role       = "web"
  policy_arn = local.logs
}

resource "aws_iam_role_policy_attachment" "harmless_other_role" {
  count      = var.after ? 0 : 1
  role       = "batch"
  policy_arn = local.logs
}

resource "aws_iam_role_policy_attachment" "old_name" {
  count      = var.after ? 0 : 1
  role       = "api"
  policy_arn = local.logs
}

resource "aws_iam_role_policy_attachment" "new_name" {
  count      = var.after ? 1 : 0
  role       = "api"
  policy_arn = local.logs
}

resource "aws_ssm_parameter" "beside_release" {
  name  = "release"
  type  = "String"
  value = var.after ? "2" : "1"
}

resource "aws_iam_role_policy_attachment" "created_first" {
  role       = "cron"
  policy_arn = local.logs
  lifecycle {
    create_before_destroy = true
    replace_triggered_by  = [aws_ssm_parameter.beside_release]
  }
}

resource "aws_iam_role_policy_attachment" "harmless_deleted_first" {
  role       = "mail"
  policy_arn = local.logs
  lifecycle {
    replace_triggered_by = [aws_ssm_parameter.beside_release]
  }
}

resource "aws_iam_role_policy_attachment" "harmless_other_policy" {
  role       = "jobs"
  policy_arn = var.after ? local.traces : local.logs
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_sns_topic" "beside_alerts" {
  name = "alerts"
}

resource "aws_sns_topic" "same_name" {
  count = var.after ? 1 : 0
  name  = "alerts"
}

resource "aws_sns_topic" "harmless_other_region" {
  count  = var.after ? 1 : 0
  name   = "alerts"
  region = "eu-west-1"
}

resource "aws_s3_bucket_notification" "beside_images" {
  bucket      = "inbox"
  eventbridge = true
}

resource "aws_s3_bucket_notification" "second" {
  count  = var.after ? 1 : 0
  bucket = "inbox"
}

resource "aws_s3_bucket_notification" "may_exist" {
  count       = var.after ? 1 : 0
  bucket      = "elsewhere"
  eventbridge = true
}

resource "aws_s3_bucket" "beside_new" {
  count  = var.after ? 1 : 0
  bucket = "fresh"
}

resource "aws_s3_bucket_notification" "harmless_new_bucket" {
  count       = var.after ? 1 : 0
  bucket      = aws_s3_bucket.beside_new[0].id
  eventbridge = true
}

resource "aws_s3_bucket_request_payment_configuration" "by_id" {
  count  = var.after ? 1 : 0
  bucket = aws_s3_bucket.beside_new[0].id
  payer  = "Requester"
}

resource "aws_s3_bucket_request_payment_configuration" "by_name" {
  count  = var.after ? 1 : 0
  bucket = "fresh"
  payer  = "BucketOwner"
}

resource "aws_iam_policy_attachment" "managed" {
  count      = var.after ? 1 : 0
  name       = "ssm"
  roles      = ["app"]
  policy_arn = "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"
}

resource "aws_iam_policy_attachment" "deleted" {
  count      = var.after ? 0 : 1
  name       = "ecr"
  roles      = ["app"]
  policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly"
}

resource "aws_iam_policy" "beside_new" {
  count  = var.after ? 1 : 0
  name   = "fresh"
  policy = local.policy
}

resource "aws_iam_policy_attachment" "harmless_new_policy" {
  count      = var.after ? 1 : 0
  name       = "fresh"
  roles      = ["app"]
  policy_arn = aws_iam_policy.beside_new[0].arn
}

resource "aws_iam_role_policy_attachments_exclusive" "existing_role" {
  count       = var.after ? 1 : 0
  role_name   = "legacy"
  policy_arns = [local.logs]
}

resource "aws_iam_role" "beside_new" {
  count              = var.after ? 1 : 0
  name               = "fresh"
  assume_role_policy = local.trust
}

resource "aws_iam_role_policy_attachments_exclusive" "harmless_new_role" {
  count       = var.after ? 1 : 0
  role_name   = aws_iam_role.beside_new[0].name
  policy_arns = [local.logs]
}

resource "aws_iam_role_policy_attachments_exclusive" "shrinks" {
  role_name   = "etl"
  policy_arns = var.after ? [local.logs] : [local.logs, local.traces]
}

resource "aws_iam_role_policy_attachments_exclusive" "harmless_grows" {
  role_name   = "report"
  policy_arns = var.after ? [local.logs, local.traces] : [local.logs]
}

resource "aws_iam_role_policy_attachment" "harmless_listed" {
  count      = var.after ? 1 : 0
  role       = "report"
  policy_arn = local.traces
}

resource "aws_iam_role_policy_attachments_exclusive" "beside_strict" {
  role_name   = "strict"
  policy_arns = [local.logs]
}

resource "aws_iam_role_policy_attachment" "unlisted" {
  count      = var.after ? 1 : 0
  role       = "strict"
  policy_arn = local.traces
}

resource "aws_default_security_group" "existing_vpc" {
  count  = var.after ? 1 : 0
  vpc_id = "vpc-0123456789abcdef0"
}

resource "aws_vpc" "beside_new" {
  count      = var.after ? 1 : 0
  cidr_block = "10.0.0.0/16"
}

resource "aws_default_security_group" "harmless_new_vpc" {
  count  = var.after ? 1 : 0
  vpc_id = aws_vpc.beside_new[0].id
}

resource "aws_security_group" "beside_inline" {
  name = "inline"
  ingress {
    from_port   = 5433
    to_port     = 5433
    protocol    = "tcp"
    cidr_blocks = ["10.0.9.0/24"]
  }
}

resource "aws_vpc_security_group_ingress_rule" "separate" {
  count             = var.after ? 1 : 0
  security_group_id = aws_security_group.beside_inline.id
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_ipv4         = "10.0.1.0/24"
}

resource "aws_vpc_security_group_egress_rule" "harmless_other_direction" {
  count             = var.after ? 1 : 0
  security_group_id = aws_security_group.beside_inline.id
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_ipv4         = "10.0.1.0/24"
}

resource "aws_security_group" "beside_ignoring" {
  name = "ignoring"
  ingress {
    from_port   = 5433
    to_port     = 5433
    protocol    = "tcp"
    cidr_blocks = ["10.0.9.0/24"]
  }
  lifecycle {
    ignore_changes = [ingress]
  }
}

resource "aws_vpc_security_group_ingress_rule" "harmless_ignored" {
  count             = var.after ? 1 : 0
  security_group_id = aws_security_group.beside_ignoring.id
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_ipv4         = "10.0.1.0/24"
}

resource "aws_security_group" "beside_bare" {
  name = "bare"
}

resource "aws_vpc_security_group_ingress_rule" "harmless_only_form" {
  count             = var.after ? 1 : 0
  security_group_id = aws_security_group.beside_bare.id
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_ipv4         = "10.0.1.0/24"
}

resource "aws_iam_role" "turns_inline" {
  name                = "inline"
  assume_role_policy  = local.trust
  managed_policy_arns = var.after ? [local.traces] : [local.logs]
}

resource "aws_iam_role_policy_attachment" "beside_separate" {
  role       = "inline"
  policy_arn = local.logs
}

resource "aws_eks_addon" "overwrites" {
  cluster_name                = "shop"
  addon_name                  = "coredns"
  resolve_conflicts_on_update = var.after ? "OVERWRITE" : "PRESERVE"
}

resource "aws_eks_addon" "harmless_preserves" {
  cluster_name                = "shop"
  addon_name                  = "vpc-cni"
  resolve_conflicts_on_update = var.after ? "PRESERVE" : "OVERWRITE"
}

resource "aws_instance" "data_disk" {
  count         = var.after ? 0 : 1
  ami           = "ami-12c6146b"
  instance_type = "t3.small"
  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 500
  }
}

resource "aws_instance" "harmless_disk_stays" {
  count         = var.after ? 0 : 1
  ami           = "ami-12c6146b"
  instance_type = "t3.small"
  ebs_block_device {
    device_name           = "/dev/sdf"
    volume_size           = 500
    delete_on_termination = false
  }
}

resource "aws_ebs_volume" "orders" {
  count             = var.after ? 0 : 1
  availability_zone = "us-east-1a"
  size              = 10
}

resource "aws_ebs_snapshot" "of_orders" {
  count     = var.after ? 0 : 1
  volume_id = aws_ebs_volume.orders[0].id
}

resource "aws_backup_vault" "nightly" {
  count = var.after ? 0 : 1
  name  = "nightly"
}

resource "aws_backup_plan" "beside_nightly" {
  name = "every-night"
  rule {
    rule_name         = "all"
    target_vault_name = "nightly"
  }
}

resource "aws_backup_selection" "beside_nightly" {
  name         = "disks"
  plan_id      = "every-night"
  iam_role_arn = "arn:aws:iam::111111111111:role/backup"
  resources    = ["arn:aws:ebs:us-east-1:111111111111:orders"]
}
