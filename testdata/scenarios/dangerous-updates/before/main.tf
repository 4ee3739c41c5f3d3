variable "db_password" {
  type      = string
  sensitive = true
  default   = "canary-db-4Lm9"
}

resource "aws_db_instance" "orders" {
  identifier                  = "orders"
  engine                      = "postgres"
  engine_version              = "15.7"
  allow_major_version_upgrade = true
  instance_class              = "db.t3.medium"
  allocated_storage           = 20
  username                    = "shop"
  password                    = var.db_password
  backup_retention_period     = 14
  deletion_protection         = true
}

resource "aws_s3_bucket" "exports" {
  bucket = "shop-exports"
}

resource "aws_s3_bucket_policy" "exports" {
  bucket = aws_s3_bucket.exports.id
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::123456789012:role/app" }
      Action    = "s3:GetObject"
      Resource  = "arn:aws:s3:::shop-exports/*"
    }]
  })
}

resource "aws_cloudwatch_log_group" "audit" {
  name              = "audit"
  retention_in_days = 3653
}

resource "aws_cloudwatch_log_group" "app" {
  name              = "app"
  retention_in_days = 30
}

resource "aws_kms_key" "exports" {
  is_enabled = true
}
